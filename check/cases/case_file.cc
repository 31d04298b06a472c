#include "thaw/check/cases/case_file.h"

#include <algorithm>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/pieces.h"
#include "thaw/spec/complex.h"

namespace thaw::check {
namespace {

using cases::SavedCase;
using spec::Type;

std::optional<Value> AsList(const Value& value, const spec::Argument& argument) {
  if (argument.type == Type::kFloats && std::holds_alternative<std::vector<double>>(value)) {
    return value;
  }
  if (!std::holds_alternative<Dims>(value) && !std::holds_alternative<int64_t>(value)) {
    return std::nullopt;
  }
  const IntArrayRef entries = internal::IntsOf(value);
  if (argument.type == Type::kFloats) return std::vector<double>(entries.begin(), entries.end());
  const auto is_truth = [](int64_t entry) { return entry == 0 || entry == 1; };
  if (argument.type == Type::kBools && !std::ranges::all_of(entries, is_truth)) return std::nullopt;
  return entries.size() == 1 && argument.fixed_length > 0 ? Dims(argument.fixed_length, entries[0])
                                                          : Dims(entries);
}

std::optional<Value> AsChoice(const Value& value, const spec::Argument& argument) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return std::nullopt;
  const auto found = std::ranges::find(argument.choices, *text);
  THAW_CHECK(found != argument.choices.end(), "the case's ", argument.name, " is \"", *text,
             "\", which is not among the values that its declaration names");
  return found - argument.choices.begin();
}

// The worker supplies these.
bool IsSupplied(const spec::Argument& argument) {
  return argument.type == Type::kGenerator || argument.type == Type::kDevice;
}

// The value as the argument takes it; nothing if it is of another type.
std::optional<Value> AsArgument(const Value& value, const spec::Argument& argument, Dtype row) {
  const auto only_if = [&](bool fits) { return fits ? std::optional(value) : std::nullopt; };
  const auto* tensor = std::get_if<TensorBase>(&value);
  const auto* integer = std::get_if<int64_t>(&value);
  if (std::holds_alternative<std::monostate>(value)) return only_if(argument.optional);
  switch (argument.type) {
    case Type::kTensor:
      return only_if(tensor != nullptr && tensor->dtype() == argument.dtype.value_or(row));
    case Type::kBool:
      return only_if(std::holds_alternative<bool>(value));
    case Type::kInt:
      return only_if(integer != nullptr);
    case Type::kInts:
    case Type::kBools:
    case Type::kFloats:
      return AsList(value, argument);
    case Type::kString:
    case Type::kDtype:
      return AsChoice(value, argument);
    default:
      if (std::holds_alternative<Complex128>(value)) return only_if(spec::IsComplex(argument, row));
      if (integer != nullptr && argument.type == Type::kFloat) return static_cast<double>(*integer);
      return only_if(integer != nullptr || std::holds_alternative<double>(value));
  }
}

// Its place among the inputs; their number if the case lacks it.
size_t PlaceOf(const SavedCase& saved, const std::string& name) {
  return std::ranges::find(saved.names, name) - saved.names.begin();
}

Sample SampleOf(const SavedCase& saved, const spec::Op& op, int64_t most = kMostElements) {
  Sample sample(op, {saved.dtype, {}, {}, saved.seed, saved.offset, saved.stretched});
  sample.watched = saved.watched;
  for (const std::string& name : saved.names) {
    THAW_CHECK(op.FindArgument(name) != nullptr, op.full_name, " has no argument ", name);
  }
  for (const spec::Argument& argument : op.arguments) {
    Input& input = sample.inputs.emplace_back();
    const size_t place = PlaceOf(saved, argument.name);
    const bool given = place < saved.inputs.size();
    if (IsSupplied(argument) || (!given && argument.optional)) continue;
    THAW_CHECK(given, "the case lacks the argument ", argument.name, " of ", op.full_name);
    const std::optional<Value> value = AsArgument(saved.inputs[place].value, argument, saved.dtype);
    input.members = saved.inputs[place].members;
    THAW_CHECK(value && input.members.has_value() == argument.is_list, "the case's ", argument.name,
               " is not of the type that ", op.full_name, " takes");
    input.value = *value;
  }
  THAW_CHECK(Bind(sample, most),
             "the case's arguments do not meet the shapes or the requirements of ", op.full_name);
  return sample;
}

}  // namespace

