#include <cmath>
#include <limits>

#include "thaw/check/oracle/library.h"
#include "thaw/check/oracle/real.h"
#include "thaw/check/oracle/special.h"

namespace thaw::check {
namespace {

using Limits = std::numeric_limits<Number>;
using enum Primitive;

// Error-free products hold between these magnitudes.
constexpr Number kSafeLow = 0x1p-8000L;
constexpr Number kSafeHigh = 0x1p8000L;

bool IsSafe(Number x) { return std::fabs(x) > kSafeLow && std::fabs(x) < kSafeHigh; }

// `x` is within `epsilons` of a nonzero finite number, or is what that underflowed or overflowed
// to.
Interval<Number> Around(Number x, Number epsilons) {
  if (std::signbit(x)) {
    const Interval<Number> mirrored = Around(-x, epsilons);
    return {-mirrored.high, -mirrored.low};
  }
  if (x < kSafeLow * kSafeLow) return {0, 2 * kSafeLow * kSafeLow};
  if (x > kSafeHigh * kSafeHigh) return {kSafeHigh * kSafeHigh / 2, internal::kInfinity};
  const Number margin = x * (epsilons * Limits::epsilon());
  return {x - margin, x + margin};
}

// `rounded` is the nearest Number to itself plus `error`.
Interval<Number> Towards(Number rounded, Number error) {
  if (error == 0) return {rounded, rounded};
  const Number step = std::fabs(rounded) * Limits::epsilon();
  return error > 0 ? Interval<Number>{rounded, rounded + step}
                   : Interval<Number>{rounded - step, rounded};
}

Interval<Number> Add(Number a, Number b) {
  const Number sum = a + b;
  if (std::isfinite(sum)) return Towards(sum, SumError(a, b, sum));
  return std::isfinite(a) && std::isfinite(b) ? Around(sum, 1) : Interval<Number>{sum, sum};
}

Interval<Number> Multiply(Number a, Number b) {
  const Number product = a * b;
  if (IsSafe(a) && IsSafe(b)) return Towards(product, ProductError(a, b, product));
  return IsSingular(a) || IsSingular(b) ? Interval<Number>{product, product} : Around(product, 1);
}

Interval<Number> Divide(Number a, Number b) {
  const Number quotient = a / b;
  if (IsSafe(quotient) && IsSafe(b)) {
    const Number back = quotient * b;
    const Number remainder = (a - back) - ProductError(quotient, b, back);
    return Towards(quotient, b < 0 ? -remainder : remainder);
  }
  return IsSingular(a) || IsSingular(b) ? Interval<Number>{quotient, quotient}
                                        : Around(quotient, 1);
}

}  // namespace

Interval<Number> Enclose(Primitive operation, Number a, Number b) {
  if (operation == kAdd) return Add(a, b);
  if (operation == kMultiply) return Multiply(a, b);
  if (operation == kDivide) return Divide(a, b);
  if (operation == kPow && b == 2) return Multiply(a, a);
  if (IsSpecial(operation)) return EncloseSpecial(operation, a, b);
  const Number result = FindFunction<Number>(operation)(a, b);
  if (IsExact(operation, a, b, result)) return {result, result};
  // Near its zeros, lgamma's error is not small beside its value.
  if (operation == kLgamma && std::fabs(result) < 1) {
    return {-internal::kInfinity, internal::kInfinity};
  }
  return Around(result, operation == kSqrt ? 1 : kLibraryError);
}

void CompensatedSum::Add(Number term) {
  const Number sum = sum_ + term;
  const Number error = SumError(sum_, term, sum);
  sum_ = sum;
  errors_ += error;
  error_magnitudes_ += std::fabs(error);
  ++terms_;
}

Interval<Number> CompensatedSum::Total() const {
  if (error_magnitudes_ == 0) return {sum_, sum_};
  if (!std::isfinite(sum_)) return {-internal::kInfinity, internal::kInfinity};
  // The usual bound on the plain sum of the errors, doubled.
  const Number slack = error_magnitudes_ * static_cast<Number>(terms_ + 1) * Limits::epsilon();
  return {check::Add(sum_, errors_ - slack).low, check::Add(sum_, errors_ + slack).high};
}

}  // namespace thaw::check
