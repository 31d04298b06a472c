// clamp, and div with a rounding mode, on a backend whose Loop is as binary-inl.h has it.

#if defined(THAW_ATEN_NATIVE_ROUNDING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_ROUNDING_INL_H_
#undef THAW_ATEN_NATIVE_ROUNDING_INL_H_
#else
#define THAW_ATEN_NATIVE_ROUNDING_INL_H_
#endif

#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

#include "thaw/aten_native/binary-inl.h"

THAW_MATH_BEGIN

// A bound of clamp: a tensor, a number, or neither.
struct Bound {
  Bound(Promoted given) : tensor(given.defined() ? std::optional(given) : std::nullopt) {}
  Bound(const std::optional<Scalar>& given) : number(given) {}

  std::optional<Promoted> tensor;
  std::optional<Scalar> number;
};

// As in WithOperand, a constant bound ignores its input.
template <class T>
class Clamp {
 public:
  Clamp(Dtype dtype, const Bound& low, const Bound& high)
      : low_is_constant_(!low.tensor), high_is_constant_(!high.tensor) {
    if constexpr (std::is_integral_v<T>) {
      flip_ = IsUnsigned(dtype) ? 0 : kTopBit<T>;
      low_ = flip_;
      high_ = ~flip_;
    } else {
      low_ = -Format<T>::kInfinity;
      high_ = Format<T>::kInfinity;
    }
    if (low.number) low_ = AsComputed<T>(*low.number);
    if (high.number) high_ = AsComputed<T>(*high.number);
  }

  template <class V>
  THAW_MATH_INLINE V operator()(V x, V low, V high) const {
    constexpr Word kReversal = std::is_integral_v<T> ? kAllBits<Word> : kTopBit<Word>;
    x = FlippedMinimum(x, low_is_constant_ ? V(low_) : low, static_cast<Word>(flip_ ^ kReversal));
    return FlippedMinimum(x, high_is_constant_ ? V(high_) : high, flip_);
  }

 private:
  using Word = std::conditional_t<std::is_integral_v<T>, T, typename Format<T>::Word>;

  bool low_is_constant_;
  bool high_is_constant_;
  T low_;
  T high_;
  Word flip_ = 0;
};

// The same for floats between two numbers, with one comparison for each. A bound of zero is tested
// by its neighbour where it must replace the other zero.
template <class T>
struct ClampBetween {
  ClampBetween(T low, T high) : low(low), high(high), least(low), greatest(high) {
    if (low == 0 && !std::signbit(low)) least = std::numeric_limits<T>::denorm_min();
    if (high == 0 && std::signbit(high)) greatest = -std::numeric_limits<T>::denorm_min();
  }

  template <class V>
  THAW_MATH_INLINE V operator()(V x) const {
    x = Select(x < V(least), V(low), x);
    return Select(V(greatest) < x, V(high), x);
  }

  T low;
  T high;
  T least;
  T greatest;
};

// For floats. `dropped_bits` of a float's fraction are those that the dtype lacks.
struct RoundedQuotient {
  template <class V>
  THAW_MATH_INLINE V operator()(V a, V b) const {
    return floors ? Floored(a, b) : Trunc(AsStored(a / b));
  }

  template <class V>
  THAW_MATH_INLINE V AsStored(V x) const {
    using T = typename V::Element;
    using Word = typename Format<T>::Word;
    if (dropped_bits == 0) return x;
    const Word last = Word{1} << dropped_bits;
    const auto bits = BitCast<Word>(x);
    const V rounded = BitCast<T>((bits + (last / 2 - 1) + Min(bits & last, 1)) & ~(last - 1));
    return Select(Equal(x, x), rounded, x);
  }

  // The floor of the rounded quotient is too great only if rounding has made that an integer, and
  // then the remainder, which is exact, has the wrong sign.
  template <class V>
  static THAW_MATH_INLINE V Floored(V a, V b) {
    using T = typename V::Element;
    using F = Format<T>;
    const V quotient = a / b;
    const V whole = Floor(quotient);
    const V remainder = Select(Equal(whole, 0), a, Remainder(a, b, whole));
    const auto is_too_great = Equal(whole, quotient) & (remainder * CopySign(V(1), b) < 0);
    return Select(Equal(Abs(a), F::kInfinity) & (Abs(b) > 0), F::kNan,
                  Select(is_too_great, whole - 1, whole));
  }

  template <class V>
  static THAW_MATH_INLINE V Remainder(V a, V b, V whole) {
    using T = typename V::Element;
    if constexpr (kHasFma) {
      return MulAdd(-whole, b, a);
    } else {
      const auto exact = [](T x, T y) { return std::fma(-std::floor(x / y), y, x); };
      return Lanewise<decltype(exact)>{exact}(a, b);
    }
  }

  bool floors;
  int dropped_bits;
};

template <class Loop>
struct RoundingOps {
  static void Limit(Promoted out, Promoted self, const Bound& low, const Bound& high) {
    const auto run = [&]<class T>(T) {
      if constexpr (!std::is_integral_v<T>) {
        constexpr Computed<T> kInfinity = Format<Computed<T>>::kInfinity;
        const Computed<T> least = low.number ? AsComputed<Computed<T>>(*low.number) : -kInfinity;
        const Computed<T> greatest =
            high.number ? AsComputed<Computed<T>>(*high.number) : kInfinity;
        if (!low.tensor && !high.tensor && least <= greatest) {
          return Loop::template Map<T>(ClampBetween<Computed<T>>(least, greatest), out, self);
        }
      }
      Loop::template Map<T>(Clamp<Computed<T>>(out.dtype(), low, high), out, self,
                            low.tensor.value_or(self), high.tensor.value_or(self));
    };
    is_floating_point(out.dtype()) ? VisitFloating(out.dtype(), run)
                                   : VisitWord(out.element_size(), run);
  }

  static void DivideFloats(Promoted out, Promoted self, TensorOrScalar other, bool floors) {
    VisitFloating(out.dtype(), [&]<class T>(T) {
      const int dropped = std::is_same_v<T, Float16> ? 13 : std::is_same_v<T, BFloat16> ? 16 : 0;
      BinaryOps<Loop>::template Apply<T>(RoundedQuotient{floors, dropped}, out, self, other);
    });
  }
};

THAW_MATH_END

#endif  // HWY_TARGET_TOGGLE
