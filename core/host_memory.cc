#include "thaw/core/host_memory.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <new>

#include "thaw/core/cpu.h"

namespace thaw::internal {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr int64_t kLeastKept = INT64_MAX;  // The sanitizer must see each block's life end.
#else
constexpr int64_t kLeastKept = 128 << 10;  // Below this, malloc reuses memory by itself.
#endif
constexpr int64_t kMostKeptBytes = int64_t{512} << 20;

// Nobody waits for its lock: malloc serves meanwhile, and in a child that was forked with it held.
class Cache {
 public:
  // The latest block that is large enough and not wasteful, since it may still be in the caches.
  HostBlock Take(int64_t bytes) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    for (int i = lock ? count_ : 0; i-- > 0;) {
      const int64_t spare = blocks_[i].capacity - bytes;
      if (spare >= 0 && spare <= bytes / 2) return Remove(i);
    }
    return {};
  }

  // Returns whether it has kept the block. The oldest make room for it.
  bool Keep(HostBlock block, int64_t most_bytes) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || block.capacity > most_bytes) return false;
    while (count_ == std::ssize(blocks_) || bytes_ + block.capacity > most_bytes) {
      ::operator delete(Remove(0).memory);
    }
    blocks_[count_++] = block;
    bytes_ += block.capacity;
    return true;
  }

  void Empty() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    while (lock && count_ > 0) ::operator delete(Remove(count_ - 1).memory);
  }

  int64_t bytes() const { return bytes_; }

 private:
  HostBlock Remove(int index) {
    const HostBlock block = blocks_[index];
    std::shift_left(blocks_.begin() + index, blocks_.begin() + count_--, 1);
    bytes_ -= block.capacity;
    return block;
  }

  std::mutex mutex_;
  std::array<HostBlock, 64> blocks_{};  // The oldest first.
  int count_ = 0;
  std::atomic<int64_t> bytes_ = 0;
};

constinit Cache host_cache;
constinit std::atomic<int64_t> host_bytes_in_use = 0;
constinit std::atomic<int64_t> peak_host_bytes = 0;

}  // namespace

HostBlock TakeHostBlock(int64_t bytes) noexcept {
  if (bytes < kLeastKept) return {::operator new(bytes, std::nothrow), bytes};
  HostBlock block = host_cache.Take(bytes);
  if (block.memory == nullptr) block = {::operator new(bytes, std::nothrow), bytes};
  if (block.memory == nullptr) {
    host_cache.Empty();
    block.memory = ::operator new(bytes, std::nothrow);
  }
  if (block.memory != nullptr) {
    peak_host_bytes = std::max(peak_host_bytes.load(), host_bytes_in_use += block.capacity);
  }
  return block;
}

void FreeHostBlock(HostBlock block) noexcept {
  if (block.capacity >= kLeastKept) {
    host_bytes_in_use -= block.capacity;
    // Twice the peak leaves room for the sizes that a loop takes in turn.
    if (host_cache.Keep(block, std::min(kMostKeptBytes, 2 * peak_host_bytes.load()))) return;
  }
  ::operator delete(block.memory);
}

int64_t CachedHostBytes() { return host_cache.bytes(); }

}  // namespace thaw::internal

void thaw::empty_cache() { internal::host_cache.Empty(); }
