#include "thaw/check/run/tracer.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <type_traits>

namespace thaw::check {
namespace {

constexpr int64_t kMostSteps = 1 << 23;  // About a tenth of a second.
constexpr uint64_t kMostCodeBytes = Comparison::kNextCase;
constexpr size_t kMostBlocks = 1 << 16;  // In one call.
constexpr uint32_t kSlots = 1 << 13;     // For comparisons, of which half as many are kept.

// It is all zeros until it is used, and so takes no room in the program's file.
struct Recording {
  struct Slot {
    Comparison comparison;
    double nearest = 0;
  };

  // Its slot, or null if there is no room for another.
  Slot* Find(uint32_t site, uint32_t after) {
    for (uint32_t i = (site + 31 * after) * 0x9e3779b1U >> 16;; ++i) {
      Slot& slot = slots[i % kSlots];
      if (slot.comparison.site == site && slot.comparison.after == after) return &slot;
      if (slot.comparison.site != 0) continue;
      if (slot_count == used.size()) return nullptr;
      used[slot_count++] = &slot;
      slot = {{site, after}, std::numeric_limits<double>::infinity()};
      return &slot;
    }
  }

  std::atomic<uintptr_t> base;  // 0 between calls.
  std::atomic<int> call;
  void (*cut)();
  // A call is five bytes long, so no two marks share one of these.
  std::array<std::atomic<bool>, kMostCodeBytes / 4> is_reached;
  std::array<std::atomic<uint32_t>, kMostBlocks> blocks;
  std::atomic<size_t> block_count;
  std::array<Slot, kSlots> slots;
  std::array<Slot*, kSlots / 2> used;
  size_t slot_count;
  uint32_t last_equal;
} recording;

struct ThreadsRecording {
  bool is_caller;
  int call;
  int64_t steps;
};
[[gnu::tls_model("initial-exec")]] thread_local ThreadsRecording own;

// 0 unless the address is in the object that is being traced.
uint32_t TracedSite(const void* address) {
  const uintptr_t base = recording.base.load(std::memory_order_relaxed);
  const uintptr_t site = reinterpret_cast<uintptr_t>(address) - base;
  return base != 0 && site < kMostCodeBytes ? static_cast<uint32_t>(site) : 0;
}

void NoteBlock(const void* address) {
  const uint32_t site = TracedSite(address);
  if (site == 0) return;
  if (const int call = recording.call.load(std::memory_order_relaxed); own.call != call) {
    own = {own.is_caller, call, 0};
  }
  if (++own.steps > kMostSteps) {
    if (recording.base.exchange(0) != 0) recording.cut();
    for (;;) pause();
  }
  std::atomic<bool>& is_reached = recording.is_reached[site / 4];
  if (is_reached.load(std::memory_order_relaxed)) return;
  const size_t place = recording.block_count++;
  if (place >= kMostBlocks) return;
  is_reached = true;
  recording.blocks[place] = site;
}

template <typename T>
void NoteComparison(uint32_t site, T left, T right) {
  if (site == 0 || !own.is_caller) return;
  Recording::Slot* slot = recording.Find(site, recording.last_equal);
  recording.last_equal = left == right ? site : 0;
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

}  // namespace

void BeginTrace(uintptr_t base, void (*cut)()) {
  own = {true, ++recording.call, 0};
  recording.cut = cut;
  recording.last_equal = 0;
  recording.base = base;
}

Trace EndTrace() {
  Trace trace = {.steps = own.steps, .is_cut = recording.base.exchange(0) == 0};
  for (size_t i = 0, count = recording.block_count.exchange(0); i < count && i < kMostBlocks; ++i) {
    recording.is_reached[trace.blocks.emplace_back(recording.blocks[i]) / 4] = false;
  }
  // The caller is still at work on its comparisons if it is another thread that has cut the call.
  if (!own.is_caller) return trace;
  for (Recording::Slot* slot : std::span(recording.used).first(recording.slot_count)) {
    if (std::isfinite(slot->nearest)) trace.comparisons.push_back(slot->comparison);
    slot->comparison.site = 0;
  }
  recording.slot_count = 0;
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

extern "C" void __sanitizer_cov_trace_pc() { NoteBlock(__builtin_return_address(0)); }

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
