// Values like those of real programs, for an op that says under `typical` what those are.

#ifndef THAW_CHECK_CASES_TYPICAL_H_
#define THAW_CHECK_CASES_TYPICAL_H_

#include <cstdint>

#include "thaw/check/cases/values.h"

namespace thaw::check {

// How a tensor departs from its typical values.
struct Likeness {
  enum class Way : uint8_t {
    kUsual,
    kPositive,  // One sign, if both are typical.
    kNegative,
    kBand,    // One binade of one sign: the positive one, or in an odd variant the negative.
    kOffset,  // A mean that is 4^variant times the spread.
    kTies,
    kRound,  // Whole numbers and halves.
    kConstant,
    kSpread,    // Each element has a scale of its own.
    kDominant,  // One is far above the others.
    kZeros,     // Here and there, or in an odd variant throughout.
    kSpecial,   // One NaN, one infinity or one negative infinity, by the variant.
    kMasked,    // A run of negative infinities: at each row's start, at its end, or all of one.
  };

  static constexpr int kMostExponent = 12;

  Way way = Way::kUsual;
  int exponent = 0;  // The values are scaled by this power of two.
  int variant = 0;
};

// Fills a contiguous tensor of floats, within the domain of `values`.
void WriteTypical(const Likeness& likeness, spec::Range typical, const Values& values,
                  const TensorBase& tensor, Random& random);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_TYPICAL_H_
