#include <memory>
#include <utility>

#include "thaw/legacy_thc/THCApply.cuh"

namespace legacy_thc {
namespace {

struct Identity {
  template <typename T>
  __device__ T operator()(T element) const {
    return element;
  }
};

void release(THCState* state, THCBlock block) {
  if (block.data != nullptr) state->allocator.release(state->allocator.context, block);
}

// Makes room for `size` elements, and keeps the old ones.
template <typename Storage>
void reserve(THCState* state, Storage* storage, ptrdiff_t size) {
  if (size <= storage->size) return;
  if (storage->borrowed) THError("a borrowed storage cannot be resized");
  constexpr ptrdiff_t kBytes = sizeof(*storage->data);
  if (size > PTRDIFF_MAX / kBytes) THError("not enough memory for %td elements", size);
  const THCBlock old = {storage->data, storage->handle};
  const THCBlock grown = state->allocator.allocate(state->allocator.context, size * kBytes);
  const ptrdiff_t oldSize = std::exchange(storage->size, size);
  storage->data = static_cast<decltype(storage->data)>(grown.data);
  storage->handle = grown.handle;
  if (oldSize == 0) return;
  const cudaError_t copied = cudaMemcpyAsync(grown.data, old.data, oldSize * kBytes,
                                             cudaMemcpyDeviceToDevice, state->stream);
  release(state, old);
  THCudaCheck(copied);
}

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCTensor.inc"
#include "thaw/legacy_th/THEachType.h"
