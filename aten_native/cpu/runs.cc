#include "thaw/aten_native/cpu/runs.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "hwy/cache_control.h"
#include "thaw/aten_native/cpu/parallel.h"
#include "thaw/aten_native/cpu/tiles.h"
#include "thaw/aten_native/dtypes.h"

namespace thaw::native::cpu {
namespace {

// Does most of the run in kStreams parts, and returns the rest.
Run RunInParts(const RunKernel& kernel, const Run& whole) {
  const Run run = kernel.Align(whole);
  const int64_t piece = kPieceBytes / kernel.sizes[0];
  const int64_t part = StreamLength(run.count / (kStreams * piece)) * piece;
  const int64_t count = kStreams * part;
  if (part > 0) kernel.function(kernel.context, {run.data, count, run.index, run.stream, part});
  return kernel.Part(run, count, run.count - count);
}

void RunPacked(const TensorIterator& iterator, int64_t grain, const RunKernel& kernel) {
  // Threads part at multiples of this, so that they share no line of an aligned output.
  constexpr int64_t kStep = 256;
  const Run all{iterator.data, iterator.axes.count(), 0, ShouldStream(iterator)};
  // From the last-level cache, one stream is as fast on a Xeon. On a Zen 5 it is twice as fast, and
  // so it is in place.
  const bool in_parts = iterator.order == Order::kMemory && all.stream;
  // The captures are copies, so that a thread finds all it needs in a few adjacent cache lines.
  ParallelFor(CeilDiv(all.count, kStep), CeilDiv(grain, kStep), [=](int64_t begin, int64_t end) {
    const Run run =
        kernel.Part(all, begin * kStep, std::min(end * kStep, all.count) - begin * kStep);
    kernel(in_parts ? RunInParts(kernel, run) : run);
    if (run.stream) hwy::FlushStream();
  });
}

// The most elements that RunFew takes.
constexpr int64_t kFew = 256;

// The distance in elements from each of `tensor` to the next, if it stays the same when the tensor
// is broadcast to `count` elements.
std::optional<int64_t> EvenStep(const TensorBase& tensor, int64_t count) {
  if (tensor.numel() == 1) return 0;
  if (tensor.numel() != count) return std::nullopt;
  if (tensor.is_contiguous()) return 1;
  int64_t step = 0;
  int64_t inner = 1;
  for (int64_t d = tensor.dim() - 1; d >= 0; inner *= tensor.sizes()[d--]) {
    if (inner == 1) step = tensor.strides()[d];
    if (tensor.sizes()[d] > 1 && tensor.strides()[d] != step * inner) return std::nullopt;
  }
  return step;
}

void CopyEvenly(void* to, int64_t to_step, const void* from, int64_t from_step, int64_t count,
                int64_t element_size) {
  VisitWord(element_size, [&]<class Word>(Word) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      std::memcpy(static_cast<Word*>(to) + i * to_step,
                  static_cast<const Word*>(from) + i * from_step, sizeof(Word));
    }
  });
}

// Makes one run of the tensors, unless one of them is not evenly spaced.
bool RunFew(const TensorBase& out, InputList inputs, ErasedKernel kernel) {
  const int64_t count = out.numel();
  const int64_t out_step = EvenStep(out, count).value_or(0);
  if (out_step == 0) return false;
  alignas(kCacheLine) std::byte buffers[kMaxOperands][kFew * sizeof(uint64_t)];
  Run run{{buffers[0]}, count, 0, false};
  int k = 1;
  for (const TensorBase* input : inputs) {
    const std::optional<int64_t> step = EvenStep(*input, count);
    if (!step) return false;
    CopyEvenly(buffers[k], 1, input->data_ptr(), *step, count, input->element_size());
    run.data[k] = buffers[k];
    ++k;
  }
  kernel.function(kernel.context, run);
  CopyEvenly(out.data_ptr(), out_step, buffers[0], 1, count, out.element_size());
  return true;
}

}  // namespace

void ForEachRun(const TensorIterator& iterator, int64_t grain, ErasedKernel kernel) {
  const RunKernel bound{kernel, iterator.element_sizes};
  if (iterator.is_packed()) return RunPacked(iterator, grain, bound);
  RunTiles(iterator, grain, bound);
}

void ForEachRun(const TensorBase& out, InputList inputs, int64_t grain, ErasedKernel kernel) {
  if (out.numel() <= kFew && inputs.size() < kMaxOperands && RunFew(out, inputs, kernel)) return;
  ForEachRun(TensorIterator(out, inputs), grain, kernel);
}

}  // namespace thaw::native::cpu
