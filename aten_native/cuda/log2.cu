#include "thaw/aten_native/cuda/elementwise.cuh"
#include "thaw/aten_native/math/log2-inl.h"
#include "thaw/aten_native/prototypes/unary.h"

namespace thaw::native::cuda {
namespace {

// For halves, which arrive faster than Log2 can take them. The GPU's own logarithm is good to 2 ULP
// of float, but from 1/2 to 2 only to an absolute 2^-22, so a polynomial takes over next to 1. That
// is a relative 2^-17.5 at worst: 0.512 ULP of float16, once rounded.
struct HalfLog2Formula {
  template <class V>
  __device__ V operator()(V x) const {
    const V f = x - 1;
    V far;
    for (int i = 0; i < std::ssize(x.units); ++i) far.units[i] = __log2f(x.units[i]);
    const V near = MulAdd(f, math::Horner<math::Coefficients<float>::Log2Step>(f), f);
    return Select(Abs(f) < 0x1p-5F, near, far);
  }
};

}  // namespace

void log2(Promoted out, Promoted self) {
  VisitFloating(self.dtype(), [&]<class T>(T) {
    Map<T>(std::conditional_t<kIsHalf<T>, HalfLog2Formula, math::Log2Formula>(), out, self);
  });
}

}  // namespace thaw::native::cuda
