// The elementwise loop for operands that differ in type.

#ifndef THAW_ATEN_NATIVE_CUDA_MIXED_CUH_
#define THAW_ATEN_NATIVE_CUDA_MIXED_CUH_

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "thaw/aten_native/cuda/chunk.cuh"
#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/iterator.h"

namespace thaw::native::cuda {
namespace mixed {

// The innermost loop is a row, which is cut into a chunk for each thread.
template <int kOperands>
struct Rows {
  std::array<char*, kOperands> data;
  std::array<int64_t, kOperands> strides;  // Along a row.
  int64_t length;
  Divisor chunks_in_row;
  int64_t chunks;
  Indexer<kOperands> outer;
};

template <int kSize, class Out, class Function, class... Chunks>
__device__ __forceinline__ Chunk<Out, kSize> Apply(const Function& function,
                                                   const Chunks&... inputs) {
  Chunk<Out, kSize> result;
  for (int i = 0; i < kSize; ++i) result.elements[i] = function(inputs.elements[i]...);
  return result;
}

template <int kSize, class Function, class Out, class... In>
__global__ void __launch_bounds__(kBlockSize)
    MapChunks(Function function, const __grid_constant__ Rows<1 + sizeof...(In)> rows) {
  const int64_t chunk = GlobalThread();
  if (chunk >= rows.chunks) return;
  const int64_t row = rows.outer.rank == 0 ? 0 : rows.chunks_in_row.Quotient(chunk);
  const int64_t column = (chunk - row * rows.chunks_in_row.value()) * kSize;
  const auto count = static_cast<int>(std::min<int64_t>(kSize, rows.length - column));
  const auto offsets = rows.outer(row);
  const auto at = [&](size_t k) { return rows.data[k] + offsets[k] + column * rows.strides[k]; };
  [&]<size_t... kInput>(std::index_sequence<kInput...>) {
    Apply<kSize, Out>(function,
                      Chunk<In, kSize>::Load(at(kInput + 1), rows.strides[kInput + 1], count)...)
        .Store(at(0), rows.strides[0], count);
  }(std::index_sequence_for<In...>());
}

// For packed operands, which need no indexer and so launch sooner.
template <int kSize, class Function, class Out, class... In>
__global__ void __launch_bounds__(kBlockSize)
    MapPacked(Function function, int64_t length, Out* out, const In*... inputs) {
  const int64_t first = GlobalThread() * kSize;
  if (first >= length) return;
  const auto count = static_cast<int>(std::min<int64_t>(kSize, length - first));
  Apply<kSize, Out>(function, Chunk<In, kSize>::Load(inputs + first, sizeof(In), count)...)
      .Store(out + first, sizeof(Out), count);
}

}  // namespace mixed

// Queues out = function(inputs...) for each element, of tensors that are read and written as these
// types.
template <class Out, class... In, class Function, class... Tensors>
void MapEach(const Function& function, const TensorBase& out, const Tensors&... inputs) {
  constexpr int kOperands = 1 + sizeof...(In);
  // A thread needs this much on its way to keep the memory busy.
  constexpr int kSize =
      std::min<int>(16, (sizeof...(In) == 1 ? 32 : 16) / std::max({sizeof(Out), sizeof(In)...}));
  if (out.is_contiguous() && ((inputs.is_contiguous() && inputs.numel() == out.numel()) && ...)) {
    return Launch(mixed::MapPacked<kSize, Function, Out, In...>,
                  {CeilDiv(out.numel(), kSize * kBlockSize)}, function, out.numel(),
                  static_cast<Out*>(out.data_ptr()), static_cast<const In*>(inputs.data_ptr())...);
  }
  const TensorIterator iterator(out, {&inputs...});
  const Axis row = iterator.axes[0];
  if (row.size == 0) return;
  const HostIndexer<kOperands> outer(iterator.axes, 1);
  const int64_t across = CeilDiv(row.size, kSize);
  mixed::Rows<kOperands> rows = {
      {}, {}, row.size, Divisor(across), iterator.axes.count() / row.size * across, outer};
  for (int k = 0; k < kOperands; ++k) {
    rows.data[k] = reinterpret_cast<char*>(iterator.data[k]);
    rows.strides[k] = row.strides[k];
  }
  Launch(mixed::MapChunks<kSize, Function, Out, In...>, {CeilDiv(rows.chunks, kBlockSize)},
         function, rows);
}

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_MIXED_CUH_
