// The Box-Cox transform expm1(lambda1 ln s) / lambda1, within 4 ULP, where s is
// x + lambda2, rounded and then raised to at least 1e-6.
//
// With t = lambda1 log2 s = n + r and |r| <= 1/2, the result is
// (2^n (2^r - 1) + (2^n - 1)) / lambda1, which nowhere cancels badly. An
// absolute error in t is a relative one in the result, and t reaches 160 in
// float and 1090 in double before the result overflows. So the logarithm and t
// are carried in two words, good to about 12 more bits than one has.
//
// Error, relative, in units of 2^-24 or 2^-53 (an ULP is 1 to 2 of them):
//
//                       n = 0   |n| = 1   large n
//   t                     0        0        0.6
//   rounding r           1.2      0.6       0.2
//   2^r - 1              1.6      2.0       0.6
//   scaling by 2^n        0       0.5       1.7
//
// The reciprocal has two words too, so dividing adds only its 0.5 ULP. Where 2^n is beyond the
// normal numbers, 2^r also has two, and the last three rows come to under 0.5.
//
// Where lambda1 ln s is not a finite number, the result is what IEEE arithmetic
// makes of the formula: -1 / lambda1 at -inf, inf / lambda1 at +inf, and NaN
// for an infinite lambda1 at s = 1.

#if defined(THAW_ATEN_NATIVE_MATH_BOX_COX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_MATH_BOX_COX_INL_H_
#undef THAW_ATEN_NATIVE_MATH_BOX_COX_INL_H_
#else
#define THAW_ATEN_NATIVE_MATH_BOX_COX_INL_H_
#endif

#include "thaw/aten_native/math/coefficients.h"
#include "thaw/aten_native/math/lanes-inl.h"
#include "thaw/aten_native/math/log2-inl.h"

THAW_MATH_BEGIN

// What depends on the column alone: lambda1 (never zero), lambda2, and two words each of the rate
// lambda1 / (1.5 ln 2) and of the reciprocal 1 / lambda1.
template <class V>
using BoxCoxColumn = Fields<V, 6>;

// For any finite s, a smaller |lambda1| gives ln s to within 0.05 ULP, as this one does. Zero then
// needs no path of its own, and nothing underflows.
template <class T>
inline constexpr T kNegligibleLambda = Format<T>::kEpsilon / (16 * (Format<T>::kBias + 1));

template <class V>
THAW_MATH_INLINE V NotNegligible(V lambda1) {
  constexpr auto kNegligible = kNegligibleLambda<typename V::Element>;
  return Select(Abs(lambda1) < kNegligible, kNegligible, lambda1);
}

template <class V>
THAW_MATH_INLINE TwoWords<V> ReciprocalInTwoWords(V x) {
  const V reciprocal = Reciprocal(x);
  return {reciprocal, Residual(x, reciprocal, 1) * -reciprocal};
}

template <class V>
THAW_MATH_INLINE BoxCoxColumn<V> PrepareBoxCox(V lambda1, V lambda2) {
  using C = Coefficients<typename V::Element>;
  const V lambda = NotNegligible(lambda1);
  const V rate = lambda * C::kPerOctaveHigh;
  const V rate_low = MulAdd(lambda, C::kPerOctaveLow, Residual(lambda, C::kPerOctaveHigh, rate));
  const auto [reciprocal, reciprocal_low] = ReciprocalInTwoWords(lambda);
  return {{Select(Equal(lambda1, 0), lambda, lambda1), lambda2, rate, rate_low, reciprocal,
           reciprocal_low}};
}

// 1.5 ln s for positive normal s. The factor makes the series of ln m
// 3 z + z^3 + ..., whose two large terms need no inexact coefficient.
template <class V>
THAW_MATH_INLINE TwoWords<V> ThreeHalvesLog(V s) {
  using C = Coefficients<typename V::Element>;
  const auto [e, m] = Decompose(s);
  const auto [z, z_low] = AtanhArgument(m);

  const V square = z * z;
  const V cube = square * z;
  const V cube_low = MulAdd(Residual(z, z, square), z, Residual(square, z, cube));
  const V series = MulAdd(z, 3, cube);
  // Exact: 3 z - series is formed from 2 z and z, each of which cancels.
  const V series_low = (MulAdd(z, 2, -series) + z) + cube;
  // The derivative of 3 atanh z, 3 / (1 - z^2), carries z_low.
  const V slope = MulAdd(MulAdd(square, 3, 3), square, 3);
  const V rest = MulAdd(cube * square, Horner<typename C::AtanhTail>(square),
                        MulAdd(z_low, slope, series_low + cube_low));

  const V sum = MulAdd(e, C::kOctaveHigh, series);
  const V sum_low = MulAdd(e, C::kOctaveHigh, -sum) + series;
  const V low = MulAdd(e, C::kOctaveLow, rest + sum_low);
  const V high = sum + low;
  return {high, (sum - high) + low};
}

