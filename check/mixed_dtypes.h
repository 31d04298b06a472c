#ifndef THAW_CHECK_MIXED_DTYPES_H_
#define THAW_CHECK_MIXED_DTYPES_H_

#include <cstdint>

#include "thaw/check/cases/sampler.h"
#include "thaw/check/judge/examiner.h"

namespace thaw::check {

// If a side `converts`, passes each operand in each dtype that promotes to the row's. The samples
// are numbered from `index` on, and it returns the next number.
int64_t ExamineMixedDtypes(const Sampler& sampler, const spec::Row& row, Examiner& examiner,
                           int64_t index);

}  // namespace thaw::check

#endif  // THAW_CHECK_MIXED_DTYPES_H_
