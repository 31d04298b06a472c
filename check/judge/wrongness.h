// How a value is wrong, in the terms of its contract.

#ifndef THAW_CHECK_JUDGE_WRONGNESS_H_
#define THAW_CHECK_JUDGE_WRONGNESS_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "thaw/core/point.h"
#include "thaw/dispatch/compare/contract.h"

namespace thaw::check {

// A row looks for a case of each, so that one does not hide another.
enum class Manner : uint8_t {
  kOff,   // A number for another number.
  kNan,   // NaN for a value, or a number for NaN.
  kEdge,  // A wrong or missing infinity, or a zero of the wrong sign.
};
inline constexpr size_t kManners = 3;

// The oddest input of an elementwise result. A finding names those at which it was seen.
enum class InputClass : uint8_t { kOrdinary, kNegative, kSubnormal, kZero, kInfinite, kNan };
inline constexpr size_t kInputClasses = 6;

struct Mistake {
  Manner manner() const;

  // The share of an rtol and atol that it uses.
  double Share(const contract::Criterion& rule) const;
  // "3.5 ULP", or "0.002, which is 2 times the tolerance". The error must be finite.
  std::string Distance(const contract::Criterion& rule) const;
  // "is 3.5 ULP off", or "gives NaN for a number".
  std::string Describe(const contract::Criterion& rule) const;

  internal::Point got;
  internal::Point truth;
  double error;  // In ULP.
};

// The best guess at the error. It is infinite only if no bound could allow it.
double ErrorOf(const contract::Judgement& judgement);

// "the contract allows 4".
std::string DescribeRule(const contract::Criterion& rule, bool is_derived = false);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_WRONGNESS_H_
