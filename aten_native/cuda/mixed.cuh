// The elementwise loop for operands that differ in type.

#ifndef THAW_ATEN_NATIVE_CUDA_MIXED_CUH_
#define THAW_ATEN_NATIVE_CUDA_MIXED_CUH_

#include <algorithm>
#include <cstdint>

#include "thaw/aten_native/cuda/chunk.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/cuda/walk.cuh"
#include "thaw/aten_native/iterator.h"

namespace thaw::native::cuda {
namespace mixed {

template <int kSize, class Out, class Function, class... Chunks>
__device__ __forceinline__ Chunk<Out, kSize> Apply(const Function& function,
                                                   const Chunks&... inputs) {
  Chunk<Out, kSize> result;
  for (int i = 0; i < kSize; ++i) result.elements[i] = function(inputs.elements[i]...);
  return result;
}

template <int kSize, class Function, class Out, class... In>
__global__ void __launch_bounds__(kBlockSize)
    MapPacked(Function function, int64_t length, Out* out, const In*... inputs) {
  const int64_t first = GlobalThread() * kSize;
  if (first >= length) return;
  const auto count = static_cast<int>(std::min<int64_t>(kSize, length - first));
  Apply<kSize, Out>(function, Chunk<In, kSize>::Load(inputs + first, sizeof(In), count)...)
      .Store(out + first, sizeof(Out), count);
}

// A function of elements, as a formula of lanes.
template <class Out, class Function>
struct OnLanes {
  template <int kUnits, class... In>
  __device__ __forceinline__ auto operator()(math::Lanes<In, kUnits>... inputs) const {
    math::Lanes<Out, kUnits> result;
    for (int i = 0; i < kUnits; ++i) result.units[i] = function(inputs.units[i]...);
    return result;
  }

  Function function;
};

}  // namespace mixed

// Queues out = function(inputs...) for each element, of tensors whose elements stand for these
// types. The function takes floats in the place of halves too.
template <class Out, class... In, class Function, class... Tensors>
void MapEach(const Function& function, Promoted out, const Tensors&... inputs) {
  // A thread needs this much on its way to keep the memory busy.
  constexpr int kSize =
      std::min<int>(16, (sizeof...(In) == 1 ? 32 : 16) / std::max({sizeof(Out), sizeof(In)...}));
  if (AreAsStored(out, inputs...) && AllContiguous(out.stored(), inputs.stored()...)) {
    return Launch(mixed::MapPacked<kSize, Function, Out, In...>,
                  {CeilDiv(out.numel(), kSize * kBlockSize)}, function, out.numel(),
                  static_cast<Out*>(out.stored().data_ptr()),
                  static_cast<const In*>(inputs.stored().data_ptr())...);
  }
  Walk<Computed<Out>, Computed<In>...>(mixed::OnLanes<Computed<Out>, Function>{function},
                                       TensorIterator(out.stored(), {&inputs.stored()...}),
                                       {out, inputs...});
}

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_MIXED_CUH_
