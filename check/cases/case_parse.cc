#include <algorithm>
#include <cmath>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/case_file.h"
#include "thaw/check/cases/history.h"
#include "thaw/core/text.h"
#include "thaw/dispatch/tally.h"
#include "thaw/spec/read.h"

namespace thaw::check {
namespace {

using cases::SavedCase;
using internal::ParseNumber;
using spec::FailAt;
using spec::Fields;
using spec::Node;

constexpr int64_t kMostInAll = 4 * kMostElements;
constexpr std::string_view kValuesByName = "a map from name to value";

uint64_t ReadUnsigned(const Node& node) {
  const std::optional<uint64_t> value = ParseNumber<uint64_t>(node.AsText("a number").text);
  if (!value) FailAt(node.at(), {"expected a whole number below 2^64"});
  return *value;
}

// Leaves `target` as it is if the key is absent.
template <typename T, size_t N>
void ReadName(const Fields& fields, std::string_view key, const T (&values)[N], T& target) {
  if (const Node* node = fields.Find(key)) {
    fields.Try([&] { target = spec::ReadName(*node, key, values); });
  }
}

Dims ReadDims(const Node& node, int64_t least, int64_t most) {
  Dims dims;
  for (const Node& item : node.AsList()) dims.push_back(item.AsInteger(least, most));
  return dims;
}

cases::Arrangement ReadLayout(const Fields& fields, const Dims& sizes) {
  cases::Arrangement layout = {internal::ContiguousStrides(sizes)};
  if (const Node* offset = fields.Find("misalignment")) {
    layout.misalignment = offset->AsInteger(0, cases::Arrangement::kBoundary);
  }
  const Node* strides = fields.Find("strides");
  if (strides == nullptr) return layout;
  layout.strides = ReadDims(*strides, -INT64_MAX, INT64_MAX);
  if (layout.strides.size() != sizes.size()) {
    FailAt(strides->at(), {"expected a stride for each size"});
  }
  double reach = 0;
  for (size_t d = 0; d < sizes.size(); ++d) {
    reach += std::fabs(static_cast<double>(layout.strides[d])) *
             static_cast<double>(std::max<int64_t>(sizes[d] - 1, 0));
  }
  if (reach > kMostInAll) {
    FailAt(strides->at(), {"strides may reach over at most ", kMostInAll, " elements"});
  }
  return layout;
}

bool IsTensorNode(const Node& node) { return node.is_map() && !node.has("text"); }

Fields TensorFields(const Node& node) {
  return {node, "a tensor", {"dtype", "sizes", "strides", "misalignment", "values", "members"}};
}

// A few characters can stand for many elements, so this comes before any is made.
void CheckSizes(const Fields& fields) {
  double total = 0;
  for (const char* key : {"arguments", "outs", "observed"}) {
    for (const auto& [name, node] : fields.Entries(key, kValuesByName)) {
      if (!IsTensorNode(node)) continue;
      const Dims sizes = ReadDims(TensorFields(node).Require("sizes"), 0, kMostElements);
      double elements = 1;
      for (const int64_t size : sizes) elements *= static_cast<double>(std::max<int64_t>(size, 1));
      total += elements;
      if (elements > kMostElements || sizes.size() > kMaxRank || total > kMostInAll) {
        FailAt(node.at(), {"a tensor may have ", kMaxRank, " dimensions and ", kMostElements,
                           " elements, and a case ", kMostInAll, " in all"});
      }
    }
  }
}

cases::Members ReadMembers(const Node& node, const Dims& joined) {
  std::vector<Dims> sizes;
  for (const Node& member : node.AsList()) {
    sizes.push_back(ReadDims(member, 0, kMostElements));
    if (IsLarger(sizes.back(), kMostElements) || sizes.back().size() > kMaxRank ||
        sizes.size() > spec::kLongestList) {
      FailAt(member.at(), {"a list may have ", spec::kLongestList, " tensors, each of ", kMaxRank,
                           " dimensions and ", kMostElements, " elements"});
    }
  }
  cases::Members members = cases::MembersOf(sizes);
  if (joined != Dims{ElementsIn(members)}) {
    FailAt(node.at(), {"expected the sizes [", ElementsIn(members),
                       "], since these members have as many elements together"});
  }
  return members;
}

// A tensor with no `values` is blank.
std::pair<Input, std::optional<cases::Arrangement>> ReadTensor(const Node& node) {
  const Fields fields = TensorFields(node);
  const Dtype dtype = spec::ReadDtype(fields.Require("dtype"));
  const Dims sizes = ReadDims(fields.Require("sizes"), 0, kMostElements);
  const cases::Arrangement layout = ReadLayout(fields, sizes);
  const TensorBase tensor = TensorBase::empty(sizes, dtype);
  const Node* values = fields.Find("values");
  if (values != nullptr) {
    const std::string text = values->AsLongText("the values").text;
    try {
      cases::ParseElements(text, tensor);
    } catch (const Error& error) {
      FailAt(values->at(), {error.what()});
    }
  }
  Input input = {.value = tensor, .blank = values == nullptr};
  if (const Node* members = fields.Find("members")) input.members = ReadMembers(*members, sizes);
  return {input, layout};
}

Value ReadScalar(const Node& node);

// Integers and truths make a Dims.
Value ReadNumberList(const Node& node) {
  Dims integers;
  std::vector<double> reals;
  for (const Node& item : node.AsList()) {
    const Value entry = ReadScalar(Node::Of(item.AsText("a number")));
    reals.push_back(static_cast<double>(internal::AsNumber(entry)));
    if (std::holds_alternative<double>(entry)) continue;
    if (std::isnan(reals.back())) FailAt(item.at(), {"expected a real number, true or false"});
    integers.push_back(static_cast<int64_t>(internal::AsNumber(entry)));
  }
  return integers.size() == reals.size() ? Value(integers) : Value(reals);
}

Value ReadScalar(const Node& node) {
  if (node.is_null()) return {};
  if (node.is_sequence()) return ReadNumberList(node);
  if (node.is_map()) return Fields(node, "a string", {"text"}).Require("text").AsText("text").text;
  const std::string text = internal::Lower(node.AsText("a value").text);
  if (text == "true" || text == "false") return text == "true";
  if (const auto integer = ParseNumber<int64_t>(text)) return *integer;
  if (const auto real = ParseNumber<double>(text)) return *real;
  if (const auto z = cases::ParseComplex(text)) return *z;
  FailAt(node.at(), {"expected a tensor, a number, a list, {text: ...}, true, false or null"});
}

// Calls `take` with the name, the value and the layout of each entry under `key`.
template <typename Take>
void ReadValues(const Fields& fields, std::string_view key, const Take& take) {
  for (const Node::Entry& entry : fields.Entries(key, kValuesByName)) {
    fields.Try([&] {
      if (!IsTensorNode(entry.value))
        return take(entry.key.text, Input{ReadScalar(entry.value)}, {});
      const auto [input, layout] = ReadTensor(entry.value);
      take(entry.key.text, input, layout);
    });
  }
}

void ReadCall(const Fields& fields, SavedCase& saved) {
  using Lying = const std::optional<cases::Arrangement>&;
  CheckSizes(fields);
  ReadValues(fields, "arguments", [&](const std::string& name, const Input& input, Lying layout) {
    saved.names.push_back(name);
    saved.inputs.push_back(input);
    saved.passing.layouts.push_back(layout);
  });
  ReadValues(fields, "outs", [&](const std::string& name, const Input& out, Lying layout) {
    if (!layout) return;
    saved.outputs.push_back({name, out.tensor()->dtype(), out.tensor()->sizes()});
    saved.passing.layouts.push_back(layout);
  });
  ReadValues(fields, "observed", [&](const std::string& name, const Input& result, Lying layout) {
    if (layout && !result.blank) saved.observed.emplace_back(name, *result.tensor());
  });
}

void ReadSettings(const Node& node, Passing& passing) {
  cases::Settings& settings = passing.settings;
  using enum cases::StreamKind;
  const Fields fields(node, "the settings",
                      {"isa", "threads", "stream", "guard", "poison", "alias", "run_up", "reuses",
                       "reuses_reversed", "pieces", "sanitizer", "promoted", "stored"});
  using enum cases::Sanitizer;
  ReadName(fields, "sanitizer", {kNone, kAddress, kThread, kMemcheck, kRacecheck, kSynccheck},
           settings.sanitizer);
  ReadName(fields, "isa", {Isa::kBaseline, Isa::kAvx2, Isa::kAvx512}, settings.isa);
  ReadName(fields, "stream", {kDefault, kOwn, kHeld}, settings.stream);
  ReadName(fields, "guard", {cases::Guard::kStart, cases::Guard::kEnd}, settings.guard);
  ReadName(fields, "poison", {cases::Poison::kNan, cases::Poison::kNumber}, settings.poison);
  if (const Node* alias = fields.Find("alias")) {
    settings.alias = static_cast<int>(alias->AsInteger(0, 4096));
  }
  if (const Node* promoted = fields.Find("promoted")) {
    settings.promoted = static_cast<int>(promoted->AsInteger(0, 4096));
    settings.stored = spec::ReadDtype(fields.Require("stored"));
  }
  if (const Node* threads = fields.Find("threads")) {
    settings.threads = static_cast<int>(threads->AsInteger(1, 4096));
  }
  for (const auto& [key, count] :
       {std::pair("run_up", &settings.run_up), {"reuses", &settings.reuses}}) {
    if (const Node* calls = fields.Find(key))
      *count = static_cast<int>(calls->AsInteger(0, kMostEarlierCalls));
  }
  if (const Node* flag = fields.Find("reuses_reversed")) settings.reuses_reversed = flag->AsBool();
  for (const Node& length : fields.List("pieces")) {
    passing.pieces.push_back(length.AsInteger(0, kMostElements));
  }
}

void ReadGenerator(const Node& node, SavedCase& saved) {
  using enum cases::Between;
  const Fields fields(node, "the generator",
                      {"seed", "offset", "default", "calls", "between", "script"});
  if (const Node* seed = fields.Find("seed")) saved.seed = ReadUnsigned(*seed);
  if (const Node* offset = fields.Find("offset")) saved.offset = ReadUnsigned(*offset);
  if (const Node* flag = fields.Find("default"))
    saved.passing.settings.default_generator = flag->AsBool();
  if (const Node* calls = fields.Find("calls")) {
    saved.passing.settings.calls = static_cast<int>(calls->AsInteger(1, 1 << 16));
  }
  ReadName(fields, "between", {kNothing, kSameSeed, kNewSeed}, saved.passing.settings.between);
  for (const Node& word : fields.List("script")) {
    saved.passing.script.push_back(word.AsInteger(0, UINT32_MAX));
  }
}

cases::Watched ReadWatched(const Node& node) {
  const Fields fields(node, "an element to watch", {"output", "index"});
  return {fields.Require("output").AsText("the name of a result").text,
          ReadDims(fields.Require("index"), 0, INT32_MAX)};
}

SavedCase ReadCase(const Node& root) {
  if (!root.has("format")) {
    FailAt(root.at(), {"expected a saved case, which has the key \"format\""});
  }
  const Fields fields(
      root, "a saved case",
      {"format", "note", "files", "namespace", "op", "candidate", "backend", "dtype", "form",
       "settings", "generator", "repeats", "row_seed", "watch", "arguments", "outs", "observed"});
  SavedCase saved;
  saved.name_space = fields.Require("namespace").AsText("a namespace").text;
  saved.op = fields.Require("op").AsText("an op").text;
  if (const Node* name = fields.Find("candidate")) saved.candidate = name->AsText("a name").text;
  fields.Try([&] {
    saved.backend = spec::ReadName(fields.Require("backend"), "backend", internal::kAllBackends);
  });
  fields.Try([&] { saved.dtype = spec::ReadDtype(fields.Require("dtype")); });
  ReadName(fields, "form", internal::kAllForms, saved.passing.form);
  if (const Node* settings = fields.Find("settings")) ReadSettings(*settings, saved.passing);
  if (const Node* generator = fields.Find("generator")) ReadGenerator(*generator, saved);
  if (const Node* repeats = fields.Find("repeats")) {
    saved.stretched = repeats->AsInteger(Stretch::kRepeats, Stretch::kRepeats) > 1;
  }
  if (const Node* seed = fields.Find("row_seed")) saved.row_seed = ReadUnsigned(*seed);
  if (const Node* watch = fields.Find("watch")) saved.watched = ReadWatched(*watch);
  if (const Node* note = fields.Find("note"); note != nullptr && !note->is_null()) {
    saved.note = note->AsLongText("a note").text;
  }
  for (const Node& path : fields.List("files")) saved.files.push_back(path.AsText("a path").text);
  ReadCall(fields, saved);
  return saved;
}

// Its tensors are outlines, whose dtypes mean nothing.
Input ReadShapeOfArgument(const Node& node) {
  if (!IsTensorNode(node)) return {ReadScalar(node)};
  const Fields fields(node, "a tensor's shape", {"sizes", "members"});
  const auto read = [](const Node& list) {
    const Dims sizes = ReadDims(list, 0, kMostDeclared);
    if (sizes.size() > kMaxRank || IsLarger(sizes, kMostDeclared)) {
      FailAt(list.at(),
             {"a tensor may have ", kMaxRank, " dimensions and ", kMostDeclared, " elements"});
    }
    return sizes;
  };
  if (fields.Find("members") == nullptr)
    return {cases::Outline(read(fields.Require("sizes")), Dtype::kUInt8)};
  std::vector<Dims> sizes;
  for (const Node& member : fields.List("members")) sizes.push_back(read(member));
  const cases::Members members = cases::MembersOf(sizes);
  return {.value = cases::Outline({ElementsIn(members)}, Dtype::kUInt8), .members = members};
}

CountedCall ReadCountedCall(const Node& node) {
  const Fields fields(node, "a call", {"op", "backend", "dtype", "count", "arguments"});
  CountedCall call;
  const std::string op = fields.Require("op").AsText("an op").text;
  const size_t slash = op.find('/');
  if (slash != std::string::npos) call.name_space = op.substr(0, slash);
  call.op = op.substr(slash + 1);
  call.backend = spec::ReadName(fields.Require("backend"), "backend", internal::kAllBackends);
  call.dtype = spec::ReadDtype(fields.Require("dtype"));
  if (const Node* count = fields.Find("count")) call.count = ReadUnsigned(*count);
  for (const auto& [name, value] : fields.Entries("arguments", kValuesByName)) {
    call.names.push_back(name.text);
    call.inputs.push_back(ReadShapeOfArgument(value));
  }
  return call;
}

}  // namespace

std::vector<CountedCall> ParseShapes(const spec::SourceFile& file) {
  return spec::ReadYaml(file, internal::Tally::kShapesFormat, [](const Node& root) {
    const Fields fields(root, "a file of shapes", {"format", "calls"});
    std::vector<CountedCall> calls;
    for (const Node& call : fields.Require("calls").AsList())
      calls.push_back(ReadCountedCall(call));
    return calls;
  });
}

SavedCase ParseCase(const spec::SourceFile& file) {
  return spec::ReadYaml(file, cases::kCaseFormat, ReadCase);
}

}  // namespace thaw::check
