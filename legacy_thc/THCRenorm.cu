#include "thaw/legacy_thc/THCReduceAll.cuh"

namespace legacy_thc {
namespace {

template <typename Sum>
struct Norm {
  __device__ Sum of(Sum x) const { return isinf(p) ? fabs(x) : pow(fabs(x), p); }
  __device__ Sum merge(Sum a, Sum b) const { return isinf(p) ? (a > b ? a : b) : a + b; }
  __device__ Sum finish(Sum total) const { return isinf(p) ? total : pow(total, 1 / p); }

  Sum p;
};

// A warp for each slice. `slices` finds their starts, and `elements` the rest from there.
template <typename T, typename Sum>
__global__ void __launch_bounds__(kWarpSize)
    renormKernel(T* result, const T* source, Norm<Sum> reducer, Sum maxnorm, Loop::Dimension slices,
                 const __grid_constant__ AnyIndexer elements) {
  for (int64_t slice = blockIdx.x; slice < slices.size; slice += gridDim.x) {
    T* const to = result + slice * slices.resultStride;
    const T* const from = source + slice * slices.sourceStride;
    Sum total = 0;
    for (uint64_t i = threadIdx.x; i < elements.count; i += kWarpSize) {
      total = reducer.merge(total, reducer.of(widen(from[elements(i).source])));
    }
    const Sum norm = reducer.finish(__shfl_sync(kWholeWarp, mergeOverWarp(reducer, total), 0));
    const Sum scale = norm > maxnorm ? maxnorm / (norm + static_cast<Sum>(1e-7)) : 1;
    for (uint64_t i = threadIdx.x; i < elements.count; i += kWarpSize) {
      const auto offsets = elements(i);
      to[offsets.result] = narrow<T>(widen(from[offsets.source]) * scale);
    }
  }
}

// r has the sizes of t.
template <typename Tensor, typename Sum>
void renorm(THCState* state, Tensor* r, const Tensor* t, Sum p, int dimension, Sum maxnorm) {
  checkResult(r->shape);
  if (THShape_nElement(&t->shape) == 0) return;
  THShape to;
  THShape from;
  THShape_select(&to, &r->shape, dimension, 0);
  THShape_select(&from, &t->shape, dimension, 0);
  const Loop::Dimension slices = {t->shape.size[dimension], r->shape.stride[dimension],
                                  t->shape.stride[dimension]};
  const auto blocks = static_cast<unsigned>(std::min(slices.size, kMaxGridSize));
  renormKernel<<<blocks, kWarpSize, 0, state->stream>>>(
      dataOf(r), dataOf(t), Norm<Sum>{p}, maxnorm, slices,
      AnyIndexer(Loop(to, from, Loop::Order::kRowMajor)));
  THCudaCheck(cudaGetLastError());
}

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCRenorm.inc"
#include "thaw/legacy_th/THEachType.h"
