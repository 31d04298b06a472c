#include "thaw/check/judge/describe.h"

#include <algorithm>

#include "thaw/check/report/words.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;
using internal::Form;

std::string DescribeTensor(Dtype dtype, Dims sizes, const Sample& sample, const Trial& trial,
                           size_t slot) {
  constexpr std::string_view kPatterns[] = {"",        "",          " transposed", " stepped",
                                            " padded", " reversed", " broadcast",  ""};
  const std::optional<cases::Arrangement>& layout = trial.layouts[slot];
  if (!layout) return Concat({dtype, "[0]"});
  const bool contiguous = layout->strides == internal::ContiguousStrides(sizes);
  for (int64_t& size : sizes) size = sample.Seen(size);
  std::string text = Concat({dtype, IntArrayRef(sizes)});
  if (!contiguous) {
    text += Concat({trial.patterns.empty() ? "" : kPatterns[static_cast<int>(trial.patterns[slot])],
                    " with strides ", IntArrayRef(layout->strides)});
  }
  return layout->misalignment == 0 ? text : Concat({text, " misaligned by ", layout->misalignment});
}

std::string DescribeScalar(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "True" : "False";
  if (const auto* integer = std::get_if<int64_t>(&value)) return Concat({*integer});
  if (const auto* real = std::get_if<double>(&value)) return Concat({*real});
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
    } else if (const TensorBase* tensor = input.tensor()) {
      parts.push_back(op.arguments[i].name + "=" +
                      DescribeTensor(tensor->dtype(), tensor->sizes(), sample, trial, i));
    } else {
      parts.push_back(op.arguments[i].name + "=" + DescribeScalar(input.value));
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

}  // namespace thaw::check
