#include "thaw/check/judge/describe.h"

#include <algorithm>

#include "thaw/check/report/words.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;
using internal::Form;

// For a tensor that is not contiguous.
std::string_view Adjective(Pattern pattern) {
  using enum Pattern;
  switch (pattern) {
    case kContiguous:
    case kMisaligned:
    case kEmpty:
      break;
    case kTransposed:
      return " transposed";
    case kStepped:
      return " stepped";
    case kPadded:
    case kPaddedColumns:
    case kPaddedFortran:
      return " padded";
    case kReversed:
    case kBackward:
      return " reversed";
    case kBroadcast:
      return " broadcast";
    case kColumns:
    case kFortran:
      return " column-major";
  }
  return "";
}

std::string DescribeTensor(Dtype dtype, Dims sizes, const Sample& sample, const Trial& trial,
                           size_t slot) {
  const std::optional<cases::Arrangement>& layout = trial.layouts[slot];
  if (!layout) return Concat({dtype, "[0]"});
  const bool contiguous = layout->strides == internal::ContiguousStrides(sizes);
  for (int64_t& size : sizes) size = sample.Seen(size);
  std::string text = Concat({dtype, IntArrayRef(sizes)});
  if (!contiguous) {
    text += Concat({trial.patterns.empty() ? "" : Adjective(trial.patterns[slot]), " with strides ",
                    IntArrayRef(layout->strides)});
  }
  return layout->misalignment == 0 ? text : Concat({text, " misaligned by ", layout->misalignment});
}

// A long list is cut short, since the saved case has it all.
std::string DescribeList(std::vector<std::string> entries) {
  constexpr size_t kMostEntries = 8;
  const size_t count = entries.size();
  if (count > kMostEntries) {
    entries.resize(kMostEntries);
    entries.push_back(Concat({"and ", count - kMostEntries, " more"}));
  }
  return Concat({"[", internal::Join(entries), "]"});
}

std::string DescribeMembers(const Input& list, const cases::Arrangement& layout) {
  std::vector<std::string> members;
  for (const cases::Member& member : *list.members) {
    members.push_back(Concat({list.tensor()->dtype(), IntArrayRef(member.sizes)}));
  }
  const bool is_plain = layout.strides[0] == 1 && layout.misalignment == 0;
  if (is_plain) return DescribeList(members);
  return Concat({DescribeList(members), ", some with a step of ", layout.strides[0],
                 " and misaligned by ", layout.misalignment});
}

std::string DescribeScalar(const spec::Argument& argument, const Value& value) {
  if (const auto* place = std::get_if<int64_t>(&value);
      place != nullptr && IsChoice(argument.type)) {
    const std::string& choice = argument.choices[*place];
    return argument.type == spec::Type::kDtype ? choice : '"' + choice + '"';
  }
  if (const auto* reals = std::get_if<std::vector<double>>(&value)) {
    std::vector<std::string> entries;
    for (const double real : *reals) entries.push_back(Concat({real}));
    return DescribeList(entries);
  }
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "True" : "False";
  if (const auto* integer = std::get_if<int64_t>(&value)) return Concat({*integer});
  if (const auto* real = std::get_if<double>(&value)) return Concat({*real});
  if (const auto* z = std::get_if<Complex128>(&value)) return to_string(*z);
  if (const auto* list = std::get_if<Dims>(&value)) return to_string(IntArrayRef(*list));
  return "None";
}

}  // namespace

std::string DescribeCall(const Sample& sample, const Trial& trial) {
  const spec::Op& op = *sample.op;
  std::vector<std::string> parts;
  for (size_t r = 0; trial.form == Form::kOut && r < op.results.size(); ++r) {
    const Output& out = sample.outputs[r];
    const int alias = r == 0 ? trial.settings.alias : -1;
    parts.push_back(out.name + "=" +
                    (alias >= 0 ? op.arguments[alias].name
                                : DescribeTensor(out.dtype, out.sizes, sample, trial,
                                                 sample.inputs.size() + r)));
  }
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Input& input = sample.inputs[i];
    if (op.arguments[i].type == spec::Type::kGenerator) {
      parts.push_back(Concat({op.arguments[i].name, "=",
                              trial.settings.default_generator ? "default" : "Generator", "(",
                              sample.seed, ")"}));
    } else if (input.members) {
      parts.push_back(op.arguments[i].name + "=" +
                      DescribeMembers(input, trial.layouts[i].value()));
    } else if (const TensorBase* tensor = input.tensor()) {
      const bool is_promoted = static_cast<int>(i) == trial.settings.promoted;
      parts.push_back(op.arguments[i].name + "=" +
                      DescribeTensor(is_promoted ? trial.settings.stored : tensor->dtype(),
                                     tensor->sizes(), sample, trial, i));
    } else if (op.arguments[i].type != spec::Type::kDevice) {
      parts.push_back(op.arguments[i].name + "=" + DescribeScalar(op.arguments[i], input.value));
    }
  }
  const char* suffix = trial.form == Form::kOut                           ? "_out"
                       : IsInplace(trial.form) && !op.name.ends_with('_') ? "_"
                                                                          : "";
  return Concat({op.name, suffix, "(", internal::Join(parts), ")"});
}

