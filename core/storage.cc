#include "thaw/core/storage.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <utility>

#include "thaw/core/cuda_memory.h"
#include "thaw/core/error.h"
#include "thaw/core/host_memory.h"
#include "thaw/core/storage_hook.h"
#include "thaw/core/tensor_base.h"

namespace thaw::internal {
namespace {

constexpr int64_t kAlignment = 64;
constexpr int64_t kPage = 4096;
constexpr int64_t kHugePagesFrom = int64_t{4} << 20;

constinit thread_local StorageHook storage_hook = nullptr;
constinit thread_local MemorySource* memory_source = nullptr;

std::byte* AlignUp(std::byte* address, int64_t alignment) {
  return address + (-reinterpret_cast<uintptr_t>(address) & (alignment - 1));
}

// Faulting in small pages takes longer than most kernels do. It is only advice, and may fail.
void AdviseHugePages(const Storage& storage) {
  if (storage.bytes < kHugePagesFrom) return;
  madvise(AlignUp(storage.data, kPage), storage.bytes - kPage, MADV_HUGEPAGE);
}

// A Storage with `extra` bytes behind it: host data shares the one allocation.
Ref<Storage> NewStorage(int64_t extra) {
  constexpr int64_t kHeader = sizeof(Storage) + kAlignment;
  const auto [memory, capacity] = TakeHostBlock(std::min(extra, INT64_MAX - kHeader) + kHeader);
  if (memory == nullptr) {
    throw OutOfMemoryError(Concat({"out of memory on cpu: asked for ", extra, " bytes"}));
  }
  Ref<Storage> storage(new (memory) Storage);
  storage->capacity = capacity;
  return storage;
}

}  // namespace

void SetStorageHook(StorageHook hook) { storage_hook = hook; }

bool HasStorageHook() { return storage_hook != nullptr; }

MemorySourceGuard::MemorySourceGuard(MemorySource* source)
    : previous_(std::exchange(memory_source, source)) {}

MemorySourceGuard::~MemorySourceGuard() { memory_source = previous_; }

MemorySource* CurrentMemorySource() { return memory_source; }

Ref<Storage> AllocateFor(const TensorImpl& layout) {
  Ref<Storage> storage =
      memory_source != nullptr ? memory_source->ForTensor(layout) : Ref<Storage>();
  if (storage.get() == nullptr) return Storage::Allocate(layout.high - layout.low, layout.device);
  if (!layout.device.is_cuda()) AdviseHugePages(*storage.get());
  return storage;
}

Ref<Storage> Storage::Allocate(int64_t bytes, Device device) {
  if (storage_hook != nullptr) [[unlikely]] {
    return storage_hook(bytes, device);
  }
  Ref<Storage> storage = NewStorage(device.is_cuda() ? 0 : bytes);
  storage->bytes = bytes;
  if (!device.is_cuda()) {
    storage->data = AlignUp(reinterpret_cast<std::byte*>(storage.get() + 1), kAlignment);
    AdviseHugePages(*storage.get());
  } else if (bytes > 0) {
    const CudaAllocation allocation = CudaAllocate(device.index, bytes);
    storage->data = static_cast<std::byte*>(allocation.data);
    storage->block = allocation.block;
  } else {
    const CudaDeviceGuard exists(device.index);
  }
  return storage;
}

Ref<Storage> Storage::Borrow(std::byte* data, int64_t bytes, std::function<void()> release) {
  Ref<Storage> storage = NewStorage(0);
  storage->data = data;
  storage->bytes = bytes;
  storage->release = std::move(release);
  return storage;
}

void Storage::Destroy(Storage* storage) noexcept {
  if (storage->block != nullptr) CudaFree(storage->block);
  if (storage->release) storage->release();
  const HostBlock block = {storage, storage->capacity};
  storage->~Storage();
  FreeHostBlock(block);
}

}  // namespace thaw::internal
