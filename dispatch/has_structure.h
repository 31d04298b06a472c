#ifndef THAW_DISPATCH_HAS_STRUCTURE_H_
#define THAW_DISPATCH_HAS_STRUCTURE_H_

#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/structure.h"

namespace thaw::internal {

// Whether a contiguous tensor on the CPU has every trait, as far as one look at each element can
// tell. So `well_conditioned` is taken on trust, and `positive_definite` asks only for a hermitian
// matrix with a positive diagonal. A norm may miss 1 by half of the dtype's digits.
bool HasStructure(const TensorBase& tensor, Structure structure);

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_HAS_STRUCTURE_H_
