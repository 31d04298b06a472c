// The cases that take too long to be the default. Each tier remarks in the ledger if it does not
// apply to the row.

#ifndef THAW_CHECK_TIERS_H_
#define THAW_CHECK_TIERS_H_

#include <string>

#include "thaw/check/cases/sampler.h"
#include "thaw/check/judge/examiner.h"
#include "thaw/check/options.h"

namespace thaw::check {

// A sample with ordinary scalars, whose tensors all have one dimension or none.
std::optional<Sample> FlatSample(const Sampler& sampler, int64_t length);

// Every value in the domain of a unary op's input, on each instruction set and every core.
void SweepExhaustively(const Subject& subject, const Sampler& sampler, const Options& options,
                       Crew& crew, Ledger& ledger);

// One call on more than 2^32 elements; see stretch.h.
void ExamineHuge(const Sampler& sampler, Examiner& examiner, Ledger& ledger);

}  // namespace thaw::check

#endif  // THAW_CHECK_TIERS_H_
