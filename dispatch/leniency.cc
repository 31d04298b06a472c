#include "thaw/dispatch/leniency.h"

#include <algorithm>
#include <functional>

#include "thaw/core/dtype_info.h"
#include "thaw/core/overlap.h"
#include "thaw/dispatch/promotion.h"

namespace thaw::internal {
namespace {

// Nothing is set by it, since a tensor of such a rank does not match.
Dims WantedSizes(ShapeSolver& solver, const LooseArgument& argument, IntArrayRef sizes) {
  const std::optional<Dims> wanted = solver.Complete(argument.shape, sizes);
  if (!wanted) solver.CheckArgument(argument.name, argument.shape, sizes);
  return wanted.value();
}

}  // namespace

TensorBase Widened(const TensorBase& tensor, Dtype dtype) {
  const bool widens = tensor.defined() && CategoryOf(tensor.dtype()) == Category::kInteger &&
                      element_size(tensor.dtype()) >= 4 &&
                      DtypeInfo::Of(dtype).Holds(DtypeInfo::Of(tensor.dtype()));
  return widens ? tensor.to(dtype) : tensor;
}

TensorList Unified(const OpTable& op, const TensorList& list) {
  if (!std::ranges::all_of(list, &TensorBase::defined)) return list;
  ResultType type(op);
  for (const TensorBase& member : list) type.Add(member);
  TensorList unified;
  unified.reserve(list.size());
  for (const TensorBase& member : list) unified.push_back(member.to(type.Get()));
  return unified;
}

TensorList WithoutEmptyVectors(const TensorList& list) {
  TensorList kept = list;
  std::erase_if(kept,
                [](const TensorBase& member) { return member.dim() == 1 && member.numel() == 0; });
  return kept.empty() ? list : kept;
}

void BroadcastToShapes(ShapeSolver& solver, std::initializer_list<LooseArgument> arguments) {
  for (const LooseArgument& argument : arguments) {
    Dims common = argument.tensor.sizes();
    for (const LooseArgument& other : arguments) {
      if (!std::ranges::equal(other.shape, argument.shape, {}, &ShapeEntry::variable,
                              &ShapeEntry::variable))
        continue;
      THAW_CHECK(Broadcast(common, other.tensor.sizes()), solver.op(), ": the shape ",
                 other.tensor.sizes(), " of ", other.name, " does not broadcast with ",
                 IntArrayRef(common));
    }
    const Dims wanted = WantedSizes(solver, argument, common);
    if (argument.tensor.sizes() == wanted) continue;
    common = wanted;
    THAW_CHECK(Broadcast(common, argument.tensor.sizes()) && common == wanted, solver.op(), ": ",
               argument.name, " must broadcast to shape ", IntArrayRef(wanted), ", got ",
               argument.tensor.sizes());
    argument.tensor = argument.tensor.expand(wanted);
  }
}

void CropToShapes(ShapeSolver& solver, std::initializer_list<LooseArgument> arguments) {
  for (const LooseArgument& argument : arguments) {
    const IntArrayRef sizes = argument.tensor.sizes();
    const Dims wanted = WantedSizes(solver, argument, sizes);
    if (sizes == wanted) continue;
    THAW_CHECK(std::ranges::equal(sizes, wanted, std::greater_equal()), solver.op(), ": ",
               argument.name, " must have shape ", IntArrayRef(wanted),
               " or be larger, with as many dimensions; got ", sizes);
    argument.tensor = argument.tensor.as_strided(wanted, argument.tensor.strides());
  }
}

void LooseResult::KeepAxesOf(const TensorBase& given) {
  for (int64_t d = 0; d < given.dim(); ++d) sizes_.push_back(1);
}

void LooseResult::FollowScalar(const TensorBase& given) {
  if (given.dim() == 0 && sizes() == IntArrayRef({1})) sizes_ = Dims();
}

void LooseResult::FollowLarger(const TensorBase& given) {
  if (given.dim() == 0 || given.sizes() == sizes()) return;
  sizes_ = given.sizes();
  larger_ = &given;
}

TensorBase LooseResult::ForKernel(const TensorBase& result, std::string_view op,
                                  std::span<const FrontInput> inputs) const {
  if (larger_ == nullptr) return sizes_ == declared_ ? result : result.view(declared_);
  if (!SameElements(result, *larger_)) {
    for (const FrontInput& input : inputs) {
      THAW_CHECK(!input.tensor.defined() || !MayOverlap(result, input.tensor), op,
                 ": the result overlaps ", input.name, "; pass a clone");
    }
    result.copy_(*larger_);
  }
  return result.as_strided(declared_, result.strides());
}

}  // namespace thaw::internal
