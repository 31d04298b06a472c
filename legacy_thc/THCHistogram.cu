#include "thaw/legacy_thc/THCApply.cuh"

namespace legacy_thc {
namespace {

template <typename T>
struct Bins {
  T* counts;
  int64_t size;
  int64_t stride;
  T low;
  T high;
};

template <typename T>
__global__ void __launch_bounds__(kApplyThreads) clearKernel(Bins<T> bins) {
  const int64_t threads = int64_t{gridDim.x} * kApplyThreads;
  for (int64_t i = int64_t{blockIdx.x} * kApplyThreads + threadIdx.x; i < bins.size; i += threads) {
    bins.counts[i * bins.stride] = 0;
  }
}

template <typename T>
__global__ void __launch_bounds__(kApplyThreads)
    countKernel(Bins<T> bins, const T* source, int* fault,
                const __grid_constant__ AnyIndexer indexer) {
  const uint64_t threads = uint64_t{gridDim.x} * kApplyThreads;
  for (uint64_t i = uint64_t{blockIdx.x} * kApplyThreads + threadIdx.x; i < indexer.count;
       i += threads) {
    const T x = source[indexer(i).source];
    if (!(x >= bins.low && x <= bins.high)) continue;
    const T position = (x - bins.low) / (bins.high - bins.low) * static_cast<T>(bins.size);
    if (isnan(position)) {
      atomicMax(fault, 1);
      continue;
    }
    const int64_t bin = std::min(static_cast<int64_t>(position), bins.size - 1);
    atomicAdd(&bins.counts[bin * bins.stride], T{1});
  }
}

// r has one dimension, which is not empty.
template <typename Tensor, typename T>
void countInBins(THCState* state, Tensor* r, const Tensor* t, T low, T high) {
  checkResult(r->shape);
  const Loop loop(t->shape, t->shape, Loop::Order::kRowMajor);
  const Bins<T> bins = {dataOf(r), r->shape.size[0], r->shape.stride[0], low, high};
  clearKernel<<<applyBlocks(bins.size), kApplyThreads, 0, state->stream>>>(bins);
  THCudaCheck(cudaGetLastError());
  if (loop.count == 0) return;
  const FaultFlag fault(state, /*needed=*/true);
  countKernel<<<applyBlocks(loop.count), kApplyThreads, 0, state->stream>>>(
      bins, dataOf(t), fault.data(), AnyIndexer(loop));
  THCudaCheck(cudaGetLastError());
  if (fault.read() != 0) THError("the range [%g, %g] cannot be divided into bins", low, high);
}

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCHistogram.inc"
#include "thaw/legacy_th/THEachType.h"
