#ifndef THAW_CORE_STORAGE_H_
#define THAW_CORE_STORAGE_H_

#include <cstddef>
#include <cstdint>
#include <functional>

#include "thaw/core/device.h"
#include "thaw/core/ref.h"

namespace thaw::internal {

struct CudaBlock;

// The bytes that a tensor and its views share.
struct Storage : RefCounted {
  // Uninitialised memory, aligned to at least 64 bytes.
  static Ref<Storage> Allocate(int64_t bytes, Device device);

  // The caller's memory. `release`, if any, is called when the last view is gone.
  static Ref<Storage> Borrow(std::byte* data, int64_t bytes, std::function<void()> release);

  static void Destroy(Storage* storage) noexcept;

  std::byte* data = nullptr;
  int64_t bytes = 0;
  int64_t capacity = 0;  // Of the host's block that this begins.
  bool read_only = false;
  CudaBlock* block = nullptr;
  std::function<void()> release;
};

}  // namespace thaw::internal

#endif  // THAW_CORE_STORAGE_H_
