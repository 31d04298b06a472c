// Axes, in the form that a CUDA kernel takes.

#ifndef THAW_ATEN_NATIVE_CUDA_INDEXER_CUH_
#define THAW_ATEN_NATIVE_CUDA_INDEXER_CUH_

#include <array>
#include <bit>
#include <cstdint>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/core/storage.h"

namespace thaw::native::cuda {

// Division of numbers below 2^63 by a positive constant, as a multiplication. This is Granlund and
// Montgomery's "Division by invariant integers using multiplication", section 4.
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(int64_t value) : value_(value) {
    const auto d = static_cast<uint64_t>(value);
    const uint64_t excess = std::bit_ceil(d) - d;
    const auto fraction = static_cast<uint64_t>((static_cast<__uint128_t>(excess) << 64) / d);
    multiplier_ = fraction + 1;
    narrow_multiplier_ = static_cast<uint32_t>(fraction >> 32) + 1;
    shift_ = static_cast<int>(std::bit_width(d - 1));
  }

  __host__ __device__ int64_t value() const { return value_; }

  __device__ int64_t Quotient(int64_t n) const {
    const auto narrow = static_cast<uint32_t>(n);
    // The GPU multiplies 32 bits at a time.
    const uint64_t sum = n <= INT32_MAX ? __umulhi(narrow, narrow_multiplier_) + narrow
                                        : __umul64hi(n, multiplier_) + n;
    return static_cast<int64_t>(sum >> shift_);
  }

  __device__ int64_t Remainder(int64_t n) const { return n - Quotient(n) * value_; }

 private:
  int64_t value_;
  uint64_t multiplier_;
  uint32_t narrow_multiplier_;
  int shift_;
};

// From a step of the loops to the byte offsets of kOperands operands. Take it as a
// `const __grid_constant__` parameter, or each thread will copy it to local memory.
template <int kOperands>
struct Indexer {
  struct Loop {
    Divisor size;
    int64_t strides[kOperands];
  };

  // A launch takes longer the more bytes its parameters have, so only the usual ranks fit here.
  static constexpr int kInline = 8;

  __device__ std::array<int64_t, kOperands> operator()(int64_t index) const {
    std::array<int64_t, kOperands> offsets{};
    const auto step = [&](const Loop& loop, bool is_last) {
      const int64_t outer = is_last ? 0 : loop.size.Quotient(index);
      const int64_t position = index - outer * loop.size.value();
      for (int k = 0; k < kOperands; ++k) offsets[k] += position * loop.strides[k];
      index = outer;
    };
#pragma unroll 1
    for (int d = 0; d < min(rank, kInline); ++d) step(loops[d], d + 1 == rank);
#pragma unroll 1
    for (int d = kInline; d < rank; ++d) step(more_loops[d - kInline], d + 1 == rank);
    return offsets;
  }

  int rank = 0;
  Loop loops[kInline];
  const Loop* more_loops = nullptr;  // In the GPU's memory.
};

template <class T>
__device__ T& At(T* base, int64_t bytes) {
  return *reinterpret_cast<T*>(reinterpret_cast<char*>(base) + bytes);
}

inline constexpr int kStridedUnits = 4;

// A thread takes kStridedUnits steps of the loops, a block apart, so that neighbouring threads
// touch neighbouring elements. This finds the offsets of those from step `first` on.
template <int kOperands>
__device__ __forceinline__ void FindSteps(
    const Indexer<kOperands>& indexer, int64_t first,
    std::array<int64_t, size_t{kOperands}> (&offsets)[kStridedUnits]) {
  offsets[0] = indexer(first);
  const auto& inner = indexer.loops[0];
  const bool in_one_row =
      inner.size.Remainder(first) + (kStridedUnits - 1) * kBlockSize < inner.size.value();
#pragma unroll
  for (int i = 1; i < kStridedUnits; ++i) {
    for (int k = 0; k < kOperands; ++k) {
      offsets[i][k] = offsets[i - 1][k] + kBlockSize * inner.strides[k];
    }
    if (!in_one_row) offsets[i] = indexer(first + i * kBlockSize);
  }
}

// Unlike a copy from the host, this needs no wait, and a graph can replay it.
template <class T>
__global__ void StoreParameter(T* to, const __grid_constant__ T value) {
  *to = value;
}

// Makes an Indexer, and must live until the kernel that takes it has been queued.
template <int kOperands>
class HostIndexer : public Indexer<kOperands> {
 public:
  // For the loops from `first_axis` outwards, and the operands from `first_operand` on.
  explicit HostIndexer(const Axes& axes, int first_axis = 0, int first_operand = 0) {
    Overflow overflow;
    int& rank = this->rank;
    for (int d = first_axis; d < axes.rank() && axes.count() > 0; ++d, ++rank) {
      const Axis axis = axes[d];
      Loop& loop = rank < kInline ? this->loops[rank] : overflow[rank - kInline];
      loop.size = Divisor(axis.size);
      for (int k = 0; k < kOperands; ++k) loop.strides[k] = axis.strides[first_operand + k];
    }
    if (rank > kInline) Upload(overflow);
  }

 private:
  using Loop = typename Indexer<kOperands>::Loop;
  static constexpr int kInline = Indexer<kOperands>::kInline;
  using Overflow = std::array<Loop, kMaxRank - kInline>;

  void Upload(const Overflow& overflow) {
    int device = 0;
    THAW_CUDA_CHECK(cudaGetDevice(&device));
    storage_ = internal::Storage::Allocate(sizeof(overflow), Device(Backend::kCuda, device));
    auto* to = reinterpret_cast<Overflow*>(storage_->data);
    Launch(StoreParameter<Overflow>, {.x = 1, .threads = 1}, to, overflow);
    this->more_loops = reinterpret_cast<const Loop*>(to);
  }

  internal::Ref<internal::Storage> storage_;
};

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_INDEXER_CUH_
