#include "thaw/check/run/tracer.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace thaw::check {
namespace {

constexpr size_t kEdgeSlots = 1 << 17;  // Half of each kind of slot are used at most.
constexpr size_t kComparisonSlots = 1 << 13;
constexpr size_t kFrameSlots = 1 << 10;
constexpr int kLongestStreak = 4;
// Other threads than the caller's share a lock, and so note only their first comparisons.
constexpr int64_t kMostStepsUnderLock = 1 << 13;

size_t ScatterBits(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> 40; }

// Threads may add to it at once.
class EdgeSet {
 public:
  void Add(uint32_t from, uint32_t to) {
    const uint64_t key = uint64_t{from} << 32 | to;
    for (size_t i = ScatterBits(key); count_.load(std::memory_order_relaxed) < used_.size(); ++i) {
      std::atomic<uint64_t>& slot = slots_[i % kEdgeSlots];
      uint64_t held = slot.load(std::memory_order_relaxed);
      if (held == 0 && slot.compare_exchange_strong(held, key)) {
        used_[count_++ % used_.size()] = i % kEdgeSlots;
        return;
      }
      if (held == key) return;
    }
  }

  std::vector<Edge> Take() {
    std::vector<Edge> edges;
    for (const auto& place : std::span(used_).first(std::min(count_.exchange(0), used_.size()))) {
      const uint64_t key = slots_[place].exchange(0);
      edges.push_back({static_cast<uint32_t>(key >> 32), static_cast<uint32_t>(key)});
    }
    return edges;
  }

 private:
  std::array<std::atomic<uint64_t>, kEdgeSlots> slots_;
  std::array<std::atomic<uint32_t>, kEdgeSlots / 2> used_;
  std::atomic<size_t> count_;
};

class ComparisonTable {
 public:
  // `key` has the site, and what came before it.
  template <typename T>
  void Add(const Comparison& key, T left, T right) {
    Slot* slot = Find(key);
    if (slot == nullptr) return;
    slot->comparison.outcomes |= (left < right ? Comparison::kLess : 0) |
                                 (left == right ? Comparison::kEqual : 0) |
                                 (left > right ? Comparison::kGreater : 0);
    double distance = 0;
    if constexpr (std::is_integral_v<T>) {
      distance = static_cast<double>(static_cast<uint64_t>(std::max(left, right)) -
                                     static_cast<uint64_t>(std::min(left, right)));
    } else {
      distance = std::fabs(left - right);
    }
    if (!(distance < slot->nearest)) return;
    slot->nearest = distance;
    slot->comparison.left = left;
    slot->comparison.right = right;
  }

  void MoveTo(std::vector<Comparison>& comparisons) {
    for (Slot* slot : std::span(used_).first(std::exchange(count_, 0))) {
      if (std::isfinite(slot->nearest)) comparisons.push_back(slot->comparison);
      slot->comparison.site = 0;
    }
  }

 private:
  struct Slot {
    Comparison comparison;
    double nearest = 0;
  };

  // Null if there is no room for another.
  Slot* Find(const Comparison& key) {
    for (size_t i = ScatterBits(uint64_t{key.after} << 32 | key.site);; ++i) {
      Slot& slot = slots_[i % kComparisonSlots];
      const Comparison& held = slot.comparison;
      if (held.site == key.site && held.after == key.after && held.streak == key.streak)
        return &slot;
      if (held.site != 0) continue;
      if (count_ == used_.size()) return nullptr;
      slot = {key, std::numeric_limits<double>::infinity()};
      return used_[count_++] = &slot;
    }
  }

  std::array<Slot, kComparisonSlots> slots_;
  std::array<Slot*, kComparisonSlots / 2> used_;
  size_t count_;
};

// ThreadSanitizer would see a mutex, and take it to order the kernel's threads.
struct UnseenLock {
  void lock() {
    while (is_held.exchange(true, std::memory_order_acquire)) syscall(SYS_sched_yield);
  }
  void unlock() { is_held.store(false, std::memory_order_release); }

