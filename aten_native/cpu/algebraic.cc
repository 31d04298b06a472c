// Roots, reciprocals, and rounding to integers. All but rsqrt are exact or
// correctly rounded. That holds for halves too: a float has over twice their
// digits, so rounding twice does no harm.

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "thaw/aten_native/cpu/unary-inl.h"
#include "thaw/aten_native/math/bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu {
namespace HWY_NAMESPACE {
namespace {

template <class U, int N>
HWY_INLINE math::Lanes<U, N> RoughRsqrt(math::Lanes<U, N> x) {
  for (U& unit : x.units) unit = hn::ApproximateReciprocalSqrt(unit);
  return x;
}

// Within 1.5 ULP. With e = 1 - x y^2 for the processor's estimate y, which has
// 11 good bits, the root is y (1 + e/2 + 3 e^2/8): the rounding of x y adds 0.5
// ULP to the last one.
template <class U, int N>
HWY_INLINE math::Lanes<U, N> Rsqrt(math::Lanes<U, N> x) {
  if constexpr (std::is_same_v<hn::TFromV<U>, float> && THAW_FROM_AVX2(true, false)) {
    using F = math::Format<float>;
    const auto y = RoughRsqrt(x);
    const auto minus_e = Residual(x * y, y, 1);
    const auto result = MulAdd(y * minus_e, MulAdd(minus_e, 0.375F, -0.5F), y);
    const auto ordinary = (x > F::kMinNormal) & (x < F::kInfinity);
    if (All(ordinary)) [[likely]] {
      return result;
    }
    return Select(ordinary, result, Reciprocal(Sqrt(x)));
  } else {
    return Reciprocal(Sqrt(x));
  }
}

// Correctly rounded. AVX-512's own instruction takes longer than Markstein's sequence does from its
// 14-bit estimate: one step for the root and half its reciprocal, and one on the exact residual.
template <class U, int N>
HWY_INLINE math::Lanes<U, N> Root(math::Lanes<U, N> x) {
  if constexpr (std::is_same_v<hn::TFromV<U>, float> && sizeof(U) == 64) {
    // Below this, the residual would underflow.
    if (All((x > 0x1p-100F) & (x < math::Format<float>::kInfinity))) [[likely]] {
      const auto y = RoughRsqrt(x);
      const auto minus_half = y * -0.5F;
      const auto error = MulAdd(x * y, minus_half, 0.5F);
      const auto root = MulAdd(x * y, error, x * y);
      return MulAdd(Residual(root, root, x), MulAdd(minus_half, error, minus_half), root);
    }
  }
  return Sqrt(x);
}

// MapShort, for a formula that leaves integers as they are.
template <class Formula>
void MapRounding(Formula formula, Promoted out, Promoted self) {
  if (is_floating_point(self.dtype())) return MapShort(formula, out, self);
  VisitWord(self.element_size(), [&]<class Word>(Word) { Map<Word>(math::Identity(), out, self); });
}

}  // namespace
}  // namespace HWY_NAMESPACE

THAW_UNARY_OP(sqrt, MapLong, Root(x))
THAW_UNARY_OP(rsqrt, MapLong, Rsqrt(x))
THAW_UNARY_OP(reciprocal, MapShort, Reciprocal(x))
THAW_UNARY_OP(floor, MapRounding, Floor(x))
THAW_UNARY_OP(ceil, MapRounding, Ceil(x))
THAW_UNARY_OP(round, MapRounding, Round(x))
THAW_UNARY_OP(trunc, MapRounding, Trunc(x))
THAW_UNARY_OP(frac, MapShort, x - Trunc(x))

}  // namespace thaw::native::cpu
HWY_AFTER_NAMESPACE();
