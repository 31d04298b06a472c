// pow, fmod and the rounded divisions, which are slower than the memory.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "thaw/aten_native/binary-inl.h"
#include "thaw/aten_native/cpu/elementwise-inl.h"
#include "thaw/aten_native/math/log2-inl.h"
#include "thaw/aten_native/prototypes/binary.h"
#include "thaw/aten_native/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

constexpr Tuning kTuning{.units = 2, .grain_bytes = 32 << 10};

struct Loop {
  template <class T, class... Arguments>
  static void Map(const Arguments&... arguments) {
    HWY_NAMESPACE::Map<T, kTuning>(arguments...);
  }

  template <class Word>
  static bool HasZero(std::string_view /*op*/, const TensorBase& tensor) {
    const TensorBase packed = tensor.contiguous();
    const auto* words = static_cast<const Word*>(packed.data_ptr());
    Word found = 0;  // With no early exit, the loop is vectorised.
    std::for_each_n(words, packed.numel(), [&](Word word) { found |= word == 0; });
    return found != 0;
  }
};

using Ops = math::BinaryOps<Loop>;

template <class Formula>
void ApplyFloating(Promoted out, Promoted self, TensorOrScalar other) {
  MapFloating<kTuning>(math::WithOperand<Formula, double>({}, other), out, self,
                       other.tensor_or(self));
}

// log2((1 + z) / (1 - z)) = z P(z^2), to a relative 2^-34 for the z of a
// significand.
struct Log2Series {
  static constexpr double kLead = 2 / std::numbers::ln2;
  static constexpr double kTerms[] = {kLead,     kLead / 3, kLead / 5,
                                      kLead / 7, kLead / 9, kLead / 11};
};

// e^r, to a relative 2^-27 for |r| <= ln 2 / 2.
struct ExpSeries {
  static constexpr double kTerms[] = {1,        1,         1.0 / 2,   1.0 / 6,
                                      1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040};
};

// Doubles are the C library's. Floats are 2^(y log2 |x|), computed in double,
// where nothing overflows or is subnormal before the last rounding. That is 0.5
// ULP, and each series adds under 0.1. So a power that a float can hold is
// exact.
struct FloatingPower {
  template <class V>
  HWY_INLINE V operator()(V x, V y) const {
    if constexpr (std::is_same_v<typename V::Element, double>) {
      const auto pow = [](double a, double b) { return std::pow(a, b); };
      return math::Lanewise<decltype(pow)>{pow}(x, y);
    } else {
      const V power = Narrow<V>(OfPositive(Widen(Abs(x)), Widen(y)));
      if (All((x > 0) & (x < kInfinity) & (Abs(y) < kInfinity))) [[likely]] {
        return power;
      }
      return WithSpecialCases(x, y, power);
    }
  }

 private:
  static constexpr float kInfinity = math::Format<float>::kInfinity;

  template <class U, int N>
  static HWY_INLINE auto Widen(math::Lanes<U, N> x) {
    const hn::ScalableTag<double> d;
    math::Lanes<hn::Vec<decltype(d)>, 2 * N> wide;
    for (int i = 0; i < N; ++i) {
      wide.units[2 * i] = hn::PromoteLowerTo(d, x.units[i]);
      wide.units[2 * i + 1] = hn::PromoteUpperTo(d, x.units[i]);
    }
    return wide;
  }

  template <class V, class U, int N>
  static HWY_INLINE V Narrow(math::Lanes<U, N> wide) {
    const hn::ScalableTag<float> d;
    const hn::Half<decltype(d)> half;
    V x;
    for (int i = 0; i < N; i += 2) {
      x.units[i / 2] =
          hn::Combine(d, hn::DemoteTo(half, wide.units[i + 1]), hn::DemoteTo(half, wide.units[i]));
    }
    return x;
  }

  template <class W>
  static HWY_INLINE W OfPositive(W x, W y) {
    using F = math::Format<double>;
    // Adding this rounds to an integer, whose biased value is in the low bits.
    constexpr double kRounder = 1.5 * F::kIntegerBase + F::kBias;
    constexpr double kBeyondFloat = 200;

    const auto [e, m] = Decompose(x);
    const W z = (m - 1) / (m + 1);
    const W log = MulAdd(z, math::Horner<Log2Series>(z * z), e);
    const W t = Max(Min(y * log, kBeyondFloat), -kBeyondFloat);
    const W rounded = t + kRounder;
    const W scale = BitCast<double>(ShiftLeft<F::kFractionBits>(BitCast<uint64_t>(rounded)));
    return math::Horner<ExpSeries>((t - (rounded - kRounder)) * std::numbers::ln2) * scale;
  }

