// Having a thread's memory come from somewhere else than thaw's allocators.

#ifndef THAW_CORE_STORAGE_HOOK_H_
#define THAW_CORE_STORAGE_HOOK_H_

#include <cstdint>

#include "thaw/core/storage.h"

namespace thaw::internal {

struct TensorImpl;

// Takes over this thread's tensor allocations while it is set, so that a tester can guard them.
using StorageHook = Ref<Storage> (*)(int64_t bytes, Device device);
void SetStorageHook(StorageHook hook);
bool HasStorageHook();

// A host library's allocator. It is asked first, and returns null to leave a request to thaw.
class MemorySource {
 public:
  // The memory of a new tensor, of which `layout` has everything else.
  virtual Ref<Storage> ForTensor(const TensorImpl& layout) = 0;

  // Any other memory on a GPU, such as a kernel's scratch, for use on the current stream.
  virtual Ref<Storage> OnGpu(int device, int64_t bytes) = 0;

 protected:
  ~MemorySource() = default;
};

// Makes `source`, which may be null, this thread's source while it is in scope.
class MemorySourceGuard {
 public:
  explicit MemorySourceGuard(MemorySource* source);
  MemorySourceGuard(const MemorySourceGuard&) = delete;
  MemorySourceGuard& operator=(const MemorySourceGuard&) = delete;
  ~MemorySourceGuard();

 private:
  MemorySource* previous_;
};

// Null if this thread has none.
MemorySource* CurrentMemorySource();

// The memory of a new tensor: the source's if it gives some, and otherwise thaw's own.
Ref<Storage> AllocateFor(const TensorImpl& layout);

}  // namespace thaw::internal

#endif  // THAW_CORE_STORAGE_HOOK_H_
