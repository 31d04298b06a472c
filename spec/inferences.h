// Shape symbols that stand alone in no argument's shape, and follow from its computed sizes: M and
// K in ["t ? K : M", "t ? M : K"], or N in [N + K - 1].

#ifndef THAW_SPEC_INFERENCES_H_
#define THAW_SPEC_INFERENCES_H_

#include <vector>

#include "thaw/spec/model.h"

namespace thaw::spec {

// The names in the arguments' computed sizes that the op does not have yet, each once. Those sizes
// need not have been parsed.
std::vector<Text> NewNamesInSizes(const Op& op);

// Fills in Op::inferences for `names`, which are now its last symbols. Throws if one does not
// follow from the arguments in every call.
void FindInferences(const std::vector<Text>& names, Op& op);

}  // namespace thaw::spec

#endif  // THAW_SPEC_INFERENCES_H_
