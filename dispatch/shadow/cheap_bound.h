// What stands in for `auto` under shadow, which has no reference to derive a bound from.

#ifndef THAW_DISPATCH_SHADOW_CHEAP_BOUND_H_
#define THAW_DISPATCH_SHADOW_CHEAP_BOUND_H_

#include <string>

#include "thaw/dispatch/shadow/values.h"

namespace thaw::internal::shadow {

// Every result of a call is taken to be a sum of `terms` terms, none of whose partial sums is much
// above `size`.
struct CheapBound {
  // The tensors must be contiguous and on the CPU.
  static CheapBound Of(const OpTable& op, const Operands& inputs, const TensorBase& legacy);

  // For one side, before its result is rounded.
  Number Allowance(const Bound& bound) const;

  std::string Describe() const;

  int64_t terms = 0;
  Number size = 0;
};

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_CHEAP_BOUND_H_
