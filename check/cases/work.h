// How much a sample asks of a kernel, counted from its shapes so that every run has the same plan.

#ifndef THAW_CHECK_CASES_WORK_H_
#define THAW_CHECK_CASES_WORK_H_

#include "thaw/check/oracle/sample.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// Whether the reference or a condition under `ensures` is in index notation.
bool IsIndexed(const spec::Op& op);

// Those of all the tensors of a bound sample, results included.
double ElementsOf(const Sample& sample);

// In innermost terms, of which a product of two N by N matrices has N^3. The ranges of a
// reference give it, and without any it is a guess. It is at least ElementsOf.
double WorkOf(const Sample& sample);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_WORK_H_
