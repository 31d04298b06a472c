// sin and cos for AVX2 and AVX-512, within 1 ULP.
//
// A float is reduced by a multiple of pi in double, where one polynomial then serves both functions
// and all quadrants. That takes fewer instructions than floats in two words, and the error is the
// last rounding and 0.09 ULP from the fit. Doubles and huge floats are left to SLEEF.

#if defined(THAW_ATEN_NATIVE_MATH_SIN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_MATH_SIN_INL_H_
#undef THAW_ATEN_NATIVE_MATH_SIN_INL_H_
#else
#define THAW_ATEN_NATIVE_MATH_SIN_INL_H_
#endif

#include <cstdint>
#include <numbers>
#include <type_traits>

#include "thaw/aten_native/math/coefficients.h"
#include "thaw/aten_native/math/lanes-inl.h"
#include "thaw/aten_native/math/sleef-inl.h"

THAW_MATH_BEGIN

enum class Wave : uint8_t { kSin, kCos };

// To a relative 2^-27.4, for |x| < 2^36 that is a float.
template <Wave kWave, class V>
THAW_MATH_INLINE V RoughWave(V x) {
  using C = Coefficients<double>;
  // Adding this rounds to an integer, which is in the low bits.
  constexpr double kRounder = 1.5 * Format<double>::kIntegerBase;
  constexpr double kInversePi = std::numbers::inv_pi;
  // sin x = (-1)^n sin(x - n pi), and cos x = (-1)^n sin(x - (n - 1/2) pi).
  const V rounded =
      kWave == Wave::kSin ? MulAdd(x, kInversePi, kRounder) : MulAdd(x, kInversePi, 0.5) + kRounder;
  const V turns = kWave == Wave::kSin ? rounded - kRounder : rounded - kRounder - 0.5;
  const V r = MulAdd(turns, -C::kPiLow, MulAdd(turns, -std::numbers::pi, x));
  const V signed_r =
      BitCast<double>(BitCast<uint64_t>(r) ^ ShiftLeft<63>(BitCast<uint64_t>(rounded)));
  return signed_r * Horner<C::SinForFloat>(signed_r * signed_r);
}

template <Wave kWave, class U, int N>
THAW_MATH_INLINE Lanes<U, N> WaveOfFloat(Lanes<U, N> x) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::DFromV<U> d;
  const hn::Half<decltype(d)> half;
  const hn::Repartition<double, decltype(d)> wide;
  Lanes<hn::Vec<decltype(wide)>, 2 * N> doubles;
  for (int i = 0; i < N; ++i) {
    doubles.units[2 * i] = hn::PromoteLowerTo(wide, x.units[i]);
    doubles.units[2 * i + 1] = hn::PromoteUpperTo(wide, x.units[i]);
  }
  doubles = RoughWave<kWave>(doubles);
  for (int i = 0; i < N; ++i) {
    x.units[i] = hn::Combine(d, hn::DemoteTo(half, doubles.units[2 * i + 1]),
                             hn::DemoteTo(half, doubles.units[2 * i]));
  }
  return x;
}

inline constexpr float kRoughLimit = 0x1p36F;

// Out of line, so that the usual path has every register to itself.
template <Wave kWave, class U>
HWY_NOINLINE U WaveOfAnyFloat(U unit) {
  const Lanes<U> x = AsLanes(unit);
  return Select(Abs(x) < kRoughLimit, WaveOfFloat<kWave>(x),
                kWave == Wave::kSin ? THAW_SLEEF(sin, x) : THAW_SLEEF(cos, x))
      .units[0];
}

template <Wave kWave, class V>
THAW_MATH_INLINE V WaveOf(V x) {
  if constexpr (std::is_same_v<typename V::Element, float>) {
    if (All(Abs(x) < kRoughLimit)) [[likely]] {
      return WaveOfFloat<kWave>(x);
    }
    for (auto& unit : x.units) unit = WaveOfAnyFloat<kWave>(unit);
    return x;
  } else {
    return kWave == Wave::kSin ? THAW_SLEEF(sin, x) : THAW_SLEEF(cos, x);
  }
}

template <class V>
THAW_MATH_INLINE V Sin(V x) {
  return WaveOf<Wave::kSin>(x);
}

template <class V>
THAW_MATH_INLINE V Cos(V x) {
  return WaveOf<Wave::kCos>(x);
}

THAW_MATH_END

#endif  // HWY_TARGET_TOGGLE
