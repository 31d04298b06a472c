#ifndef THAW_ATEN_NATIVE_CUDA_COPY_CUH_
#define THAW_ATEN_NATIVE_CUDA_COPY_CUH_

#include "thaw/core/promoted.h"

namespace thaw::native::cuda {

// Queues out = self, bit for bit, in any layouts.
void CopyElements(Promoted out, Promoted self);

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_COPY_CUH_
