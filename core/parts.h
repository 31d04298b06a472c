// Complex tensors as real ones. Code that takes an element for one number works on these views.

#ifndef THAW_CORE_PARTS_H_
#define THAW_CORE_PARTS_H_

#include <cstdint>

#include "thaw/core/tensor_base.h"

namespace thaw::internal {

// The real numbers in one element: 1 or 2.
constexpr int64_t PartsIn(Dtype dtype) { return is_complex(dtype) ? 2 : 1; }

// Views of the real and the imaginary parts of a complex tensor, each with its shape.
TensorBase RealParts(const TensorBase& tensor);
TensorBase ImaginaryParts(const TensorBase& tensor);

// For a complex tensor with no gaps, a flat view of its parts in the order of their addresses, so
// that those of a contiguous one's element i are 2i and 2i + 1. Any other tensor is its own.
TensorBase PartsOf(const TensorBase& tensor);

}  // namespace thaw::internal

#endif  // THAW_CORE_PARTS_H_
