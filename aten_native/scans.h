// What cumsum and cumprod accumulate in, on both backends. Each has a State, with None() for that
// of no elements, Of(element), Merge(earlier, later), and Finish(state) for a double or an integer.

#ifndef THAW_ATEN_NATIVE_SCANS_H_
#define THAW_ATEN_NATIVE_SCANS_H_

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "thaw/aten_native/slices.h"

namespace thaw::native {

// Number is double, or uint64_t, which wraps.
template <class Number>
struct RunningSum {
  using State = Number;

  static constexpr State None() { return 0; }
  static constexpr State Of(Number x) { return x; }
  static constexpr State Merge(State a, State b) { return a + b; }
  static constexpr Number Finish(State state) { return state; }
};

template <class Number>
struct RunningProduct : RunningSum<Number> {
  static constexpr Number None() { return 1; }
  static constexpr Number Merge(Number a, Number b) { return a * b; }
};

// The exponent is kept apart, so that the order of the products cannot decide what overflows.
template <>
struct RunningProduct<double> {
  struct State {
    double fraction;
    int64_t exponent;
  };

  static constexpr State None() { return {1, 0}; }
  static constexpr State Of(double x) { return {x, 0}; }

  static constexpr State Merge(State a, State b) {
    const double product = a.fraction * b.fraction;
    const double magnitude = __builtin_fabs(product);
    if (magnitude > 0x1p-1000 && magnitude < 0x1p1000) [[likely]]
      return {product, a.exponent + b.exponent};
    return Rescaled(a, b);
  }

  static constexpr double Finish(State state) {
    constexpr int64_t kBeyondAnyRange = 2200;
    if (state.exponent == 0) [[likely]]
      return state.fraction;
    if (state.exponent < -kBeyondAnyRange) return state.fraction * 0x1p-1074 * 0x1p-1074;
    return ::ldexp(
        state.fraction,
        static_cast<int>(state.exponent < kBeyondAnyRange ? state.exponent : kBeyondAnyRange));
  }

 private:
  static constexpr State Rescaled(State a, State b) {
    const double product = a.fraction * b.fraction;
    // Zero times an infinity or a NaN is NaN.
    const bool is_special =
        a.fraction == 0 || b.fraction == 0 || 0 * a.fraction != 0 || 0 * b.fraction != 0;
    if (is_special) return {product, 0};
    int first = 0;
    int second = 0;
    return {::frexp(a.fraction, &first) * ::frexp(b.fraction, &second),
            a.exponent + b.exponent + first + second};
  }
};

// The elements of a scan: `self` converted to out's dtype, and then to the one that is scanned.
inline TensorBase Scanned(const TensorBase& out, const TensorBase& self, Dtype scanned) {
  // Integers wrap alike at every step and at the end.
  const bool skips = internal::IsIntegral(self.dtype()) &&
                     internal::CategoryOf(out.dtype()) == internal::Category::kInteger;
  return (skips ? self : self.to(out.dtype())).to(scanned).contiguous();
}

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_SCANS_H_
