// What tensors need of the GPU: memory and copies.

#ifndef THAW_CORE_CUDA_MEMORY_H_
#define THAW_CORE_CUDA_MEMORY_H_

#include <cstdint>

#include "thaw/core/cuda.h"
#include "thaw/core/dims.h"
#include "thaw/core/dtype.h"

namespace thaw::internal {

// A piece of GPU memory from the caching allocator.
//
// A block belongs to the stream that was current when it was allocated. Once freed it is handed
// out again at once, but to that stream alone, whose order keeps the new use behind the old.
struct CudaBlock;

struct CudaAllocation {
  void* data;  // Aligned to 256 bytes.
  CudaBlock* block;
};

CudaAllocation CudaAllocate(int device, int64_t bytes);
void CudaFree(CudaBlock* block) noexcept;

// Delays the block's reuse until `stream` has done what is queued on it when the block is freed.
void CudaRecordStream(CudaBlock* block, cuda::Stream stream);

// Queues a copy on the current stream. Either pointer may be the host's or any GPU's.
void CudaCopyBytes(void* to, const void* from, int64_t bytes);

// Queues the store of one element of the host's, which is read before this returns.
void CudaStoreElement(void* to, const void* element, int64_t bytes);

struct StridedView {
  void* data;
  IntArrayRef strides;  // They count elements.
  Dtype dtype;
};

// Queues a copy between two views on the current device, which converts if their dtypes differ.
// They have at least one dimension and one element.
void CudaCopyStrided(const StridedView& to, const StridedView& from, IntArrayRef sizes);

}  // namespace thaw::internal

#endif  // THAW_CORE_CUDA_MEMORY_H_
