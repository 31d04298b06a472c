// How lists and absent tensors take part in solving a call's shapes. The front and the case
// generator both follow this.

#ifndef THAW_SPEC_LISTS_H_
#define THAW_SPEC_LISTS_H_

#include <map>
#include <vector>

#include "thaw/spec/model.h"

namespace thaw::spec {

// The `Tensor[]` arguments that share an index, and so are equally long.
struct ListGroup {
  std::vector<int> arguments;
  Dims by_member;  // The shape variables that differ between their members.
};

std::vector<ListGroup> ListGroups(const Op& op);

// The shape variables that only absent tensors or empty lists might set, and what they then are.
std::map<int, Dims> SizesOfNothing(const Op& op);

}  // namespace thaw::spec

#endif  // THAW_SPEC_LISTS_H_
