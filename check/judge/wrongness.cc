#include "thaw/check/judge/wrongness.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "thaw/check/report/words.h"
#include "thaw/core/error.h"

namespace thaw::check {
namespace {

using contract::Criterion;
using internal::Concat;
using internal::Number;

constexpr int kMostDigits = 8;

// A float64 result for a true zero is more ULP off than a double can say.
double Capped(Number x) {
  return static_cast<double>(std::isinf(x) ? x : std::min(x, Number{DBL_MAX}));
}

bool IsOtherZero(Number a, Number b) {
  return a == 0 && b == 0 && std::signbit(a) != std::signbit(b);
}

}  // namespace

Manner Mistake::manner() const {
  if (got.is_infinite()) return Manner::kEdge;
  if (got.is_nan() || truth.is_nan()) return Manner::kNan;
  return std::isinf(error) ? Manner::kEdge : Manner::kOff;
}

double Mistake::Share(const Criterion& rule) const {
  if (!got.is_finite() || !truth.is_finite()) return INFINITY;
  return Capped((got - truth).modulus() / (rule.atol + rule.rtol * truth.modulus()));
}

std::string Mistake::Distance(const Criterion& rule) const {
  std::string absolute = FormatError(Capped((got - truth).modulus()));
  if (rule.kind != Criterion::Kind::kTolerance) {
    if (error == DBL_MAX) return absolute;
    // With the digits that tell it from the bound.
    const auto bound = static_cast<double>(rule.ulps.middle());
    int digits = 3;
    while (digits < kMostDigits && error > bound &&
           FormatError(error, digits) == FormatError(bound, digits))
      ++digits;
    return FormatError(error, digits) + (rule.scale ? " ULP of the scale" : " ULP");
  }
  if (std::isinf(Share(rule)) || Share(rule) <= 1) return absolute;
  return Concat({absolute, " (", FormatError(Share(rule)), " times the tolerance)"});
}

std::string Mistake::Describe(const Criterion& rule) const {
  if (got.is_infinite()) return "gives a wrong infinity";
  if (std::isfinite(error)) return Concat({"is ", Distance(rule), " off"});
  if (IsOtherZero(got.real, truth.real) || IsOtherZero(got.imag, truth.imag)) {
    return "gives a zero of the wrong sign";
  }
  if (got.is_nan()) return "gives NaN for a number";
  if (truth.is_nan()) return "gives a number for NaN";
  return truth.is_infinite() ? "gives a finite value for an infinite one"
                             : "gives a finite value for one that overflows";
}

double ErrorOf(const contract::Judgement& judgement) {
  const contract::Bounds& error = judgement.error;
  return Capped(std::isinf(error.high) ? error.low : error.middle());
}

std::string DescribeRule(const Criterion& rule, bool is_derived) {
  if (is_derived) return Concat({"`auto` allows ", FormatError(Capped(rule.atol)), " here"});
  if (rule.kind == Criterion::Kind::kExact) return "the contract is exact";
  if (rule.kind == Criterion::Kind::kTolerance) {
    return Concat({"the contract allows rtol ", rule.rtol, " and atol ", rule.atol});
  }
  // A bound that was typed is shown whole.
  const auto bound = static_cast<double>(rule.ulps.middle());
  return "the contract allows " +
         FormatError(bound, FormatError(bound, kMostDigits).size() > kMostDigits ? 3 : kMostDigits);
}

}  // namespace thaw::check