template <class V>
THAW_MATH_INLINE V BoxCox(V x, const BoxCoxColumn<V>& column) {
  using T = typename V::Element;
  using F = Format<T>;
  using C = Coefficients<T>;
  using Word = typename F::Word;
  constexpr T kFloor = static_cast<T>(1e-6);
  // Adding this rounds to an integer, whose biased value is in the low bits.
  constexpr T kRounder = T{1.5} * F::kIntegerBase + F::kBias;
  // Below this |t|, 2^n is a normal number.
  constexpr T kOrdinary = F::kBias - 1;

  const auto& [lambda1, lambda2, rate, rate_low, reciprocal, reciprocal_low] = column.values;
  const V sum = x + lambda2;
  const V s = Select(sum < kFloor, kFloor, sum);
  const TwoWords<V> log = ThreeHalvesLog(s);
  const V t = rate * log.high;
  const V t_low = MulAdd(rate, log.low, MulAdd(rate_low, log.high, Residual(rate, log.high, t)));

  const V rounded = t + kRounder;
  const auto biased_n = BitCast<Word>(rounded);
  const V t_rest = t - (rounded - kRounder);
  const V r = t_rest + t_low;
  const V tail = r * Horner<typename C::Exp2Tail>(r);
  const V fraction = Fma(r, C::kExp2Lead, tail);  // 2^r - 1
  const V scale = BitCast<T>(ShiftLeft<F::kFractionBits>(biased_n));
  const V numerator = MulAdd(scale, fraction, scale - 1);
  // Adding 0 makes the result at s = 1 +0, whatever the sign of lambda1.
  const V result = Fma(numerator, reciprocal, MulAdd(numerator, reciprocal_low, 0));

  const auto finite = s < F::kInfinity;
  const auto ordinary = (Abs(t) < kOrdinary) & finite;
  if (All(ordinary)) [[likely]] {
    return result;
  }

  // 2^r again, in two words, so that the last rounding alone decides whether the result overflows.
  const V linear = r * C::kExp2Lead;
  const V power = linear + 1;
  const V r_low = (t_rest - r) + t_low;
  const V roundings = (linear - (power - 1)) + Residual(r, C::kExp2Lead, linear);
  const V power_low = tail + MulAdd(r_low * C::kExp2Lead, fraction + 1, roundings);
  const V quotient =
      Fma(power, reciprocal, MulAdd(power_low, reciprocal, (fraction + 1) * reciprocal_low));
  // 2^t may overflow while 2^t / lambda1 does not, so 2^n comes last, in two parts; the -1 no
  // longer shows. As |ln s| >= epsilon / 2, no lambda1 can make up for kHeadroom powers of two.
  constexpr int kHeadroom = 2 * F::kFractionBits;
  const V large = quotient * BitCast<T>(ShiftLeft<F::kFractionBits>(biased_n - kHeadroom)) *
                  (F::kIntegerBase * F::kIntegerBase);

  const V exponent = Select(finite, t, s * lambda1);
  const V limit = Select(exponent < 0, -1, exponent * F::kInfinity) * Reciprocal(lambda1);
  const auto in_reach = (exponent > 0) & (exponent < kOrdinary + kHeadroom);
  return Select(ordinary, result, Select(in_reach, large, limit));
}

// The two halves, as the per-column loops take them.
struct BoxCoxFormula {
  template <class V>
  THAW_MATH_INLINE BoxCoxColumn<V> Prepare(V lambda1, V lambda2) const {
    return PrepareBoxCox(lambda1, lambda2);
  }

  template <class V>
  THAW_MATH_INLINE V operator()(V x, const BoxCoxColumn<V>& column) const {
    return BoxCox(x, column);
  }
};

THAW_MATH_END

#endif  // THAW_ATEN_NATIVE_MATH_BOX_COX_INL_H_
