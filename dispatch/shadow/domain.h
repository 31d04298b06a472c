#ifndef THAW_DISPATCH_SHADOW_DOMAIN_H_
#define THAW_DISPATCH_SHADOW_DOMAIN_H_

#include <optional>
#include <vector>

#include "thaw/dispatch/shadow/copies.h"

namespace thaw::internal::shadow {

// What of a call is outside the op's domain.
struct Outside {
  std::optional<Limit> limit;  // One that the call breaks, if any, with its ends in this call.
  // Empty, or an entry for each element of an output that says whether it was replaced.
  std::vector<bool> elements;
};

// Whether the scalars, the shape symbols and the tensors' sizes are in the op's domain.
bool AdmitScalars(const OpTable& op, Dtype row, const Operands& values, Outside& outside);

// Whether native may run on these tensors. In a separable op it may if any element is in the
// domain: the others are replaced in `values` by one that is, and marked in `outside`.
bool AdmitElements(const OpTable& op, Dtype row, Copier& copier, Operands& values,
                   Outside& outside);

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_DOMAIN_H_
