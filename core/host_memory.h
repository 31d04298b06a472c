// Large blocks of the host's memory, which are kept for reuse once they are freed. Fresh ones would
// be faulted in and cleared page by page, which takes longer than most kernels do.

#ifndef THAW_CORE_HOST_MEMORY_H_
#define THAW_CORE_HOST_MEMORY_H_

#include <cstdint>

namespace thaw::internal {

struct HostBlock {
  void* memory;      // Null if there is none to be had.
  int64_t capacity;  // In bytes.
};

HostBlock TakeHostBlock(int64_t bytes) noexcept;
void FreeHostBlock(HostBlock block) noexcept;

// Of the blocks that are being kept.
int64_t CachedHostBytes();

}  // namespace thaw::internal

#endif  // THAW_CORE_HOST_MEMORY_H_
