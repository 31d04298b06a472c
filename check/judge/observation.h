// What the sides did with one sample. It is all that the judges know of them.

#ifndef THAW_CHECK_JUDGE_OBSERVATION_H_
#define THAW_CHECK_JUDGE_OBSERVATION_H_

#include <vector>

#include "thaw/check/cases/trial.h"
#include "thaw/core/element.h"

namespace thaw::check {

using internal::Element;
using internal::Point;
using Trials = std::vector<const Trial*>;

// One outcome of a sample, and the trials in which a side gave it.
struct Observation {
  friend bool operator==(const Observation&, const Observation&) = default;

  Side side;
  Outcome outcome;
  Trials trials;
};

// The trials that gave both; none unless `legacy` and `native` are of those sides.
Trials SharedTrials(const Observation& legacy, const Observation& native);

// A trial of `a` whose twin gave `b` on the same side, or null.
const Trial* FindTwin(const Observation& a, const Observation& b);

// Whether the element has the bytes that `trial` poisons it with.
bool IsPoison(Element element, const Trial& trial);

// The value of its dtype that is furthest from `got`.
Element Decoy(Element got);

// Bit for bit, except that all NaNs are alike.
bool IsSameValue(Element a, Element b);

// Whether both are NaN, or are of one sign and both zero, both infinite or both neither. Complex
// numbers are of two kinds: finite or not.
bool IsSameKind(Element a, Element b);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_OBSERVATION_H_
