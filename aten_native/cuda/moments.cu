// sum, mean, var, std and var_mean. sums-inl.h and moments-inl.h have the methods and their errors.

#include "thaw/aten_native/converted.h"
#include "thaw/aten_native/cuda/reduce.cuh"
#include "thaw/aten_native/moments-inl.h"
#include "thaw/aten_native/prototypes/reductions.h"
#include "thaw/aten_native/sums-inl.h"

namespace thaw::native::cuda {
namespace {

void SumOver(const TensorBase& self, const ReductionIterator& iterator, int64_t divisor) {
  VisitFloating(self.dtype(),
                [&]<class T>(T) { Reduce<T>(math::SumOver<T>(divisor), iterator, self.device()); });
}

void Var(const TensorBase& self, const ReductionIterator& iterator, double correction, bool root) {
  VisitFloating(self.dtype(), [&]<class T>(T) {
    Reduce<T>(math::Variance<T>(iterator.reduced.count(), correction, root), iterator,
              self.device());
  });
}

// Halves are summed as they are, and not through a wider copy.
bool ReduceWidened(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
                   int64_t divisor) {
  if (!WidensHalves(out, self)) return false;
  const ReductionIterator iterator(out, self, dim);
  const math::SumAsFloat sum = {math::SumOver<float>(divisor)};
  self.dtype() == Dtype::kFloat16 ? Reduce<Float16>(sum, iterator, self.device())
                                  : Reduce<BFloat16>(sum, iterator, self.device());
  return true;
}

}  // namespace

void sum(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  const ReductionIterator iterator(out, self, dim);
  if (is_floating_point(self.dtype())) return SumOver(self, iterator, /*divisor=*/1);
  if (self.dtype() == Dtype::kBool) {
    return Reduce<uint8_t>(math::TrueCount(), iterator, self.device());
  }
  VisitInteger(self.dtype(),
               [&]<class T>(T) { Reduce<T>(math::IntegerSum(), iterator, self.device()); });
}

void mean(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  SumOver(self, {out, self, dim}, ReducedCount(out, self));
}

void converted_sum(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  if (!ReduceWidened(out, self, dim, /*divisor=*/1)) ReduceConverted(sum, out, self, dim);
}

void converted_mean(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  if (!ReduceWidened(out, self, dim, ReducedCount(out, self)))
    ReduceConverted(mean, out, self, dim);
}

void var(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
         double correction) {
  Var(self, {out, self, dim}, correction, /*root=*/false);
}

void std(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
         double correction) {
  Var(self, {out, self, dim}, correction, /*root=*/true);
}

void var_mean(const TensorBase& var, const TensorBase& mean, const TensorBase& self,
              const OptionalIntArrayRef& dim, double correction) {
  const ReductionIterator iterator(var, self, dim, &mean);
  const int64_t count = iterator.reduced.count();
  VisitFloating(self.dtype(), [&]<class T>(T) {
    const auto variance = math::Variance<T>(count, correction, /*root=*/false);
    Reduce<T>(Both{variance, math::SumOver<T>(count)}, iterator, self.device());
  });
}

}  // namespace thaw::native::cuda
