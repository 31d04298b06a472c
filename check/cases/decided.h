// Sizes that a kernel decides. A sample is bound and run with the capacity of each, and judged with
// the sizes that a side gave.

#ifndef THAW_CHECK_CASES_DECIDED_H_
#define THAW_CHECK_CASES_DECIDED_H_

#include <vector>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// Fills in Output::decided and Output::ignored, and gives each such symbol its capacity.
void MarkOutputs(Sample& sample);

// The sizes of Op::decided that a call's outputs show.
Dims DecidedBy(const Sample& sample, const std::vector<TensorBase>& outputs);

// Those that a sample has.
Dims DecidedSizesOf(const Sample& sample);

// The sample with those sizes in its symbols, and in its outputs' sizes and axes.
Sample WithDecided(Sample sample, IntArrayRef sizes);

// The sample as it is run.
Sample AtCapacity(Sample sample);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_DECIDED_H_
