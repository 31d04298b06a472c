#ifndef THAW_ATEN_NATIVE_CPU_COPY_H_
#define THAW_ATEN_NATIVE_CPU_COPY_H_

#include "thaw/core/tensor_base.h"

namespace thaw::native::cpu {

// As `to.copy_(from)` on all threads. The two have one shape, and one dtype unless both are floats.
void Copy(const TensorBase& to, const TensorBase& from);

// As TensorBase::contiguous, on every thread.
inline TensorBase Packed(const TensorBase& tensor) {
  if (tensor.is_contiguous()) return tensor;
  TensorBase packed = TensorBase::empty(tensor.sizes(), tensor.dtype());
  Copy(packed, tensor);
  return packed;
}

}  // namespace thaw::native::cpu

#endif  // THAW_ATEN_NATIVE_CPU_COPY_H_
