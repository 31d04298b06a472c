// Calls that have a past: a plan that has been used, or a state that earlier calls have left.

#ifndef THAW_CHECK_CASES_HISTORY_H_
#define THAW_CHECK_CASES_HISTORY_H_

#include <cstdint>
#include <vector>

#include "thaw/check/cases/trial.h"

namespace thaw::check {

// For Settings::run_up and Settings::reuses in a saved case.
inline constexpr int kMostEarlierCalls = 1 << 16;

// It adds none unless a side of the row has `keep`.
void AddTrialsOfUsedPlans(const Sample& sample, const spec::Row& row, Isa best,
                          std::vector<Trial>& trials);

// What a run of calls carries on, each within the finite part of its domain. That is the arguments
// which the op both reads and writes; or, if some of them keep their size however much data comes,
// only those.
std::vector<cases::Carried> StateOf(const Sample& sample);

// Whether every state within its domain may be taken for a valid one. It may not if `cases` gives
// it a form and it could be data that is worked on in place, as a matrix that is factorised is.
bool IsStateTrusted(const Sample& sample);

// Trials that are like this one but for a shorter past or fewer pieces, the plainest first.
std::vector<Trial> WithShorterPast(const Trial& trial);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_HISTORY_H_
