// Trials for a binding whose `layout` has an order or a negative step. Any other layout would reach
// its kernel only as a dense copy, and hide what it does with a leading dimension or a step.

#ifndef THAW_CHECK_CASES_ARRANGED_H_
#define THAW_CHECK_CASES_ARRANGED_H_

#include <vector>

#include "thaw/check/cases/trial.h"

namespace thaw::check {

// Adds trials whose tensors lie as each side of the row takes them. They are yet to be laid.
void AddArrangedTrials(const Sample& sample, const spec::Row& row, Isa best,
                       std::vector<Trial>& trials);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_ARRANGED_H_
