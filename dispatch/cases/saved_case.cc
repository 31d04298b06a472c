#include "thaw/dispatch/cases/saved_case.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "thaw/core/json.h"

namespace thaw::cases {
namespace {

using internal::Json;

// Names, 64-bit numbers, which many readers of JSON would round, and numbers that JSON lacks.
Json AsText(internal::Piece value) { return internal::Concat({value}); }

Json ListOf(IntArrayRef numbers) { return std::vector(numbers.begin(), numbers.end()); }

// `values` is null if the op only writes the tensor.
Json TensorJson(Dtype dtype, IntArrayRef sizes, const Arrangement& layout,
                const TensorBase* values) {
  Json json = {
      {"dtype", AsText(dtype)}, {"sizes", ListOf(sizes)}, {"strides", ListOf(layout.strides)}};
  if (layout.misalignment != 0) json["misalignment"] = layout.misalignment;
  if (values != nullptr) json["values"] = FormatElements(*values);
  return json;
}

// The library never spells a real number as an integer, which a Scalar would take for one.
Json RealJson(double real) { return std::isfinite(real) ? Json(real) : AsText(real); }

Json InputJson(const Input& input, const std::optional<Arrangement>& layout) {
  if (const TensorBase* tensor = input.tensor()) {
    Json json = TensorJson(tensor->dtype(), tensor->sizes(), layout.value(),
                           input.blank ? nullptr : tensor);
    if (!input.members) return json;
    json["members"] = Json::array();
    for (const Member& member : *input.members) json["members"].push_back(ListOf(member.sizes));
    return json;
  }
  const Value& value = input.value;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* integer = std::get_if<int64_t>(&value)) return *integer;
  if (const auto* list = std::get_if<Dims>(&value)) return ListOf(*list);
  if (const auto* text = std::get_if<std::string>(&value)) return {{"text", *text}};
  if (const auto* reals = std::get_if<std::vector<double>>(&value)) {
    Json list = Json::array();
    for (const double real : *reals) list.push_back(RealJson(real));
    return list;
  }
  if (const auto* z = std::get_if<Complex128>(&value)) return FormatComplex(*z);
  const auto* real = std::get_if<double>(&value);
  return real == nullptr ? Json() : RealJson(*real);
}

Json SettingsJson(const Settings& settings) {
  Json json = {{"isa", AsText(settings.isa)},
               {"threads", settings.threads},
               {"stream", AsText(settings.stream)},
               {"guard", AsText(settings.guard)},
               {"poison", AsText(settings.poison)}};
  if (settings.alias >= 0) json["alias"] = settings.alias;
  if (settings.promoted >= 0) {
    json["promoted"] = settings.promoted;
    json["stored"] = AsText(settings.stored);
  }
  if (settings.run_up > 0) json["run_up"] = settings.run_up;
  if (settings.reuses > 0) json["reuses"] = settings.reuses;
  if (settings.reuses > 0 && settings.reuses_reversed) json["reuses_reversed"] = true;
  if (settings.sanitizer != Sanitizer::kNone) json["sanitizer"] = AsText(settings.sanitizer);
  return json;
}

Json GeneratorJson(const SavedCase& saved) {
  const Settings& settings = saved.passing.settings;
  Json json = {{"seed", AsText(saved.seed)}, {"offset", AsText(saved.offset)}};
  if (settings.default_generator) json["default"] = true;
  if (settings.calls != 1) {
    json["calls"] = settings.calls;
    json["between"] = AsText(settings.between);
  }
  if (!saved.passing.script.empty()) json["script"] = saved.passing.script;
  return json;
}

Json CaseJson(const SavedCase& saved) {
  Json json = {{"format", kCaseFormat}};
  if (!saved.note.empty()) json["note"] = saved.note;
  if (!saved.files.empty()) json["files"] = saved.files;
  json["namespace"] = saved.name_space;
  json["op"] = saved.op;
  if (!saved.candidate.empty()) json["candidate"] = saved.candidate;
  json["backend"] = AsText(saved.backend);
  json["dtype"] = AsText(saved.dtype);
  json["form"] = AsText(saved.passing.form);
  json["settings"] = SettingsJson(saved.passing.settings);
  if (!saved.passing.pieces.empty()) json["settings"]["pieces"] = saved.passing.pieces;
  json["generator"] = GeneratorJson(saved);
  if (saved.stretched) json["repeats"] = kStretchRepeats;
  if (saved.row_seed) json["row_seed"] = AsText(*saved.row_seed);
  if (saved.watched) {
    json["watch"] = {{"output", saved.watched->output}, {"index", ListOf(saved.watched->index)}};
  }
  json["arguments"] = Json::object();
  auto layout = saved.passing.layouts.begin();
  for (size_t i = 0; i < saved.inputs.size(); ++i) {
    json["arguments"][saved.names[i]] = InputJson(saved.inputs[i], *layout++);
  }
  for (const Output& out : saved.outputs) {
    json["outs"][out.name] = TensorJson(out.dtype, out.sizes, (layout++)->value(), nullptr);
  }
  for (const auto& [name, values] : saved.observed) {
    json["observed"][name] =
        TensorJson(values.dtype(), values.sizes(), {values.strides()}, &values);
  }
  return json;
}

}  // namespace

void SavedCase::AddArgument(std::string name, const Value& value) {
  names.push_back(std::move(name));
  inputs.push_back({value});
  passing.layouts.emplace_back();
  if (const auto* tensor = std::get_if<TensorBase>(&value)) {
    inputs.back().value = TensorBase::empty(tensor->sizes(), tensor->dtype()).copy_(*tensor);
    passing.layouts.back() = Arrangement::Of(*tensor);
  }
}

void SavedCase::AddOut(std::string name, const TensorBase& out) {
  outputs.push_back({std::move(name), out.dtype(), out.sizes()});
  passing.layouts.emplace_back(Arrangement::Of(out));
}

std::string ToJsonLine(const SavedCase& saved) { return internal::DumpJson(CaseJson(saved)); }

std::string ToJson(const SavedCase& saved) { return internal::DumpJson(CaseJson(saved), 2) + "\n"; }

}  // namespace thaw::cases
