// A thread's few neighbouring elements, which it moves with one instruction if they allow it.

#ifndef THAW_ATEN_NATIVE_CUDA_CHUNK_CUH_
#define THAW_ATEN_NATIVE_CUDA_CHUNK_CUH_

#include <cstdint>
#include <type_traits>

namespace thaw::native::cuda {

template <class T, int kSize>
struct Chunk {
  // The elements are `stride` bytes apart. Only the first `count` are touched, and the others are
  // 0.
  static __device__ __forceinline__ Chunk Load(const void* first, int64_t stride, int count) {
    Chunk chunk;
    if (IsWhole(first, stride, count)) {
      Unit units[kUnits];
      for (int u = 0; u < kUnits; ++u) units[u] = static_cast<const Unit*>(first)[u];
      memcpy(&chunk, units, sizeof chunk);
    } else if (stride == 0) {
      const T element = *static_cast<const T*>(first);
      for (T& each : chunk.elements) each = element;
    } else {
      for (int i = 0; i < kSize; ++i) {
        chunk.elements[i] =
            i < count ? *reinterpret_cast<const T*>(static_cast<const char*>(first) + i * stride)
                      : T();
      }
    }
    return chunk;
  }

  __device__ __forceinline__ void Store(void* first, int64_t stride, int count) const {
    if (IsWhole(first, stride, count)) {
      Unit units[kUnits];
      memcpy(units, this, sizeof units);
      for (int u = 0; u < kUnits; ++u) static_cast<Unit*>(first)[u] = units[u];
      return;
    }
    for (int i = 0; i < kSize; ++i) {
      if (i < count) *reinterpret_cast<T*>(static_cast<char*>(first) + i * stride) = elements[i];
    }
  }

  T elements[kSize];

 private:
  static constexpr int kBytes = sizeof(T) * kSize;
  using Unit = std::conditional_t<
      kBytes >= 16, uint4,
      std::conditional_t<kBytes == 8, uint2, std::conditional_t<kBytes == 4, uint32_t, uint16_t>>>;
  static constexpr int kUnits = kBytes / sizeof(Unit);

  static __device__ __forceinline__ bool IsWhole(const void* first, int64_t stride, int count) {
    return count >= kSize && stride == sizeof(T) &&
           reinterpret_cast<uintptr_t>(first) % sizeof(Unit) == 0;
  }
};

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_CHUNK_CUH_
