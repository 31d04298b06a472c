#ifndef THAW_ATEN_NATIVE_CPU_COPY_H_
#define THAW_ATEN_NATIVE_CPU_COPY_H_

#include "thaw/core/tensor_base.h"

namespace thaw::native::cpu {

// As `to.copy_(from)` between tensors of one dtype and shape, on all threads.
void Copy(const TensorBase& to, const TensorBase& from);

}  // namespace thaw::native::cpu

#endif  // THAW_ATEN_NATIVE_CPU_COPY_H_
