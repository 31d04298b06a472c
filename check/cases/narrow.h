// Cutting a part out of a sample.

#ifndef THAW_CHECK_CASES_NARROW_H_
#define THAW_CHECK_CASES_NARROW_H_

#include <cstdint>
#include <map>
#include <string>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// The axes of a bound sample that can be narrowed, with their sizes. A fixed or computed dimension
// is not one of them: it follows from the others.
std::map<std::string, int64_t> FreeAxes(const Sample& sample);

// The part of `sample` in [start, start + length) of such an axis. It still has to be bound, which
// fails if the op's shapes allow no such part, and then ConformTensors makes its values valid.
// It can be narrowed again before that.
Sample Narrowed(const Sample& sample, const std::string& axis, int64_t start, int64_t length);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_NARROW_H_
