// Judging the sizes that kernels decide.

#ifndef THAW_CHECK_JUDGE_SIZES_H_
#define THAW_CHECK_JUDGE_SIZES_H_

#include <cstddef>
#include <functional>
#include <vector>

#include "thaw/check/judge/ledger.h"
#include "thaw/check/oracle/oracle.h"

namespace thaw::check {

// Judges one output of observations that all have the sample's sizes.
using JudgeOutput = std::function<void(const Sample&, size_t output,
                                       const std::vector<Observation>&, const Consultation&)>;

// Holds each size to the reference or, where that does not state it, to the other side's. The
// outputs of the observations that are left go to `judge`, each with the sizes that it came with.
void JudgeBySizes(const Sample& sample, const std::vector<Observation>& observations,
                  const Consultation& reference, Ledger& ledger, const JudgeOutput& judge);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_SIZES_H_
