#ifndef THAW_ATEN_NATIVE_CPU_TILES_H_
#define THAW_ATEN_NATIVE_CPU_TILES_H_

#include <algorithm>
#include <cstdint>

#include "thaw/aten_native/cpu/runs.h"

namespace thaw::native::cpu {

// A kernel of ForEachRun, for operands whose elements have `sizes`.
struct RunKernel : ErasedKernel {
  // `count` elements of `run`, from `start` on.
  Run Part(Run run, int64_t start, int64_t count) const {
    for (int k = 0; k < kMaxOperands; ++k) run.data[k] += run.repeats[k] ? 0 : start * sizes[k];
    return {run.data, count, run.index + start, run.stream, 0, run.repeats};
  }

  // Does the elements before the output's first whole cache line, and returns the rest.
  Run Align(const Run& run) const {
    const int64_t bytes = BytesToLine(run.data[0]);
    if (bytes == 0) return run;
    const int64_t head = std::min(run.count, bytes / sizes[0]);
    function(context, {run.data, head, run.index, false, 0, run.repeats});
    return Part(run, head, run.count - head);
  }

  void operator()(const Run& run) const {
    // A copy of a run that has just been written would wait for all earlier stores.
    const bool aligns = run.stream || run.count * sizes[0] >= kWorthAligningBytes;
    if (aligns && BytesToLine(run.data[0]) != 0) {
      const Run rest = Align(run);
      if (rest.count > 0) function(context, rest);
    } else if (run.count > 0) {
      function(context, run);
    }
  }

  Offsets sizes;
};

inline bool IsUncached(const TensorIterator& iterator) {
  return iterator.axes.count() >= kUncachedBytes / iterator.element_sizes[0];
}

// In place, the lines have just been read, and an ordinary store costs no more.
inline bool ShouldStream(const TensorIterator& iterator) {
  return IsUncached(iterator) && std::ranges::count(iterator.data, iterator.data[0]) == 1;
}

// ForEachRun, for operands that are not all packed.
void RunTiles(const TensorIterator& iterator, int64_t grain, const RunKernel& kernel);

}  // namespace thaw::native::cpu

#endif  // THAW_ATEN_NATIVE_CPU_TILES_H_
