// Arithmetic on a midpoint and a radius. It is several times quicker than intervals, because it
// gives up wherever they would have to think. What is constexpr runs on a GPU too.

#ifndef THAW_CHECK_ORACLE_BALL_H_
#define THAW_CHECK_ORACLE_BALL_H_

#include <cmath>
#include <cstdint>
#include <limits>

#include "thaw/check/oracle/library.h"
#include "thaw/dispatch/compare/contract.h"

namespace thaw::check {

// The values at successive places.
template <typename Value>
struct Column {
  const Value& operator[](int64_t i) const { return data[i & mask]; }

  const Value* data = nullptr;
  int64_t mask = 0;  // 0 if there is one value for all, and otherwise -1.
};

// With radius 0 it is exact, and may be NaN, an infinity or a signed zero. An infinite `mid` with
// radius 1 is a finite number too large for T. With an infinite radius nothing is known.
template <typename T>
struct Ball {
  using Limits = std::numeric_limits<T>;
  static constexpr T kEpsilon = Limits::epsilon();
  // Covers any underflow, and is far above the subnormals, which are slow.
  static constexpr T kTiny = Limits::min() * T{0x1p100};
  static constexpr T kLastWhole = 2 / kEpsilon;  // T holds every whole number up to this.

  static constexpr Ball Unknown() { return {0, Limits::infinity()}; }
  static constexpr Ball Truth(bool truth) { return {truth ? T{1} : T{0}, 0}; }

  static Ball Of(const contract::Bounds& x) {
    const auto mid = static_cast<T>(x.middle());
    if (x.is_nan() || (x.low == x.high && mid == x.low)) return {mid, 0};
    return Rounded(mid, static_cast<T>(x.high - x.low));
  }

  // For a `mid` that was rounded, from operands that put it `radius` off.
  static constexpr Ball Rounded(T mid, T radius) {
    const T total = (radius + std::fabs(mid) * kEpsilon) * (1 + 8 * kEpsilon) + kTiny;
    return total < Limits::infinity() ? Ball{mid, total} : Unknown();
  }

  constexpr bool exact() const { return radius == 0; }
  constexpr bool known() const { return radius < Limits::infinity(); }
  constexpr bool finite() const { return known() && std::isfinite(mid); }
  constexpr bool overflowed() const { return std::isinf(mid) && !exact(); }
  constexpr bool is_nan() const { return exact() && std::isnan(mid); }
  // Whether it is known to be on one side of zero.
  constexpr bool has_sign() const { return exact() || std::fabs(mid) > radius; }
  constexpr T low() const { return exact() ? mid : mid - Rounded(mid, radius).radius; }
  constexpr T high() const { return exact() ? mid : mid + Rounded(mid, radius).radius; }

  contract::Bounds bounds() const {
    return exact() || finite() ? contract::Bounds{low(), high()} : contract::Bounds::Unknown();
  }

  constexpr Ball operator-() const { return {-mid, radius}; }

  friend constexpr Ball operator+(Ball a, Ball b) {
    const T sum = a.mid + b.mid;
    if (!a.finite() || !b.finite()) {
      return a.StaysOverflowedWith(b) || b.StaysOverflowedWith(a) ? Ball{sum, 1}
                                                                  : Singular(a, b, sum, true);
    }
    if (a.exact() && b.exact() && SumError(a.mid, b.mid, sum) == 0) return {sum, 0};
    return Rounded(sum, a.radius + b.radius);
  }

  friend constexpr Ball operator*(Ball a, Ball b) {
    const T product = a.mid * b.mid;
    if (!a.IsRegular() || !b.IsRegular()) return Singular(a, b, product, false);
    return Rounded(product, std::fabs(a.mid) * b.radius + (std::fabs(b.mid) + b.radius) * a.radius);
  }

  friend constexpr Ball operator/(Ball a, Ball b) {
    const T quotient = a.mid / b.mid;
    if (a.IsRegular() && b.overflowed()) {
      return Rounded(quotient, (std::fabs(a.mid) + a.radius) * Limits::min());  // Above 1 / max.
    }
    if (!a.IsRegular() || !b.IsRegular()) return Singular(a, b, quotient, false);
    if (!(std::fabs(b.mid) > 2 * b.radius)) return Unknown();
    return Rounded(quotient,
                   (a.radius + std::fabs(quotient) * b.radius) / (std::fabs(b.mid) - b.radius));
  }

  T mid;
  T radius;

 private:
  constexpr bool IsRegular() const { return finite() && (mid != 0 || !exact()); }

  constexpr bool StaysOverflowedWith(Ball addend) const {
    return overflowed() && addend.finite() && addend.has_sign() &&
           std::signbit(addend.mid) == std::signbit(mid);
  }

  // An exact NaN, infinity or zero decides the result, given at most the other operand's sign.
  static constexpr Ball Singular(Ball a, Ball b, T result, bool any_sign) {
    if (a.is_nan() || b.is_nan()) return {Limits::quiet_NaN(), 0};
    const auto usable = [&](Ball x) {
      return x.exact() || (x.finite() && (any_sign || x.has_sign()));
    };
    return usable(a) && usable(b) ? Ball{result, 0} : Unknown();
  }
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_BALL_H_
