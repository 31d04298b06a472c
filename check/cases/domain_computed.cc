#include <algorithm>
#include <cmath>
#include <map>

#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/domain.h"
#include "thaw/core/parts.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Number;

// Whether a sample has the size, the scalar or an element at the last value that it can have.
bool IsAtEnd(const Sample& sample, const ComputedEnd& end) {
  if (const std::optional<int64_t> size = SizeNamed(sample, end.key)) {
    const spec::Range range = DomainIn(sample, end.key);
    return static_cast<double>(*size) ==
           (end.is_high ? std::floor(range.high) : std::max(std::ceil(range.low), 0.0));
  }
  const spec::Argument* argument = sample.op->FindArgument(end.key);
  if (argument == nullptr) return false;  // The size of a tensor that is absent.
  const size_t index = argument - sample.op->arguments.data();
  const Values values = ComputedValues(sample, index).value();
  const Number last = end.is_high ? values.high() : values.low();
  const Input& input = sample.inputs[index];
  if (input.tensor() == nullptr)
    return IsNumber(input.value) && internal::AsNumber(input.value) == last;
  return !AllNumbers(internal::PartsOf(*input.tensor()), [last](Number x) { return x != last; });
}

}  // namespace

std::vector<std::string> PlanComputedEnds(const Sampler& sampler, std::vector<Recipe>& plan) {
  // Within a vector and beyond one, and again in case an optional argument was left out.
  constexpr int64_t kLengths[] = {2, 5, 12, 19};
  const std::vector<std::string> variables = ShapeVariables(sampler.op());
  std::vector<std::string> sentences;
  for (const auto& [key, ends] : sampler.op().computed_ends) {
    for (const bool is_high : {false, true}) {
      const std::optional<spec::Expr>& expr = is_high ? ends.high : ends.low;
      if (!expr) continue;
      const ComputedEnd end = {key, is_high};
      bool reached = false;
      std::map<std::string, int> refusals;
      for (const int64_t length : kLengths) {
        Recipe recipe = {.fill = Fill::kModerate, .end = end};
        const std::vector<const spec::Expr*> read = spec::VariablesOf(*expr);
        for (const std::string& name : variables) {
          const bool matters = name == key || std::ranges::count(read, name, &spec::Expr::text) > 0;
          recipe.lengths[name] = matters ? length * length / 2 : std::min<int64_t>(length, 3);
        }
        const Sampler::Sketch sketch = sampler.MakeSketch(recipe, std::ssize(plan));
        for (const auto& [reason, count] : sketch.refusals) refusals[reason] += count;
        if (!sketch.sample) continue;
        if (!reached) {
          const std::optional<Sample> sample = sampler.Make(recipe, std::ssize(plan));
          reached = sample && IsAtEnd(*sample, end);
        }
        plan.push_back(std::move(recipe));
      }
      if (reached) continue;
      sentences.push_back(
          internal::Concat({key, " was not tried at ", to_string(*expr), ", an end of its domain",
                            refusals.empty() ? "" : ": ", MainReasons(refusals)}));
    }
  }
  return sentences;
}

}  // namespace thaw::check
