// Whether a computed value is close enough to the true one. docs/contracts.md gives the rules.

#ifndef THAW_DISPATCH_COMPARE_CONTRACT_H_
#define THAW_DISPATCH_COMPARE_CONTRACT_H_

#include <cmath>
#include <cstdint>
#include <optional>

#include "thaw/core/dtype_info.h"

namespace thaw::contract {

using internal::DtypeInfo;
using internal::kInfinity;
using internal::kNaN;
using internal::Number;

// A closed range that holds a number. -0 is below +0, so [-0, +0] is a zero of either sign.
struct Bounds {
  static constexpr Bounds Exactly(Number value) { return {value, value}; }
  // Any number, or NaN.
  static constexpr Bounds Unknown() { return {-kInfinity, kInfinity}; }

  bool is_nan() const { return std::isnan(low); }
  bool is_unknown() const { return low == -kInfinity && high == kInfinity; }
  Number middle() const { return low == high ? high : low / 2 + high / 2; }

  Number low;
  Number high;
};

// A contract, with its expressions evaluated for one element.
struct Criterion {
  enum class Kind : uint8_t {
    kExact,      // The true value, rounded to nearest.
    kUlp,        // |got - true| <= ulps * ulp(scale or true).
    kTolerance,  // |got - true| <= atol + rtol * |true|.
  };

  Kind kind = Kind::kExact;
  Bounds ulps = {};
  std::optional<Bounds> scale = std::nullopt;
  Number rtol = 0;
  Number atol = 0;
};

enum class Standing : uint8_t { kMeets, kBreaks, kUndecided };

struct Judgement {
  Standing standing;  // kUndecided asks for tighter bounds.
  Bounds error;       // In ULP. Infinite for a wrong NaN, infinity or sign of zero.
};

Judgement Judge(Number got, const Bounds& truth, const Criterion& rule, const DtypeInfo& format);

// The last step of that: `distance` is finite, and an ULP or an rtol is of `size`. Under kExact it
// gives the error, and leaves the standing undecided.
Judgement JudgeDistance(const Bounds& distance, const Bounds& size, const Criterion& rule,
                        const DtypeInfo& format);

// Bounds on the absolute value.
Bounds Magnitude(const Bounds& x);

// How far apart two results are, in ULP of the smaller. It is 0 for two NaNs or two zeros, and
// infinite if only one is finite.
Number UlpDistance(Number a, Number b, const DtypeInfo& format);

}  // namespace thaw::contract

#endif  // THAW_DISPATCH_COMPARE_CONTRACT_H_
