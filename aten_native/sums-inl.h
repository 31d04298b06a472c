// sum and mean as reducers, written once for Highway vectors and CUDA scalars. reducer.h says what
// a reducer is. Below, u is 2^-53, and S is the sum of the elements' magnitudes.

#if defined(THAW_ATEN_NATIVE_SUMS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_SUMS_INL_H_
#undef THAW_ATEN_NATIVE_SUMS_INL_H_
#else
#define THAW_ATEN_NATIVE_SUMS_INL_H_
#endif

#include <cstdint>
#include <type_traits>

#include "thaw/aten_native/fold-inl.h"
#include "thaw/aten_native/math/lanes-inl.h"
#include "thaw/aten_native/reducer.h"

THAW_MATH_BEGIN

// What the sums that are held in one number have in common. Sum says how two of them merge.
template <class Sum, class Number>
struct PlainSum {
  using Accumulator = Number;
  template <class V>
  using State = V;

  static constexpr int kLeaf = 256;
  static constexpr bool kLight = true;

  template <int kMost, class Elements>
  static THAW_MATH_INLINE auto Leaf(int count, const Elements& x) {
    return Fold<kMost, Sum>(decltype(x(0))(0), count, x);
  }
};

// For the integers. It wraps.
struct IntegerSum : PlainSum<IntegerSum, int64_t> {
  template <class V>
  static THAW_MATH_INLINE V Merge(V a, V b) {
    return WrappingAdd(a, b);
  }

  template <class V>
  static THAW_MATH_INLINE V Finish(V sum) {
    return sum;
  }

  static THAW_MATH_INLINE int64_t OfNone() { return 0; }
};

// For bools, read as bytes of which any but 0 is true.
struct TrueCount : IntegerSum {
  template <class Elements>
  struct Truths {
    THAW_MATH_INLINE auto operator()(int i) const {
      return BitCast<int64_t>(ShiftRight<8>(BitCast<uint64_t>(x(i)) + 255));
    }

    const Elements& x;
  };

  template <int kMost, class Elements>
  static THAW_MATH_INLINE auto Leaf(int count, const Elements& x) {
    return IntegerSum::Leaf<kMost>(count, Truths<Elements>{x});
  }
};

// For float32 and narrower, computed in float64, where nothing overflows or underflows. A sum of n
// elements is within n u S before it is rounded to the dtype.
struct NarrowSum : PlainSum<NarrowSum, double> {
  // AMD's processors widen in the units that add, which leaves those that multiply free.
  template <class V>
  static THAW_MATH_INLINE V Merge(V a, V b) {
    return MulAdd(a, 1, b);
  }

  template <class V>
  THAW_MATH_INLINE V Finish(V sum) const {
    return divisor == 1 ? sum : sum / divisor;
  }

  THAW_MATH_INLINE double OfNone() const { return 0 / divisor; }

  double divisor;
};

// For halves whose sum is wanted in float32, which then need no wider copy.
struct SumAsFloat : NarrowSum {
  using Result = float;
};

// For float64, which has nothing wider to compute in.
//
// Error. Groups of eight elements are added in pairs, which costs 3 u S. All else is added in two
// words, so the error does not grow with the count. To take every element in two words would be
// four times the work.
//
// Range. A leaf whose sum is not below 2^900 is added again, times 2^-128. So no merge overflows,
// and the result is finite whenever the true one is, give or take the error.
struct WideSum {
  using Accumulator = double;
  template <class V>
  struct State {
    V high;  // With `low`, the sum of the elements times `scale`.
    V low;
    V scale;
  };

  static constexpr int kLeaf = 256;
  static constexpr bool kLight = true;

  template <int kMost, class Elements>
  static THAW_MATH_INLINE auto Leaf(int count, const Elements& x) {
    using V = decltype(x(0));
    V scale = 1;
    for (bool is_second = false;; is_second = true) {
      const State<V> state = ScaledSum<kMost>(scale, count, x);
      const auto in_range = Abs(state.high) + Abs(state.low) < 0x1p900;
      if (is_second || All(in_range)) return state;
      scale = Select(in_range, 1, kSmallScale);
    }
  }

  template <class V>
  static THAW_MATH_INLINE State<V> Merge(State<V> a, State<V> b) {
    if (!All(Equal(a.scale, b.scale))) [[unlikely]] {
      Rescale(a, Min(a.scale, b.scale));
      Rescale(b, a.scale);
    }
    a.low = a.low + b.low;
    AddInTwoWords(a.high, a.low, b.high);
    return a;
  }

  // The division is in two words too, so that the mean of a constant is that constant.
  template <class V>
  THAW_MATH_INLINE V Finish(const State<V>& state) const {
    V result = state.high + state.low;
    if (divisor != 1) {
      const V quotient = state.high / divisor;
      result = quotient + (state.low - Residual(quotient, divisor, state.high)) / divisor;
    }
    // An infinity leaves NaN in the low word.
    return Select(Equal(result, result), result, state.high) *
           Select(state.scale < 1, 1 / kSmallScale, 1);
  }

  THAW_MATH_INLINE double OfNone() const { return 0 / divisor; }

  double divisor;

 private:
  static constexpr double kSmallScale = 0x1p-128;

  template <int kCount, class V, class Elements>
  static THAW_MATH_INLINE V InPairs(V scale, int first, const Elements& x) {
    if constexpr (kCount == 2) {
      return MulAdd(x(first), scale, x(first + 1) * scale);
    } else {
      const V first_half = InPairs<kCount / 2>(scale, first, x);
      return first_half + InPairs<kCount / 2>(scale, first + kCount / 2, x);
    }
  }

  template <int kMost, class V, class Elements>
  static THAW_MATH_INLINE State<V> ScaledSum(V scale, int count, const Elements& x) {
    State<V> state{0, 0, scale};
    const int grouped = count & -8;
    THAW_UNROLL_ON_GPU
    for (int group = 0; group < kMost; group += 8) {
      if (group >= grouped) break;
      AddInTwoWords(state.high, state.low, InPairs<8>(scale, group, x));
    }
    THAW_UNROLL_ON_GPU
    for (int i = THAW_ZERO_ON_GPU(grouped); i < kMost; ++i) {
      if (i >= count) break;
      if (i >= grouped) AddInTwoWords(state.high, state.low, x(i) * scale);
    }
    return state;
  }

  template <class V>
  static THAW_MATH_INLINE void Rescale(State<V>& state, V scale) {
    const V ratio = Select(scale < state.scale, kSmallScale, 1);
    state = {state.high * ratio, state.low * ratio, scale};
  }
};

// The reducer for the sum of floating-point elements of type T, over `divisor`.
template <class T>
auto SumOver(int64_t divisor) {
  if constexpr (std::is_same_v<T, double>) {
    return WideSum{static_cast<double>(divisor)};
  } else {
    return NarrowSum{{}, static_cast<double>(divisor)};
  }
}

THAW_MATH_END

#endif  // HWY_TARGET_TOGGLE
