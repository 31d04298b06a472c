// sum and mean with a `dtype`, from a backend's plain ones.

#ifndef THAW_ATEN_NATIVE_CONVERTED_H_
#define THAW_ATEN_NATIVE_CONVERTED_H_

#include "thaw/aten_native/dtypes.h"
#include "thaw/core/tensor_base.h"

namespace thaw::native {

using PlainReduction = void (*)(const TensorBase& out, const TensorBase& self,
                                const OptionalIntArrayRef& dim);

// Whether it is for math::SumAsFloat.
inline bool WidensHalves(const TensorBase& out, const TensorBase& self) {
  return IsHalf(self.dtype()) && out.dtype() == Dtype::kFloat32;
}

inline void ReduceConverted(PlainReduction reduce, const TensorBase& out, const TensorBase& self,
                            const OptionalIntArrayRef& dim) {
  if (!internal::IsIntegral(out.dtype())) return reduce(out, self.to(out.dtype()), dim);
  // Integers wrap alike at every step and at the end.
  const bool skips = internal::IsIntegral(self.dtype()) && out.dtype() != Dtype::kBool;
  const TensorBase sums = out.dtype() == Dtype::kInt64
                              ? out
                              : TensorBase::empty(out.sizes(), Dtype::kInt64, out.device());
  reduce(sums, skips ? self : self.to(out.dtype()), dim);
  out.copy_(sums);
}

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_CONVERTED_H_
