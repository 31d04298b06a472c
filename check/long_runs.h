#ifndef THAW_CHECK_LONG_RUNS_H_
#define THAW_CHECK_LONG_RUNS_H_

#include <cstdint>

#include "thaw/check/cases/sampler.h"
#include "thaw/check/judge/examiner.h"

namespace thaw::check {

// Calls an op that has a state thousands of times on each of a few small samples, whose indices
// start at `index`. Returns the next index that is free.
int64_t ExamineLongRuns(const Sampler& sampler, const spec::Row& row, Examiner& examiner,
                        int64_t index);

}  // namespace thaw::check

#endif  // THAW_CHECK_LONG_RUNS_H_
