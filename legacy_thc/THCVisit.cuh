// The loop of the ops whose tensors differ in type, or are not walked element by element.

#ifndef THAW_LEGACY_THC_THCVISIT_CUH_
#define THAW_LEGACY_THC_THCVISIT_CUH_

#include "thaw/legacy_thc/THCApply.cuh"

namespace legacy_thc {

template <typename Visit, typename Indexer>
__global__ void __launch_bounds__(kApplyThreads)
    visitKernel(Visit visit, const __grid_constant__ Indexer first,
                const __grid_constant__ Indexer second) {
  using Index = typename Indexer::Index;
  const Index threads = Index{gridDim.x} * kApplyThreads;
  for (Index i = Index{blockIdx.x} * kApplyThreads + threadIdx.x; i < first.count; i += threads) {
    const auto offsets = first(i);
    visit(i, offsets.result, offsets.source, second(i).source);
  }
}

// Calls body(number, offset in a, offset in b, offset in c) for each element of three shapes that
// have the same sizes. The numbers are row-major, and the offsets are from the first element.
template <bool kIsPointwise = false, typename Visit>
void visit(THCState* state, const THShape& a, const THShape& b, const THShape& c, Visit body) {
  const Loop first(a, b, Loop::Order::kRowMajor);
  const Loop second(a, c, Loop::Order::kRowMajor);
  if (first.count == 0) return;
  const auto launch = [&](const auto&... indexers) {
    visitKernel<<<applyBlocks(first.count), kApplyThreads, 0, state->stream>>>(body, indexers...);
  };
  if constexpr (kIsPointwise) {
    launchWithIndexers(launch, first, second);
  } else {
    launch(AnyIndexer(first), AnyIndexer(second));
    THCudaCheck(cudaGetLastError());
  }
}

// With at least one dimension, of which `dimension` has changed places with the last.
inline THShape lastAxis(THShape shape, int dimension) {
  THShape_checkAxis(&shape, dimension, 3);
  if (shape.nDimension == 0) THShape_unsqueeze1d(&shape, &shape, 0);
  THShape_transpose(&shape, &shape, dimension, shape.nDimension - 1);
  return shape;
}

// With the first element along `dimension` repeated `size` times.
inline THShape repeated(THShape shape, int dimension, int64_t size) {
  if (shape.nDimension == 0) THShape_unsqueeze1d(&shape, &shape, 0);
  shape.size[dimension] = size;
  shape.stride[dimension] = 0;
  return shape;
}

// Those sizes, row-major.
inline THShape packed(const THShape& model) {
  THShape shape;
  THShape_init(&shape, 0, model.nDimension, model.size, nullptr);
  return shape;
}

}  // namespace legacy_thc

#endif  // THAW_LEGACY_THC_THCVISIT_CUH_
