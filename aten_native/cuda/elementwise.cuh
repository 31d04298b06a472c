// The elementwise loop of the CUDA kernels. Packed and transposed tensors of one dtype have kernels
// here, and all others go to walk.cuh.

#ifndef THAW_ATEN_NATIVE_CUDA_ELEMENTWISE_CUH_
#define THAW_ATEN_NATIVE_CUDA_ELEMENTWISE_CUH_

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/cuda/pack.cuh"
#include "thaw/aten_native/cuda/walk.cuh"
#include "thaw/aten_native/iterator.h"
#include "thaw/aten_native/math/lanes-inl.h"

namespace thaw::native::cuda {
namespace elementwise {

// The output, then the inputs.
template <class T, int kOperands>
using Operands = std::array<T*, kOperands>;

template <class Formula, class V, size_t... kInput>
__device__ V Apply(const Formula& formula, const V* inputs, std::index_sequence<kInput...>) {
  return formula(inputs[kInput]...);
}

template <class Formula, class V, size_t kInputs>
__device__ V Apply(const Formula& formula, const V (&inputs)[kInputs]) {
  return Apply(formula, inputs, std::make_index_sequence<kInputs>());
}

// A block holds its place until its last warp is done, and small ones leave less of the GPU idle.
inline constexpr int kPackedBlockSize = 128;

// A thread takes one aligned pack of the output. The packs at the two ends may be partial, and an
// input may be aligned otherwise; those go element by element, through the same formula.
template <class T, int kOperands, class Formula>
__global__ void __launch_bounds__(kPackedBlockSize)
    Packed(Formula formula, Operands<T, kOperands> data, int64_t count) {
  constexpr int kSize = Pack<T>::kSize;
  const int64_t first = GlobalThread() * kSize - Misalignment(data[0]);
  if (first >= count) return;
  const bool whole = first >= 0 && first + kSize <= count;
  const int begin = first < 0 ? static_cast<int>(-first) : 0;
  const int end = count - first < kSize ? static_cast<int>(count - first) : kSize;

  math::Lanes<Computed<T>, kSize> inputs[kOperands - 1];
#pragma unroll
  for (int k = 1; k < kOperands; ++k) {
    const T* from = data[k] + first;
    auto& lanes = inputs[k - 1].units;
    if (whole && Misalignment(from) == 0) {
      const Pack<T> pack = Pack<T>::Load(from);
      for (int i = 0; i < kSize; ++i) lanes[i] = Widen(pack.elements[i]);
    } else {
      for (int i = 0; i < kSize; ++i) lanes[i] = i >= begin && i < end ? Widen(from[i]) : 0;
    }
  }

  const auto result = Apply(formula, inputs);
  Pack<T> pack;
  for (int i = 0; i < kSize; ++i) pack.elements[i] = Narrow<T>(result.units[i]);
  if (whole) return pack.Store(data[0] + first);
  for (int i = 0; i < kSize; ++i) {
    if (i >= begin && i < end) data[0][first + i] = pack.elements[i];
  }
}

// The side of a square tile, in elements.
template <class T>
inline constexpr int kTileSide = sizeof(T) == 8 ? 32 : 64;

// A block's work when an input is transposed: the output is packed along the columns, and that
// input along the rows.
template <int kOperands>
struct Tiling {
  Axis columns;
  Axis rows;
  Divisor across;  // Of a plane, in tiles.
  Divisor down;
  Indexer<kOperands> planes;
};

// Each input is read along whichever side has the smaller stride, and turned in shared memory.
template <class T, int kOperands, class Formula>
__global__ void __launch_bounds__(kBlockSize)
    Tiled(Formula formula, Operands<T, kOperands> data,
          const __grid_constant__ Tiling<kOperands> tiling) {
  constexpr int kSide = kTileSide<T>;
  constexpr int kLinesAtOnce = kBlockSize / kSide;
  constexpr int kUnits = kSide / kLinesAtOnce;
  // An odd length puts the elements of a column in different banks.
  __shared__ Computed<T> tile[kSide][kSide + 1];

  const int64_t band = tiling.across.Quotient(blockIdx.x);
  const int64_t plane = tiling.down.Quotient(band);
  const int64_t column = (blockIdx.x - band * tiling.across.value()) * kSide;
  const int64_t row = (band - plane * tiling.down.value()) * kSide;
  const auto width = static_cast<int>(std::min<int64_t>(tiling.columns.size - column, kSide));
  const auto height = static_cast<int>(std::min<int64_t>(tiling.rows.size - row, kSide));
  const auto offsets = tiling.planes(plane);
  const auto corner = [&](int k) {
    return offsets[k] + row * tiling.rows.strides[k] + column * tiling.columns.strides[k];
  };
  const int lane = threadIdx.x % kSide;
  const int line = threadIdx.x / kSide;

  math::Lanes<Computed<T>, kUnits> inputs[kOperands - 1];
#pragma unroll
  for (int k = 1; k < kOperands; ++k) {
    const bool turn = ::abs(tiling.rows.strides[k]) < ::abs(tiling.columns.strides[k]);
    const int64_t lane_stride = (turn ? tiling.rows : tiling.columns).strides[k];
    const int64_t line_stride = (turn ? tiling.columns : tiling.rows).strides[k];
    const int lines = lane >= (turn ? height : width) ? 0 : turn ? width : height;
    auto& units = inputs[k - 1].units;
    int64_t offset = corner(k) + lane * lane_stride + line * line_stride;
    for (int i = 0; i < kUnits; ++i, offset += kLinesAtOnce * line_stride) {
      units[i] = line + i * kLinesAtOnce < lines ? Widen(At(data[k], offset)) : 0;
    }
    if (!turn) continue;
    if (k > 1) __syncthreads();
    for (int i = 0; i < kUnits; ++i) tile[line + i * kLinesAtOnce][lane] = units[i];
    __syncthreads();
    for (int i = 0; i < kUnits; ++i) units[i] = tile[lane][line + i * kLinesAtOnce];
  }

  if (lane >= width) return;
  const auto result = Apply(formula, inputs);
  int64_t offset = corner(0) + lane * tiling.columns.strides[0] + line * tiling.rows.strides[0];
  for (int i = 0; i < kUnits; ++i, offset += kLinesAtOnce * tiling.rows.strides[0]) {
    if (line + i * kLinesAtOnce < height) At(data[0], offset) = Narrow<T>(result.units[i]);
  }
}

template <class T, int kOperands, class Formula>
void LaunchTiled(const Formula& formula, const Operands<T, kOperands>& data, const Axes& axes,
                 int row_axis) {
  Axes planes;
  for (int d = 1; d < axes.rank(); ++d) {
    if (d != row_axis) planes.Append(axes[d]);
  }
  const int64_t across = CeilDiv(axes[0].size, kTileSide<T>);
  const int64_t down = CeilDiv(axes[row_axis].size, kTileSide<T>);
  Launch(Tiled<T, kOperands, Formula>, {across * down * planes.count()}, formula, data,
         {axes[0], axes[row_axis], Divisor(across), Divisor(down), HostIndexer<kOperands>(planes)});
}

template <class T, int kOperands, class Formula>
void LaunchPacked(const Formula& formula, const Operands<T, kOperands>& data, int64_t count) {
  if (count == 0) return;
  const int64_t blocks = CeilDiv(count + Misalignment(data[0]), kPackedBlockSize * Pack<T>::kSize);
  Launch(Packed<T, kOperands, Formula>, {.x = blocks, .threads = kPackedBlockSize}, formula, data,
         count);
}

// The loop that is to be the rows of tiles, or 0 for no tiles. Most of a thinner tile's threads
// would be idle, and the cache then does as well.
inline int TiledAxis(const TensorIterator& iterator) {
  const int transposed = iterator.TransposedAxis();
  return std::min(iterator.axes[0].size, iterator.axes[transposed].size) >= 16 ? transposed : 0;
}

template <class T, int kOperands>
Operands<T, kOperands> OperandsOf(const TensorIterator& iterator) {
  Operands<T, kOperands> data;
  for (int k = 0; k < kOperands; ++k) data[k] = reinterpret_cast<T*>(iterator.data[k]);
  return data;
}

template <class T, class... Tensors>
Operands<T, sizeof...(Tensors)> DataOf(const Tensors&... tensors) {
  return {static_cast<T*>(Promoted(tensors).stored().data_ptr())...};
}

// For tensors that are not one contiguous run each, but may be one in another order.
template <class T, class Formula, class... Inputs>
void LaunchUntiled(const Formula& formula, const TensorIterator& iterator, Promoted out,
                   const Inputs&... inputs) {
  if (iterator.is_packed() && AreAsStored(out, inputs...)) {
    constexpr int kOperands = 1 + sizeof...(Inputs);
    return LaunchPacked<T, kOperands>(formula, OperandsOf<T, kOperands>(iterator),
                                      iterator.axes.count());
  }
  using Lane = Computed<T>;
  Walk<Lane, std::conditional_t<true, Lane, Inputs>...>(formula, iterator, {out, inputs...});
}

}  // namespace elementwise

// Queues out = formula(inputs...), for tensors of any layout whose elements stand for T.
//
// The formula maps math::Lanes of Computed<T>, with any number of units, to the same. A lane's
// result may not depend on its neighbours, which past the ends of the tensor may be 0.
template <class T, class Formula, class... Inputs>
void Map(const Formula& formula, Promoted out, const Inputs&... inputs) {
  constexpr int kOperands = 1 + sizeof...(Inputs);
  const bool as_stored = AreAsStored(out, inputs...);
  if (as_stored && AllContiguous(out.stored(), Promoted(inputs).stored()...)) {
    return elementwise::LaunchPacked<T, kOperands>(formula, elementwise::DataOf<T>(out, inputs...),
                                                   out.numel());
  }
  const TensorIterator iterator(out.stored(), {&Promoted(inputs).stored()...});
  const int row_axis = as_stored ? elementwise::TiledAxis(iterator) : 0;
  if (row_axis == 0) return elementwise::LaunchUntiled<T>(formula, iterator, out, inputs...);
  elementwise::LaunchTiled<T, kOperands>(formula, elementwise::OperandsOf<T, kOperands>(iterator),
                                         iterator.axes, row_axis);
}

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_ELEMENTWISE_CUH_
