// How formulas use the results, each other and themselves.

#ifndef THAW_SPEC_RECURRENCES_H_
#define THAW_SPEC_RECURRENCES_H_

#include <vector>

#include "thaw/spec/model.h"

namespace thaw::spec {

// The leaves of that kind in `expr`, and in the names under `where` that it uses.
std::vector<const Expr*> LeavesUsedBy(const Expr& expr, Operation leaf, const Op& op);

inline std::vector<const Expr*> ResultsUsedBy(const Expr& expr, const Op& op) {
  return LeavesUsedBy(expr, Operation::kResult, op);
}

// Whether the formula treats each place along `symbol` by itself, and in the same way: it uses that
// index of its key only as the bare subscript of such an axis, and picks along it in no other way.
bool IndexesAlone(const Expr& formula, int slot, const std::string& symbol, const Op& op);

// Throws for a name under `where`, or a reference, that could never be worked out: it is defined by
// itself, or it always needs another of its own elements.
void CheckRecurrences(const Op& op);

}  // namespace thaw::spec

#endif  // THAW_SPEC_RECURRENCES_H_
