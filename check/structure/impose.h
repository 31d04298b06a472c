#ifndef THAW_CHECK_STRUCTURE_IMPOSE_H_
#define THAW_CHECK_STRUCTURE_IMPOSE_H_

#include <cstdint>
#include <functional>

#include "thaw/check/run/random.h"
#include "thaw/core/dtype_info.h"
#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/structure.h"

namespace thaw::check {

// A structure, and the first and the last value of the tensor's dtype within its domain.
struct Mould {
  // Whether rows of that length can have it. Distinct elements need as many values.
  bool Admits(Dtype dtype, int64_t length) const;

  internal::Structure structure;
  internal::Number low;
  internal::Number high;
};

// Gives a contiguous tensor on the CPU the structure, and keeps what it can of the values: their
// ranks for a permutation, and only their scale for a matrix that is conditioned. The mould must
// admit the tensor's rows.
void Impose(const Mould& mould, const TensorBase& tensor, Random& random);

// The same for a part that was cut from a tensor which had the structure. It changes nothing where
// the part is sure to have it still.
void Restore(const Mould& mould, const TensorBase& part, Random& random);

// Calls `use` with the tensor's dimension `axis` moved last, and contiguous. What it writes there
// goes to the tensor.
void AlongAxis(const TensorBase& tensor, int64_t axis,
               const std::function<void(const TensorBase&)>& use);

}  // namespace thaw::check

#endif  // THAW_CHECK_STRUCTURE_IMPOSE_H_
