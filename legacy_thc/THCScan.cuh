// Running totals along a dimension.

#ifndef THAW_LEGACY_THC_THCSCAN_CUH_
#define THAW_LEGACY_THC_THCSCAN_CUH_

#include <type_traits>

#include "thaw/legacy_thc/THCVisit.cuh"

namespace legacy_thc {

constexpr int kScanThreads = 512;

template <typename Number>
struct Combine {
  // Unsigned arithmetic wraps, where signed would be undefined.
  using Total = std::conditional_t<std::is_integral_v<Number>, uint64_t, Number>;

  __device__ Total none() const { return multiplies ? 1 : 0; }
  __device__ Total operator()(Total a, Total b) const { return multiplies ? a * b : a + b; }

  bool multiplies;
};

// A block for each slice. It scans a block's width at a time, as Hillis and Steele do.
template <typename T>
__global__ void __launch_bounds__(kScanThreads)
    scanRowsKernel(T* result, const T* source, int64_t length, int64_t resultStride,
                   int64_t sourceStride, Combine<Widened<T>> combine,
                   const __grid_constant__ AnyIndexer starts) {
  __shared__ decltype(combine.none()) totals[kScanThreads];
  for (uint64_t slice = blockIdx.x; slice < starts.count; slice += gridDim.x) {
    const auto offsets = starts(slice);
    auto carried = combine.none();
    for (int64_t i = threadIdx.x; i - threadIdx.x < length; i += kScanThreads) {
      auto total =
          i < length
              ? static_cast<decltype(carried)>(widen(source[offsets.source + i * sourceStride]))
              : combine.none();
      for (unsigned distance = 1; distance <= kScanThreads; distance *= 2) {
        __syncthreads();
        totals[threadIdx.x] = total;
        __syncthreads();
        if (threadIdx.x >= distance) total = combine(totals[threadIdx.x - distance], total);
      }
      if (i < length)
        result[offsets.result + i * resultStride] = narrow<T>(combine(carried, total));
      carried = combine(carried, totals[kScanThreads - 1]);
    }
  }
}

// The shapes have the same sizes. Along any dimension but the last, a thread scans a whole slice.
template <typename T>
void scan(THCState* state, T* result, const THShape& resultShape, const T* source,
          const THShape& sourceShape, int dimension, bool multiplies) {
  if (THShape_nElement(&sourceShape) == 0) return;
  THSlices to;
  THSlices from;
  THShape_slices(&to, &resultShape, dimension);
  THShape_slices(&from, &sourceShape, dimension);
  const Combine<Widened<T>> combine = {multiplies};
  if (dimension >= sourceShape.nDimension - 1) {
    const Loop loop(to.starts, from.starts, Loop::Order::kRowMajor);
    scanRowsKernel<<<static_cast<unsigned>(std::min(loop.count, kMaxGridSize)), kScanThreads, 0,
                     state->stream>>>(result, source, from.length, to.stride, from.stride, combine,
                                      AnyIndexer(loop));
    THCudaCheck(cudaGetLastError());
    return;
  }
  const int64_t length = from.length;
  const int64_t resultStride = to.stride;
  const int64_t sourceStride = from.stride;
  visit(state, to.starts, from.starts, from.starts,
        [=] __device__(int64_t, int64_t r, int64_t s, int64_t) {
          auto total = combine.none();
          for (int64_t i = 0; i < length; ++i) {
            total = combine(total, widen(source[s + i * sourceStride]));
            result[r + i * resultStride] = narrow<T>(total);
          }
        });
}

}  // namespace legacy_thc

#endif  // THAW_LEGACY_THC_THCSCAN_CUH_
