// Holding what the sides did with one sample to their contracts.

#ifndef THAW_CHECK_JUDGE_JUDGE_H_
#define THAW_CHECK_JUDGE_JUDGE_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "thaw/check/judge/ledger.h"
#include "thaw/check/judge/rivalry.h"
#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// Whether a divergence without a reference of its own applies to any element of the sample.
bool Excuses(const spec::Divergence& divergence, const Sample& sample);

// An observation that ended in a fault, among all of the sample's. Returns the divergence that
// excuses it, if one does.
std::optional<int> JudgeFault(const Sample& sample, const Observation& observation,
                              const std::vector<Observation>& observations, Ledger& ledger);

// Every output of the observations with no fault, by one of the next two.
void JudgeOutputs(const Sample& sample, const std::vector<Observation>& observations,
                  const Consultation& reference, const VisitNeighbour& visit, Ledger& ledger);

// One output, element by element. `truth` must have the ledger's ClausesOf.
void JudgeValues(Truth& truth, const std::vector<Observation>& observations,
                 const VisitNeighbour& visit, Ledger& ledger);

// One output, as draws from a distribution.
void JudgeDraws(const Sample& sample, size_t output, const std::vector<Observation>& observations,
                const Consultation& reference, Ledger& ledger);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_JUDGE_H_
