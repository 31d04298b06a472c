// Holding what the sides did with one sample to their contracts.

#ifndef THAW_CHECK_JUDGE_JUDGE_H_
#define THAW_CHECK_JUDGE_JUDGE_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "thaw/check/judge/ledger.h"
#include "thaw/check/judge/rivalry.h"
#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// Whether a divergence without a reference of its own applies to any element of the sample.
bool Excuses(const spec::Divergence& divergence, const Sample& sample);

// The divergence, if any, under which a side's results for the sample need not be right as a whole.
std::optional<int> FindWaiverOfResults(const Sample& sample, Side side, const Ledger& ledger);

// An observation that ended in a fault, among all of the sample's. Returns the divergence that
// excuses it, if one does.
std::optional<int> JudgeFault(const Sample& sample, const Observation& observation,
                              const std::vector<Observation>& observations, Ledger& ledger);

// Whether legacy has refused the arguments, or has given results of other shapes than are declared.
bool Declines(const Observation& observation);

// For like_legacy. Leaves only the trials that legacy has run and has not declined, and returns
// them.
std::vector<Trial> KeepWhatLegacyTakes(std::vector<Observation>& observations, Ledger& ledger);

// Every output of the observations with no fault, by one of the next two.
void JudgeOutputs(const Sample& sample, const std::vector<Observation>& observations,
                  const Consultation& reference, const VisitNeighbour& visit, Ledger& ledger);

// One output, element by element. `truth` must have the ledger's ClausesOf.
void JudgeValues(Truth& truth, const std::vector<Observation>& observations,
                 const VisitNeighbour& visit, Ledger& ledger);

// Tells the ledger what the entrant's error at the lineup's element in hand looks like.
void Diagnose(Lineup& lineup, const Entrant& entrant, const VisitNeighbour& visit);

// Tells the ledger which plainly wrong results the contract objects to.
void ProbeContract(Lineup& lineup, const VisitNeighbour& visit);

// One output, as draws from a distribution.
void JudgeDraws(const Sample& sample, size_t output, const std::vector<Observation>& observations,
                const Consultation& reference, Ledger& ledger);

// Runs a side once more on the sample that is in hand.
using Rerun = std::function<Outcome(Side, const Trial&)>;

// The outputs whose contract is `any`, which must still be written and must not depend on poison.
void JudgeAny(const Sample& sample, const std::vector<Observation>& observations,
              const Rerun& rerun, Ledger& ledger);

// Makes a call under `ensures`, by its place there, on the results of a side or else on a decoy.
using AskCondition = std::function<ConditionReply(std::optional<Side>, size_t condition,
                                                  const Sample&, const std::vector<TensorBase>&)>;

// Holds the observations with no fault to `ensures`. Throws if a call there fails on every one.
void JudgeEnsures(const Sample& sample, const std::vector<Observation>& observations,
                  const AskCondition& ask, Ledger& ledger);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_JUDGE_H_
