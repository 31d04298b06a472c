// The fills in which an element depends on its place in a row, or on the elements before it.

#ifndef THAW_CHECK_CASES_PATTERNS_H_
#define THAW_CHECK_CASES_PATTERNS_H_

#include <cstdint>

#include "thaw/check/cases/values.h"

namespace thaw::check {

// Where kMasked hides elements. Its variant counts through these, and then through them again with
// the other value of a tensor that has just two.
enum class Mask : uint8_t { kStart, kEnd, kWholeRows, kRuns, kAllButOne };
inline constexpr int kMasks = 5;

inline bool IsPattern(Fill fill) { return fill >= Fill::kMasked; }

// Fills a contiguous tensor of the values' dtype. values.h says what `variant` means to each fill.
void WritePattern(Fill fill, int64_t variant, const Values& values, const TensorBase& tensor,
                  Random& random);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_PATTERNS_H_
