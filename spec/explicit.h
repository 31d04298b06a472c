// Spells out what an indexed formula leaves unsaid, so that no reader of it has to: the indices of
// a bare tensor, and the range of a reduction that has none. See the top of spec/expr.h.

#ifndef THAW_SPEC_EXPLICIT_H_
#define THAW_SPEC_EXPLICIT_H_

#include <string>
#include <vector>

#include "thaw/spec/model.h"

namespace thaw::spec {

// One of the first slots of a formula.
struct KeySlot {
  std::string index;  // Its name. Empty if the formula cannot use it by name.
  std::string axis;   // What a bare tensor lines up with. Empty for nothing.
};

// What a formula is about.
struct Subject {
  std::vector<KeySlot> key = {};
  std::vector<std::string> outputs = {};  // None for a name under `where`.
  bool is_claim = false;                  // It has no key, and must hold for every element.
};

// Whether `expr` means the same wherever it stands: nothing in it has to be lined up. `settled`
// says that of each name under `where`.
bool IsSettled(const Expr& expr, const Op& op, const std::vector<bool>& settled);

// Throws where there is no one way to line something up.
Expr MakeExplicit(const Expr& expr, const Subject& subject, const Op& op,
                  const std::vector<bool>& settled);

}  // namespace thaw::spec

#endif  // THAW_SPEC_EXPLICIT_H_