Sample OutlineOf(CountedCall call, const spec::Op& op) {
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const spec::Argument* argument = op.FindArgument(call.names[i]);
    const TensorBase* tensor = call.inputs[i].tensor();
    if (argument == nullptr || tensor == nullptr) continue;
    call.inputs[i].value = cases::Outline(tensor->sizes(), argument->dtype.value_or(call.dtype));
  }
  return SampleOf(call, op, kMostDeclared);
}

SavedCase ToSavedCase(const Sample& sample, const Trial& trial, Backend backend) {
  const spec::Op& op = *sample.op;
  SavedCase saved;
  static_cast<Call&>(saved) = {sample.dtype, {}, {}, sample.seed, sample.offset, sample.stretched};
  saved.watched = sample.watched;
  saved.op = op.full_name;
  saved.backend = backend;
  saved.passing = {trial.form, {}, trial.settings, trial.script, trial.pieces};
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    if (IsSupplied(op.arguments[i])) continue;
    saved.names.push_back(op.arguments[i].name);
    Value& value = saved.inputs.emplace_back(sample.inputs[i]).value;
    if (IsChoice(op.arguments[i].type) && std::holds_alternative<int64_t>(value)) {
      value = op.arguments[i].choices[std::get<int64_t>(value)];
    }
    saved.passing.layouts.push_back(trial.layouts[i]);
  }
  for (size_t r = 0; trial.form == internal::Form::kOut && r < op.results.size(); ++r) {
    const std::optional<cases::Arrangement>& layout = trial.layouts[sample.inputs.size() + r];
    saved.outputs.push_back(sample.outputs[r]);
    saved.passing.layouts.emplace_back(layout.value_or(cases::Arrangement{{1}}));
    if (!layout) saved.outputs.back().sizes = {0};
  }
  return saved;
}

std::pair<Sample, Trial> FromSavedCase(const SavedCase& saved, const spec::Op& op) {
  const Sample sample = SampleOf(saved, op);
  const Passing& passing = saved.passing;
  Trial trial = Trial::Plain(sample, Isa::kBaseline);
  trial.patterns.clear();
  trial.settings = passing.settings;
  trial.script = passing.script;
  trial.pieces = passing.pieces;
  THAW_CHECK(CanBeCut(sample, trial.pieces), "the case's pieces must be at most ", kMostPieces,
             ", and must each meet the requirements of ", op.full_name);
  if (op.kind != spec::Kind::kRandom) trial.settings.calls = 1;
  if (saved.backend == Backend::kCpu) trial.settings.stream = cases::StreamKind::kDefault;
  const cases::Sanitizer sanitizer = trial.settings.sanitizer;
  THAW_CHECK(sanitizer == cases::Sanitizer::kNone ||
                 IsOnGpu(sanitizer) == (saved.backend == Backend::kCuda),
             "the case's sanitizer, ", sanitizer, ", is not one for the backend ", saved.backend);
  THAW_CHECK(sample.size() * trial.settings.calls <= kMostElements,
             "the case's calls may give at most ", kMostElements, " elements");
  if (std::ranges::count(UsableForms(sample), passing.form) > 0) trial.form = passing.form;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    if (sample.inputs[i].tensor() == nullptr) continue;
    const size_t place = PlaceOf(saved, op.arguments[i].name);
    THAW_CHECK(!saved.inputs[place].blank || sample.inputs[i].blank,
               "the case lacks the values of ", op.arguments[i].name);
    if (!sample.stretched) trial.layouts[i] = passing.layouts[place];
  }
  for (size_t r = 0; r < op.results.size(); ++r) {
    const auto out = std::ranges::find(saved.outputs, op.results[r].name, &Output::name);
    if (out == saved.outputs.end() || sample.stretched) continue;
    const size_t place = saved.inputs.size() + (out - saved.outputs.begin());
    trial.layouts[sample.inputs.size() + r] =
        out->sizes == sample.outputs[r].sizes ? passing.layouts[place] : std::nullopt;
  }
  THAW_CHECK(
      trial.settings.alias < 0 || trial.CanAlias(sample, trial.settings.alias),
      "the case's alias must be an input with the dtype and the shape of `out`, in the out form");
  return {sample, trial};
}

}  // namespace thaw::check
