// THAW_UNARY_OP(name, loop, expression) defines cuda::name. The expression is of `x`, which is
// math::Lanes of float or double, and the loop is MapFloats or MapRounding.

#ifndef THAW_ATEN_NATIVE_CUDA_UNARY_CUH_
#define THAW_ATEN_NATIVE_CUDA_UNARY_CUH_

#include "thaw/aten_native/cuda/copy.cuh"
#include "thaw/aten_native/cuda/elementwise.cuh"
#include "thaw/aten_native/prototypes/unary.h"

namespace thaw::native::cuda {

// Map, without the tiled kernel, which takes longer to compile than the other two together. A
// transposed input is copied to `out` by tiles that all ops share, and is mapped there.
template <class T, class Formula>
void MapUnary(const Formula& formula, Promoted out, Promoted self) {
  const bool as_stored = AreAsStored(out, self);
  if (as_stored && AllContiguous(out.stored(), self.stored())) {
    return elementwise::LaunchPacked<T, 2>(formula, elementwise::DataOf<T>(out, self), out.numel());
  }
  const TensorIterator iterator(out.stored(), {&self.stored()});
  if (!as_stored || elementwise::TiledAxis(iterator) == 0) {
    return elementwise::LaunchUntiled<T>(formula, iterator, out, self);
  }
  CopyElements(out, self);
  elementwise::LaunchUntiled<T>(formula, TensorIterator(out.stored(), {&out.stored()}), out, out);
}

template <class Formula>
void MapFloats(const Formula& formula, Promoted out, Promoted self) {
  VisitFloating(self.dtype(), [&]<class T>(T) { MapUnary<T>(formula, out, self); });
}

// MapFloats, for a formula that leaves integers as they are.
template <class Formula>
void MapRounding(const Formula& formula, Promoted out, Promoted self) {
  if (!is_floating_point(self.dtype())) return CopyElements(out, self);
  MapFloats(formula, out, self);
}

template <class V, class Function>
__device__ __forceinline__ V OnEachLane(V x, Function function) {
#pragma unroll
  for (int i = 0; i < std::ssize(x.units); ++i) x.units[i] = function(x.units[i]);
  return x;
}

}  // namespace thaw::native::cuda

// CUDA's function of that name, on math::Lanes of float or double.
#define THAW_CUDA_MATH(name, x) OnEachLane(x, [](auto lane) { return ::name(lane); })

#define THAW_UNARY_OP(name, loop, ...)   \
  namespace {                            \
  struct name##_formula {                \
    template <class V>                   \
    __device__ V operator()(V x) const { \
      return __VA_ARGS__;                \
    }                                    \
  };                                     \
  }                                      \
  void name(Promoted out, Promoted self) { loop(name##_formula(), out, self); }

#endif  // THAW_ATEN_NATIVE_CUDA_UNARY_CUH_
