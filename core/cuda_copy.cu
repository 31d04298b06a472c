#include <cuda_fp16.h>

#include <algorithm>
#include <cstring>

#include "thaw/core/convert.h"
#include "thaw/core/cuda_check.h"
#include "thaw/core/cuda_memory.h"

namespace thaw::internal {
namespace {

// Innermost dimension first.
struct CopyShape {
  int rank;
  int64_t count;
  int64_t sizes[kMaxRank];
  int64_t to_strides[kMaxRank];
  int64_t from_strides[kMaxRank];
};

// A thread's share of a copy: elements that are a block apart, whose loads are in flight together.
struct Batch {
  static constexpr int kMost = 4;

  int count;
  int64_t to[kMost];  // Offsets, in elements.
  int64_t from[kMost];
};

template <typename Element, typename W>
__device__ __forceinline__ void Load(const void* from, const Batch& batch,
                                     W (&values)[Batch::kMost]) {
#pragma unroll
  for (int i = 0; i < Batch::kMost; ++i) {
    const auto element = static_cast<const Stored<Element>*>(from)[batch.from[i]];
    if constexpr (std::is_same_v<Element, Float16> && std::is_same_v<W, float>) {
      values[i] = __half2float(__ushort_as_half(element.bits));
    } else {
      values[i] = static_cast<W>(Widen<Element>(element));
    }
  }
}

template <typename Element, typename W>
__device__ __forceinline__ void Store(void* to, const Batch& batch,
                                      const W (&values)[Batch::kMost]) {
#pragma unroll
  for (int i = 0; i < Batch::kMost; ++i) {
    if (i >= batch.count) return;
    Element& element = static_cast<Element*>(to)[batch.to[i]];
    if constexpr (std::is_same_v<Element, Float16> && std::is_same_v<W, float>) {
      element.bits = __half_as_ushort(__float2half_rn(values[i]));
    } else {
      element = Narrow<Element>(values[i]);
    }
  }
}

// Complex tensors are converted a part at a time, and never come here.
template <typename Element, typename W>
  requires kIsComplex<Element>
__device__ __forceinline__ void Store(void* /*to*/, const Batch& /*batch*/,
                                      const W (& /*values*/)[Batch::kMost]) {}

template <typename Word>
struct Move {
  __device__ void operator()(const Batch& batch) const {
    Word words[Batch::kMost];
    Load<Word>(from, batch, words);
    Store<Word>(to, batch, words);
  }

  void* to;
  const void* from;
};

// Every thread takes the same branches, so one kernel serves all the dtypes that widen to W.
template <typename W>
struct Convert {
  __device__ void operator()(const Batch& batch) const {
    W values[Batch::kMost] = {};
#define THAW_X(enumerator, type, ...)                                     \
  if constexpr (!kIsComplex<type> && std::is_same_v<Wide<type>, W>) {     \
    if (from_dtype == Dtype::enumerator) Load<type>(from, batch, values); \
  }
    THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)
#undef THAW_X
    switch (to_dtype) {
#define THAW_X(enumerator, type, ...) \
  case Dtype::enumerator:             \
    return Store<type>(to, batch, values);
      THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)
#undef THAW_X
    }
  }

  void* to;
  const void* from;
  Dtype to_dtype;
  Dtype from_dtype;
};

constexpr int64_t kThreads = 256;

// Past the end, a batch repeats the last element, which is then read but not written.
__device__ __forceinline__ Batch BatchAt(int64_t first, const CopyShape& shape) {
  Batch batch{};
  int64_t rest[Batch::kMost];
#pragma unroll
  for (int i = 0; i < Batch::kMost; ++i) {
    batch.count += first + i * kThreads < shape.count ? 1 : 0;
    rest[i] = std::min(first + i * kThreads, shape.count - 1);
  }
  for (int d = 0; d < shape.rank; ++d) {
#pragma unroll
    for (int i = 0; i < Batch::kMost; ++i) {
      const int64_t outer = d + 1 < shape.rank ? rest[i] / shape.sizes[d] : 0;
      const int64_t index = rest[i] - outer * shape.sizes[d];
      batch.to[i] += index * shape.to_strides[d];
      batch.from[i] += index * shape.from_strides[d];
      rest[i] = outer;
    }
  }
  return batch;
}

template <typename Step>
__global__ void CopyKernel(Step step, const __grid_constant__ CopyShape shape) {
  step(BatchAt(blockIdx.x * kThreads * Batch::kMost + threadIdx.x, shape));
}

// No GPU has the memory for more elements than one grid takes.
template <typename Step>
void Launch(const Step& step, const CopyShape& shape) {
  const auto blocks = static_cast<unsigned>((shape.count - 1) / (kThreads * Batch::kMost) + 1);
  CopyKernel<<<blocks, kThreads, 0, cuda::current_stream()>>>(step, shape);
  THAW_CUDA_CHECK(cudaGetLastError());
}

struct ElementBytes {
  uint8_t bytes[sizeof(AnyElement)];
};

// Thread i writes byte i.
__global__ void StoreKernel(uint8_t* to, const __grid_constant__ ElementBytes element) {
  to[threadIdx.x] = element.bytes[threadIdx.x];
}

}  // namespace

void CudaStoreElement(void* to, const void* element, int64_t bytes) {
  ElementBytes copy = {};
  std::memcpy(copy.bytes, element, bytes);
  StoreKernel<<<1, static_cast<unsigned>(bytes), 0, cuda::current_stream()>>>(
      static_cast<uint8_t*>(to), copy);
  THAW_CUDA_CHECK(cudaGetLastError());
}

void CudaCopyStrided(const StridedView& to, const StridedView& from, IntArrayRef sizes) {
  CopyShape shape{.count = 1};
  for (size_t d = sizes.size(); d-- > 0; ++shape.rank) {
    shape.sizes[shape.rank] = sizes[d];
    shape.to_strides[shape.rank] = to.strides[d];
    shape.from_strides[shape.rank] = from.strides[d];
    shape.count *= sizes[d];
  }
  if (to.dtype != from.dtype) {
    return VisitRealDtype(from.dtype, [&]<typename T>(std::type_identity<T>) {
      Launch(Convert<Wide<T>>{to.data, from.data, to.dtype, from.dtype}, shape);
    });
  }
  switch (element_size(to.dtype)) {
    case 1:
      return Launch(Move<uint8_t>{to.data, from.data}, shape);
    case 2:
      return Launch(Move<uint16_t>{to.data, from.data}, shape);
    case 4:
      return Launch(Move<uint32_t>{to.data, from.data}, shape);
    default:
      return Launch(Move<uint64_t>{to.data, from.data}, shape);
  }
}

}  // namespace thaw::internal
