// Cuts an elementwise op into packed runs, and shares them among threads.
//
// A kernel is compiled for packed rows alone. Operands that are strided, broadcast or transposed
// pass through buffers on the stack, a tile at a time, in code that all ops share. So every element
// meets the same instructions, wherever it lies.

#ifndef THAW_ATEN_NATIVE_CPU_RUNS_H_
#define THAW_ATEN_NATIVE_CPU_RUNS_H_

#include <bitset>
#include <cstdint>

#include "thaw/aten_native/cpu/cache.h"
#include "thaw/aten_native/iterator.h"

namespace thaw::native::cpu {

inline constexpr int64_t kPieceBytes = 256;

// `count` adjacent elements of each operand.
struct Run {
  Pointers data;
  int64_t count;
  // Under Order::kLogical, the row-major index of the first element.
  int64_t index;
  // The output starts on a cache line, and is too large to be worth keeping in the cache.
  bool stream;
  // If not 0, the run is kStreams parts of this many elements, which are best read side by side.
  // Each is a whole number of kPieceBytes of the output.
  int64_t part = 0;
  // The inputs that hold a single element, which stands for all. See ErasedKernel.
  std::bitset<kMaxOperands> repeats = {};
  // A run that is not streamed may be several rows of `count`, this many bytes apart.
  int64_t rows = 1;
  Offsets row_strides = {};
};

// A run of this many bytes repays a call for its first elements, so that its stores are aligned.
inline constexpr int64_t kWorthAligningBytes = 16 << 10;

// Whether ForEachRun would make a single run of these tensors, which then need no iterator.
template <class... Inputs>
bool IsOneRun(int64_t grain, const TensorBase& out, const Inputs&... inputs) {
  return out.numel() < 2 * grain && AllContiguous(out, inputs...) &&
         (BytesToLine(out.data_ptr()) == 0 ||
          out.numel() * out.element_size() < kWorthAligningBytes);
}

using RunFunction = void (*)(const void* context, const Run& run);

struct ErasedKernel {
  RunFunction function;
  const void* context;
  bool takes_rows = false;   // If not, each of its runs is one row, and no input repeats.
  bool only_copies = false;  // If so, a tile may go straight to the output without it.
};

// ForEachRun, with the kernel's type erased.
void ForEachRun(const TensorIterator& iterator, int64_t grain, ErasedKernel kernel);

// The same, for tensors that may be visited in any order. A few evenly spaced elements are spared
// the iterator and the tiles, which would take ten times as long as the kernel.
void ForEachRun(const TensorBase& out, InputList inputs, int64_t grain, ErasedKernel kernel);

// Calls kernel(run) on runs that cover every element once. It must write all of the run's output,
// and not read it. Threads are worth waking for twice `grain` elements.
template <class Kernel>
void ForEachRun(const TensorIterator& iterator, int64_t grain, const Kernel& kernel) {
  const RunFunction erased = [](const void* context, const Run& run) {
    (*static_cast<const Kernel*>(context))(run);
  };
  ForEachRun(iterator, grain, ErasedKernel{erased, &kernel});
}

}  // namespace thaw::native::cpu

#endif  // THAW_ATEN_NATIVE_CPU_RUNS_H_
