#include "thaw/check/mixed_dtypes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "thaw/check/cases/bind.h"
#include "thaw/core/promoted.h"
#include "thaw/dispatch/promotion.h"

namespace thaw::check {
namespace {

bool IsTensorOperand(const spec::Argument& argument) {
  return argument.type == spec::Type::kTensor && !argument.dtype;
}

bool Promotes(const spec::Op& op, Dtype stored, Dtype row) {
  if (stored == row || !internal::IsConvertedByKernels(stored)) return false;
  if (std::ranges::count_if(op.arguments, IsTensorOperand) > 1) {
    return internal::CommonDtype(stored, row) == row;
  }
  return op.promotion == internal::Promotion::kFloating && row == Dtype::kFloat32 &&
         internal::IsIntegral(stored);
}

// Gives about a third of the elements a value at which a conversion from their dtype is apt to go
// wrong. Those that are equal in `given` stay equal, since a layout may broadcast them.
void SprinkleEdges(const TensorBase& stored, const TensorBase& given, const Values& values) {
  const internal::DtypeInfo& info = internal::DtypeInfo::Of(stored.dtype());
  std::vector<Number> edges = {0, 1, info.lowest, info.max};
  edges.insert(edges.end(), info.specials.begin(), info.specials.end());
  std::erase_if(edges, [&](Number x) {
    return !values.Contains(x) || (!std::isnan(x) && values.format().Round(x) != x);
  });
  for (int64_t i = 0; !edges.empty() && i < stored.numel(); ++i) {
    const auto x = static_cast<double>(internal::Load(given.data_ptr(), given.dtype(), i));
    const int64_t lot = Random(std::bit_cast<uint64_t>(x)).Below(3 * std::ssize(edges));
    if (lot < std::ssize(edges)) internal::Store(stored.data_ptr(), stored.dtype(), i, edges[lot]);
  }
}

// The sample, with only such values in one argument as `stored` holds.
std::optional<Sample> Coarsened(const Sampler& sampler, Sample sample, size_t argument,
                                Dtype stored) {
  const TensorBase* given = sample.inputs[argument].tensor();
  if (given == nullptr) return std::nullopt;
  const Values& values = sampler.values(argument).value();
  const TensorBase narrow = given->to(stored).contiguous();
  SprinkleEdges(narrow, given->contiguous(), values);
  const TensorBase coarse = narrow.to(sample.dtype);
  sample.inputs[argument].value = coarse;
  const bool is_valid =
      AllNumbers(coarse, [&](Number x) { return values.Contains(x); }) && Bind(sample);
  return is_valid ? std::optional(sample) : std::nullopt;
}

}  // namespace

int64_t ExamineMixedDtypes(const Sampler& sampler, const spec::Row& row, Examiner& examiner,
                           int64_t index) {
  const spec::Op& op = sampler.op();
  const auto converts = [](const spec::Implementation& side) { return side.binding.converts; };
  if (op.promotion == internal::Promotion::kNone || !internal::IsConvertedByKernels(row.dtype) ||
      std::ranges::none_of(row.sides, converts)) {
    return index;
  }
  const Recipe recipes[] = {{.shape = {1103}, .fill = Fill::kSprinkled},
                            {.shape = {3, 5, 12}, .fill = Fill::kAnyBinade}};
  for (size_t argument = 0; argument < op.arguments.size(); ++argument) {
    for (const Dtype stored : internal::kAllDtypes) {
      if (!IsTensorOperand(op.arguments[argument]) || !Promotes(op, stored, row.dtype)) continue;
      for (const Recipe& recipe : recipes) {
        std::optional<Sample> sample = sampler.Make(recipe, index++);
        if (sample) sample = Coarsened(sampler, *sample, argument, stored);
        if (!sample || examiner.IsTooSlow(*sample) || !examiner.Prepare(*sample)) continue;
        std::vector<Trial> trials = PlanTrials(*sample, row, current_isa());
        for (Trial& trial : trials) {
          trial.settings.promoted = static_cast<int>(argument);
          trial.settings.stored = stored;
        }
        examiner.Examine(*sample, trials);
      }
    }
  }
  return index;
}

}  // namespace thaw::check
