// What formulas cost, from a sample's shapes and scalars alone. Its tensors may be Outlines.

#ifndef THAW_CHECK_ORACLE_WORK_H_
#define THAW_CHECK_ORACLE_WORK_H_

#include <algorithm>
#include <vector>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// It is counted and not timed, so that every run chooses alike. The unit is about a nanosecond of
// the oracle's quickest arithmetic.
struct Work {
  // For that many results, wherever they lie.
  double Of(double count) const { return std::min(count * alone, shared + count * each); }
  double total() const { return Of(results); }

  double results = 0;
  double each = 0;    // For a result, once the names under `where` are known.
  double shared = 0;  // For all the elements of those names, and of recurrences.
  double alone = 0;   // For one result and the elements that it needs.

  // These count terms: the innermost of the plain loops, such as M * N * K, and the most that lie
  // on one way to a result, such as K.
  double terms = 0;
  double chain = 1;
};

// For the output's reference, if that is an expression, and for `clauses`.
Work WorkOfOutput(const Sample& sample, size_t output,
                  const std::vector<const spec::Expr*>& clauses = {});

// For a condition of `ensures`, which counts as one result at each point of the implied dimensions.
Work WorkOfCondition(const Sample& sample, const spec::Expr& condition);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_WORK_H_
