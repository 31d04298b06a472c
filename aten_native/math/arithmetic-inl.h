// The exact formulas of two operands. Integers of either signedness come as unsigned words.

#if defined(THAW_ATEN_NATIVE_MATH_ARITHMETIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_MATH_ARITHMETIC_INL_H_
#undef THAW_ATEN_NATIVE_MATH_ARITHMETIC_INL_H_
#else
#define THAW_ATEN_NATIVE_MATH_ARITHMETIC_INL_H_
#endif

#include <cmath>
#include <limits>
#include <type_traits>

#include "thaw/aten_native/math/division.h"
#include "thaw/aten_native/math/lanes-inl.h"

THAW_MATH_BEGIN

template <class Word>
inline constexpr Word kAllBits = std::numeric_limits<Word>::max();
template <class Word>
inline constexpr Word kTopBit = kAllBits<Word> / 2 + 1;

// Lanewise makes a formula of a function of two numbers. The function is compiled once, and not for
// each lane of each loop.
#ifdef __CUDACC__

inline constexpr bool kHasFma = true;

template <class Function>
struct Lanewise {
  template <class T>
  static __device__ __noinline__ T Call(Function function, T a, T b) {
    return function(a, b);
  }

  template <class U, int N>
  THAW_MATH_INLINE Lanes<U, N> operator()(Lanes<U, N> a, Lanes<U, N> b) const {
    for (int i = 0; i < N; ++i) a.units[i] = Call(function, a.units[i], b.units[i]);
    return a;
  }

  Function function;
};

#else

inline constexpr bool kHasFma = HWY_NATIVE_FMA;

template <class Function>
struct Lanewise {
  template <class T>
  static HWY_NOINLINE void Call(Function function, T* a, const T* b, size_t count) {
    for (size_t i = 0; i < count; ++i) a[i] = function(a[i], b[i]);
  }

  template <class U, int N>
  THAW_MATH_INLINE Lanes<U, N> operator()(Lanes<U, N> a, Lanes<U, N> b) const {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::DFromV<U> d;
    constexpr size_t kLanes = hn::MaxLanes(d);
    unit::Element<U> first[N * kLanes];
    unit::Element<U> second[N * kLanes];
    for (int i = 0; i < N; ++i) {
      hn::StoreU(a.units[i], d, first + i * kLanes);
      hn::StoreU(b.units[i], d, second + i * kLanes);
    }
    Call(function, first, second, N * kLanes);
    for (int i = 0; i < N; ++i) a.units[i] = hn::LoadU(d, first + i * kLanes);
    return a;
  }

  Function function;
};

#endif

// a + alpha b, with one rounding.
template <class V, class T>
THAW_MATH_INLINE V ScaledSum(V a, V b, T alpha) {
  if constexpr (std::is_integral_v<T>) {
    return a + b * alpha;
  } else {
    if constexpr (!kHasFma) {
      const auto fused = [alpha](T x, T y) { return std::fma(alpha, y, x); };
      if (std::abs(alpha) != 1) return Lanewise<decltype(fused)>{fused}(a, b);
    }
    return MulAdd(b, alpha, a);
  }
}

// The minimum, in the order that the operands have once the bits of `flip` are inverted. Floats
// follow IEEE 754: where neither is the smaller, the result has the bits of both, which keeps a NaN
// and makes -0 of two different zeros.
template <class V, class Word>
THAW_MATH_INLINE V FlippedMinimum(V a, V b, Word flip) {
  using T = typename V::Element;
  if constexpr (std::is_integral_v<T>) {
    return Min(a ^ flip, b ^ flip) ^ flip;
  } else {
    const V x = BitCast<T>(BitCast<Word>(a) ^ flip);
    const V y = BitCast<T>(BitCast<Word>(b) ^ flip);
    return BitCast<T>((BitCast<Word>(Select(y < x, 0, x)) | BitCast<Word>(Select(x < y, 0, y))) ^
                      flip);
  }
}

// C's a / b or a % b, or the floor of a / b, for Lanewise. Magnitudes are divided, so the least
// integer over -1 wraps and cannot trap. `b` is 0 only in the lanes past the end of a tensor.
struct IntegerDivision {
  using Result = DivisionResult;

  template <class Word>
  THAW_MATH_INLINE Word operator()(Word a, Word b) const {
    const Word sign_a = is_signed && a >= kTopBit<Word> ? kAllBits<Word> : 0;
    const Word sign_b = is_signed && b >= kTopBit<Word> ? kAllBits<Word> : 0;
    const Word dividend = (a ^ sign_a) - sign_a;
    const Word divisor = b == 0 ? 1 : (b ^ sign_b) - sign_b;
    const Word sign = result == Result::kRemainder ? sign_a : sign_a ^ sign_b;
    if (result == Result::kRemainder) return ((dividend % divisor) ^ sign) - sign;
    const Word quotient = dividend / divisor;
    const bool is_one_more =
        result == Result::kFloor && sign != 0 && static_cast<Word>(quotient * divisor) != dividend;
    return ((quotient + (is_one_more ? 1 : 0)) ^ sign) - sign;
  }

  bool is_signed;
  Result result;
};

THAW_MATH_END

#endif  // HWY_TARGET_TOGGLE