std::string DescribeSettings(const Trial& trial, Backend backend) {
  constexpr std::string_view kStreams[] = {
      "the default stream", "a stream of its own",
      "a stream of its own that is busy, so that work on any other runs too early"};
  constexpr std::string_view kBetween[] = {"", ", reseeded alike in between",
                                           ", with a new seed each"};
  const cases::Settings& settings = trial.settings;
  const auto is_plain = [](Pattern pattern) { return pattern == Pattern::kContiguous; };
  std::vector<std::string> parts = {Concat({trial.form, " form"})};
  if (!trial.patterns.empty() && std::ranges::all_of(trial.patterns, is_plain)) {
    parts.emplace_back("contiguous");
  }
  parts.push_back(backend == Backend::kCpu
                      ? Concat({settings.isa, ", ", Count(settings.threads, "thread")})
                      : std::string(kStreams[static_cast<int>(settings.stream)]));
  if (settings.guard == cases::Guard::kEnd) {
    parts.emplace_back("each tensor ending at a guard page");
  }
  if (settings.calls > 1) {
    parts.push_back(
        Concat({settings.calls, " calls", kBetween[static_cast<int>(settings.between)]}));
  }
  if (!trial.pieces.empty()) {
    std::vector<std::string> lengths;
    for (const int64_t length : trial.pieces) lengths.push_back(Concat({length}));
    parts.push_back("in pieces of " + internal::Join(lengths, " then ") +
                    (lengths.size() > 1 ? " in turn" : ""));
  }
  if (settings.reuses > 0) {
    parts.push_back(Concat({"with a plan that has served ", Count(settings.reuses, "earlier call"),
                            settings.reuses_reversed ? ", the last on reversed inputs" : ""}));
  }
  if (settings.run_up > 0) {
    parts.push_back(Concat({"in a run of up to ", settings.run_up + 1, " calls"}));
  }
  if (!trial.script.empty()) {
    parts.push_back("rng.next scripted from " + Hex(trial.script[0]));
  }
  return internal::Join(parts);
}

Dims Unravel(int64_t offset, IntArrayRef sizes, const Sample& sample) {
  if (sample.Seen(Product(sizes)) == Stretch::kSeen) return {Stretch::SeenIndex(offset)};
  Dims index(sizes.size());
  for (size_t d = sizes.size(); d-- > 0; offset /= sizes[d]) index[d] = offset % sizes[d];
  return index;
}

std::string NameOfElement(const std::string& tensor, int64_t offset, IntArrayRef sizes,
                          const Sample& sample) {
  const spec::Argument* list = sample.op->FindArgument(tensor);
  if (list == nullptr || !list->is_list) {
    return internal::Concat({tensor, IntArrayRef(Unravel(offset, sizes, sample))});
  }
  const cases::Members& members = *sample.inputs[list - sample.op->arguments.data()].members;
  const size_t member = MemberAt(members, offset);
  const auto& [start, own] = members[member];
  return internal::Concat(
      {tensor, "[", member, "]", IntArrayRef(Unravel(offset - start, own, sample))});
}

void Place(Site& site, const Output& output, int64_t offset, IntArrayRef sizes,
           const Sample& sample) {
  site.output = output.name;
  site.index = Unravel(offset, sizes, sample);
  if (output.argument >= 0 && sample.inputs[output.argument].members) {
    site.element = NameOfElement(output.name, offset, sizes, sample);
  }
}

}  // namespace thaw::check
