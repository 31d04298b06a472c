#ifndef THAW_ATEN_NATIVE_CUDA_SCRATCH_CUH_
#define THAW_ATEN_NATIVE_CUDA_SCRATCH_CUH_

#include <cstdint>

#include "thaw/core/storage.h"

namespace thaw::native::cuda {

// An uninitialised array on the GPU, which must live until its kernels have been queued.
template <class T>
class Scratch {
 public:
  Scratch() = default;
  Scratch(int64_t count, Device device)
      : storage_(internal::Storage::Allocate(count * sizeof(T), device)) {}

  T* data() const {
    return storage_.get() != nullptr ? reinterpret_cast<T*>(storage_->data) : nullptr;
  }

 private:
  internal::Ref<internal::Storage> storage_;
};

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_SCRATCH_CUH_