  // `power` is |x|^y wherever x is finite and not 0, and y is not NaN, but for
  // 1^inf.
  template <class V>
  static HWY_INLINE V WithSpecialCases(V x, V y, V power) {
    constexpr float kNan = math::Format<float>::kNan;
    const V size = Abs(x);
    const V limit = Select(y > 0, size, Reciprocal(size));
    const auto regular = (size > 0) & (size < kInfinity);
    const V magnitude = Select(Equal(size, 1), 1, Select(regular, power, limit));
    const auto whole = Equal(Trunc(y), y);
    const V half = y * 0.5F;
    const V of_whole = Select(Equal(Trunc(half), half), magnitude, math::CopySign(magnitude, x));
    const V of_fraction = Select(regular & (x < 0), kNan, Select(Equal(y, y), magnitude, y));
    return Select(Equal(y, 0) | Equal(x, 1), 1, Select(whole, of_whole, of_fraction));
  }
};

// Long division, with a significand's worth of the quotient at each step.
// Rounding can make such a digit too large by one. Either way the remainder is
// a small multiple of the divisor's last bit, so an FMA gives it exactly.
struct FloatingRemainder {
  template <class V>
  HWY_INLINE V operator()(V a, V b) const {
    using T = typename V::Element;
    using F = math::Format<T>;
    if constexpr (math::kHasFma) {
      const auto valid = (Abs(a) < F::kInfinity) & (Abs(b) > 0);
      const V divisor = Select(valid, Abs(b), 1);
      V rest = Select(valid, Abs(a), 0);
      while (true) {
        V multiple = divisor;
        V digit = rest / multiple;
        if (All(digit < F::kIntegerBase)) [[likely]] {
          return Select(valid, math::CopySign(Subtract(rest, digit, multiple), a), F::kNan);
        }
        // It takes more than one round only if the quotient overflows.
        do {
          const V binade = Min(digit, F::kMax) & F::kInfinity;
          multiple = multiple * Max(binade * (2 / F::kIntegerBase), 1);
          digit = rest / multiple;
        } while (!All(digit < F::kIntegerBase));
        rest = Subtract(rest, digit, multiple);
      }
    } else {
      const auto fmod = [](T x, T y) { return std::fmod(x, y); };
      return math::Lanewise<decltype(fmod)>{fmod}(a, b);
    }
  }

 private:
  template <class V>
  static HWY_INLINE V Subtract(V rest, V digit, V multiple) {
    const V difference = MulAdd(-Trunc(digit), multiple, rest);
    // The first test is for an infinite divisor.
    return Select(rest < multiple, rest, Select(difference < 0, difference + multiple, difference));
  }
};

void Pow(Promoted out, Promoted self, TensorOrScalar exponent) {
  if (!is_floating_point(out.dtype())) return Ops::RaiseIntegers(out, self, exponent);
  if (exponent.is_scalar() && math::CommonPower::Has(exponent.scalar())) {
    return MapFloating<Tuning{}>(math::CommonPower{exponent.scalar().to<float>()}, out, self);
  }
  ApplyFloating<FloatingPower>(out, self, exponent);
}

void Fmod(Promoted out, Promoted self, TensorOrScalar other) {
  if (is_floating_point(out.dtype())) return ApplyFloating<FloatingRemainder>(out, self, other);
  Ops::DivideIntegers("fmod", out, self, other, DivisionResult::kRemainder);
}

void DivideAndRound(Promoted out, Promoted self, TensorOrScalar other, bool floors) {
  if (is_floating_point(out.dtype()))
    return math::RoundingOps<Loop>::DivideFloats(out, self, other, floors);
  Ops::DivideIntegers("div", out, self, other,
                      floors ? DivisionResult::kFloor : DivisionResult::kTruncated);
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void pow(Promoted out, Promoted self, TensorOrScalar exponent) {
  THAW_FOR_CURRENT_ISA(Pow)(out, self, exponent);
}

// For an integer zero divisor these three throw, and leave `out` as it was.
void fmod(Promoted out, Promoted self, TensorOrScalar other) {
  THAW_FOR_CURRENT_ISA(Fmod)(out, self, other);
}

void div(Promoted out, Promoted self, TensorOrScalar other, const char* rounding_mode) {
  if (rounding_mode == nullptr) return div(out, self, other);
  THAW_FOR_CURRENT_ISA(DivideAndRound)(out, self, other,
                                       std::string_view(rounding_mode) == "floor");
}

void trunc_divide(Promoted out, Promoted self, TensorOrScalar other) {
  THAW_FOR_CURRENT_ISA(Ops::DivideIntegers)("trunc_divide", out, self, other,
                                            DivisionResult::kTruncated);
}

}  // namespace thaw::native::cpu
#endif
