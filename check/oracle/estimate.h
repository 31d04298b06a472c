// Counting the work of an IndexedProgram's nodes, for work.h.

#ifndef THAW_CHECK_ORACLE_ESTIMATE_H_
#define THAW_CHECK_ORACLE_ESTIMATE_H_

#include <vector>

#include "thaw/check/oracle/indexed_program.h"
#include "thaw/check/oracle/work.h"

namespace thaw::check {

// For nodes that are evaluated at each element of an output. The first is its reference.
Work EstimateOutput(const IndexedProgram& program, size_t output,
                    const std::vector<Program::Id>& roots);

// For one that is evaluated at each point of the implied dimensions, if it depends on them.
Work EstimateCondition(const IndexedProgram& program, Program::Id root);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_ESTIMATE_H_
