// The operations on balls that a GPU can do too.

#ifndef THAW_CHECK_ORACLE_BALL_FUNCTIONS_H_
#define THAW_CHECK_ORACLE_BALL_FUNCTIONS_H_

#include <algorithm>
#include <cmath>

#include "thaw/check/oracle/ball.h"

namespace thaw::check {

// A function of a C library, over balls. `Function` takes two numbers, as a LibraryFunction does.
template <typename T, typename Function>
class BallFunction {
 public:
  using B = Ball<T>;
  using enum Primitive;

  constexpr BallFunction(Primitive operation, Function function)
      : operation_(operation),
        function_(function),
        often_exact_((operation >= kFloor && operation <= kRint) || operation >= kHypot ||
                     operation == kExp2),
        needs_positive_(operation == kSqrt || (operation >= kLog && operation <= kLog10)),
        is_trusted_(operation != kTgamma && operation != kLgamma) {}

  constexpr B operator()(B a, B b) const {
    if (a.exact() && b.exact()) return At(a.mid, b.mid);
    if (!a.finite()) return B::Unknown();
    if (operation_ == kSin || operation_ == kCos) return At(a.mid, 0) + B{0, a.radius};
    if (operation_ == kSinPi || operation_ == kCosPi) return At(a.mid, 0) + B{0, 4 * a.radius};
    const bool monotone =
        (operation_ < kPow && operation_ != kTan && operation_ != kCosh && is_trusted_) ||
        (operation_ == kPow && b.exact() && a.has_sign());
    if (!monotone) return B::Unknown();
    const B first = At(a.low(), b.mid);
    const B last = At(a.high(), b.mid);
    if (first.is_nan() && last.is_nan() && a.has_sign()) return first;
    if (first.mid == last.mid && first.exact() && last.exact() && a.has_sign()) return first;
    if (first.mid == last.mid && first.overflowed()) return first;
    if (!first.finite() || !last.finite()) return B::Unknown();
    return B::Rounded(first.mid / 2 + last.mid / 2,
                      std::fabs(last.mid - first.mid) / 2 + std::max(first.radius, last.radius));
  }

  // As the above at each place. The calls have a loop to themselves, in which they overlap.
  void Map(Column<B> a, Column<B> b, int64_t count, B* to) const {
    bool are_exact = is_trusted_;
    for (int64_t i = 0; i < count; ++i) are_exact &= a[i].exact() & b[i].exact();
    if (!are_exact) {
      for (int64_t i = 0; i < count; ++i) to[i] = (*this)(a[i], b[i]);
      return;
    }
    const BallFunction own = *this;  // No call can change a copy.
    for (int64_t i = 0; i < count; ++i) to[i].mid = own.Call(a[i].mid, b[i].mid);
    for (int64_t i = 0; i < count; ++i) to[i].radius = own.Radius(a[i].mid, b[i].mid, to[i].mid);
  }

 private:
  // The library is slow to refuse a negative number.
  constexpr T Call(T a, T b) const {
    return needs_positive_ && a < 0 ? B::Limits::quiet_NaN() : function_(a, b);
  }

  constexpr T Radius(T a, T b, T y) const {
    if (often_exact_ || !IsNormal(y) || std::fabs(y) == 1) [[unlikely]] {
      if (std::isnan(y) || IsExact(operation_, a, b, y)) return 0;
      if (std::isinf(y)) return 1;
    }
    return std::fabs(y) * (kLibraryError * B::kEpsilon) + B::kTiny;
  }

  constexpr B At(T a, T b) const {
    if (!is_trusted_) return B::Unknown();
    const T y = Call(a, b);
    return {y, Radius(a, b, y)};
  }

  Primitive operation_;
  Function function_;
  bool often_exact_;
  bool needs_positive_;
  bool is_trusted_;
};

template <Primitive kOperation, typename T>
constexpr Ball<T> Compare(Ball<T> a, Ball<T> b) {
  using B = Ball<T>;
  if (a.exact() && b.exact()) [[likely]] {
    return B::Truth(kOperation == Primitive::kLess          ? a.mid < b.mid
                    : kOperation == Primitive::kLessOrEqual ? a.mid <= b.mid
                                                            : a.mid == b.mid);
  }
  if (a.is_nan() || b.is_nan()) return B::Truth(false);
  const B gap = b + -a;
  if (!gap.known() || !gap.has_sign()) return B::Unknown();
  return B::Truth(kOperation != Primitive::kEqual && gap.mid > 0);
}

template <typename T>
constexpr Ball<T> Max(Ball<T> a, Ball<T> b) {
  if (a.is_nan() || b.is_nan()) return a.is_nan() ? a : b;
  const Ball<T> less = Compare<Primitive::kLess>(a, b);
  if (less.known()) return less.mid != 0 ? b : a;
  if (!a.finite() || !b.finite()) return Ball<T>::Unknown();
  return {std::max(a.mid, b.mid), std::max(a.radius, b.radius)};
}

template <typename T>
constexpr Ball<T> RoundedToFloat(Ball<T> x) {
  if (!x.has_sign() || (!x.exact() && !x.finite())) return Ball<T>::Unknown();
  const auto narrow = static_cast<float>(x.low());
  return x.exact() || narrow == static_cast<float>(x.high()) ? Ball<T>{narrow, 0}
                                                             : Ball<T>::Unknown();
}

// The operations that need neither a library nor a dtype.
constexpr bool IsPlain(Primitive operation) {
  return operation >= Primitive::kAdd && operation <= Primitive::kMax;
}

// Calls visit(f), with f such an operation as a function of two balls.
template <typename T, typename Visit>
[[gnu::always_inline]] constexpr void VisitPlain(Primitive operation, const Visit& visit) {
  using B = Ball<T>;
  using enum Primitive;
  switch (operation) {
    case kAdd:
      return visit([](B x, B y) { return x + y; });
    case kMultiply:
      return visit([](B x, B y) { return x * y; });
    case kDivide:
      return visit([](B x, B y) { return x / y; });
    case kNegate:
      return visit([](B x, B) { return -x; });
    case kAbs:
      return visit([](B x, B) { return B{std::fabs(x.mid), x.radius}; });
    case kIsNan:
      return visit([](B x, B) { return x.known() ? B::Truth(x.is_nan()) : x; });
    case kSignbit:
      return visit(
          [](B x, B) { return x.has_sign() ? B::Truth(std::signbit(x.mid)) : B::Unknown(); });
    case kLess:
      return visit([](B x, B y) { return Compare<kLess>(x, y); });
    case kLessOrEqual:
      return visit([](B x, B y) { return Compare<kLessOrEqual>(x, y); });
    case kEqual:
      return visit([](B x, B y) { return Compare<kEqual>(x, y); });
    case kMin:
      return visit([](B x, B y) { return -Max(-x, -y); });
    default:
      return visit([](B x, B y) { return Max(x, y); });
  }
}

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_BALL_FUNCTIONS_H_