  std::atomic<bool> is_held;
};

// It is all zeros until it is used, and so takes no room in the program's file.
struct Recording {
  std::atomic<uintptr_t> base;  // 0 between calls.
  std::atomic<int> call;
  std::atomic<bool> is_threaded;
  int64_t most_steps;
  void (*cut)();
  EdgeSet edges;
  ComparisonTable of_caller;
  ComparisonTable of_others;
  UnseenLock others_lock;
} recording;

struct ThreadsRecording {
  bool is_caller;
  int call;
  int64_t steps;
  uint32_t last_equal;
  uint8_t streak;
};
thread_local ThreadsRecording own;
// By the address of a frame, so that a call between two blocks does not part them.
thread_local std::array<uint32_t, kFrameSlots> last_blocks;

// 0 unless the address is in the object that is being traced.
uint32_t TracedSite(const void* address) {
  const uintptr_t base = recording.base.load(std::memory_order_relaxed);
  const uintptr_t site = reinterpret_cast<uintptr_t>(address) - base;
  return base != 0 && site < Comparison::kNextCase ? static_cast<uint32_t>(site) : 0;
}

void NoteBlock(uint32_t site, uintptr_t frame) {
  if (site == 0) return;
  if (const int call = recording.call.load(std::memory_order_relaxed); own.call != call) {
    own = {own.is_caller, call, 0, 0, 0};
    recording.is_threaded = true;
  }
  if (++own.steps > recording.most_steps) {
    if (recording.base.exchange(0) != 0) recording.cut();
    for (;;) pause();
  }
  recording.edges.Add(std::exchange(last_blocks[frame / 16 % kFrameSlots], site), site);
}

template <typename T>
void NoteComparison(uint32_t site, T left, T right) {
  if (site == 0) return;
  const Comparison key = {site, own.last_equal, own.streak};
  own.last_equal = left == right ? site : 0;
  own.streak = left == right ? std::min(own.streak + 1, kLongestStreak) : 0;
  if (own.is_caller) return recording.of_caller.Add(key, left, right);
  if (own.steps > kMostStepsUnderLock) return;
  const std::scoped_lock lock(recording.others_lock);
  recording.of_others.Add(key, left, right);
}

}  // namespace

void BeginTrace(uintptr_t base, int64_t most_blocks, void (*cut)()) {
  own = {true, ++recording.call, 0, 0, 0};
  recording.most_steps = most_blocks;
  recording.cut = cut;
  recording.base = base;
}

Trace EndTrace() {
  const bool is_cut = recording.base.exchange(0) == 0;
  Trace trace = {
      recording.edges.Take(), {}, own.steps, recording.is_threaded.exchange(false), is_cut};
  // The caller is still at work on its own if it is another thread that has cut the call.
  if (own.is_caller) recording.of_caller.MoveTo(trace.comparisons);
  const std::scoped_lock lock(recording.others_lock);
  recording.of_others.MoveTo(trace.comparisons);
  return trace;
}

// The compilers do not say whether an integer has a sign. Equality is the same either way.
#define THAW_COMPARISON_HOOK(name, Given, Taken)                                 \
  extern "C" void __sanitizer_cov_trace_##name(Given left, Given right) {        \
    NoteComparison<Taken>(TracedSite(__builtin_return_address(0)), left, right); \
  }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,bugprone-signed-char-misuse)
THAW_COMPARISON_HOOK(cmp1, int8_t, int64_t)
THAW_COMPARISON_HOOK(cmp2, int16_t, int64_t)
THAW_COMPARISON_HOOK(cmp4, int32_t, int64_t)
THAW_COMPARISON_HOOK(cmp8, int64_t, int64_t)
THAW_COMPARISON_HOOK(const_cmp1, int8_t, int64_t)
THAW_COMPARISON_HOOK(const_cmp2, int16_t, int64_t)
THAW_COMPARISON_HOOK(const_cmp4, int32_t, int64_t)
THAW_COMPARISON_HOOK(const_cmp8, int64_t, int64_t)
THAW_COMPARISON_HOOK(cmpf, float, double)
THAW_COMPARISON_HOOK(cmpd, double, double)

// A frame starts with its caller's frame pointer.
extern "C" void __sanitizer_cov_trace_pc() {
  NoteBlock(TracedSite(__builtin_return_address(0)),
            *static_cast<uintptr_t*>(__builtin_frame_address(0)));
}

// `cases` has their number, their width in bits, and then the cases.
extern "C" void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t* cases) {
  const uint32_t site = TracedSite(__builtin_return_address(0));
  const auto extend = [spare = 64 - cases[1]](uint64_t bits) {
    return static_cast<int64_t>(bits << spare) >> spare;
  };
  for (uint32_t i = 0; site != 0 && i < std::min<uint64_t>(cases[0], Comparison::kMostCases); ++i) {
    NoteComparison(site + i * Comparison::kNextCase, extend(value), extend(cases[2 + i]));
  }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,bugprone-signed-char-misuse)

}  // namespace thaw::check
