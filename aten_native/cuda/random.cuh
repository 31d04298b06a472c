// The loop of the GPU's random fills. random.h says which bits an element gets.

#ifndef THAW_ATEN_NATIVE_CUDA_RANDOM_CUH_
#define THAW_ATEN_NATIVE_CUDA_RANDOM_CUH_

#include <curand_philox4x32_x.h>

#include <algorithm>
#include <cstdint>

#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/launch.cuh"
#include "thaw/aten_native/cuda/pack.cuh"
#include "thaw/aten_native/iterator.h"
#include "thaw/aten_native/math/lanes-inl.h"
#include "thaw/aten_native/random.h"

namespace thaw::native::cuda {
namespace random {

__device__ __forceinline__ uint4 PhiloxBlock(uint64_t seed, uint64_t counter,
                                             uint32_t subsequence = 0) {
  return curand_Philox4x32_10(make_uint4(counter, counter >> 32, subsequence, 0),
                              make_uint2(seed, seed >> 32));
}

// The bits of pack number `pack`, of kSize elements each.
template <class Real, int kSize>
__device__ void DrawBits(Generator::Reservation start, int64_t pack,
                         typename math::Format<Real>::Word* bits) {
  constexpr int kPerBlock = kDrawsPerBlock<Real>;
  const auto block = [&](uint64_t number) {
    return PhiloxBlock(start.seed, start.offset + number);
  };
  if constexpr (kSize < kPerBlock) {
    // Two threads work out the same block. If one wrote both packs, its stores would not coalesce.
    const uint4 words = block(static_cast<uint64_t>(pack) / 2);
    bits[0] = (pack & 1) == 0 ? words.x : words.z;
    bits[1] = (pack & 1) == 0 ? words.y : words.w;
  } else {
#pragma unroll
    for (int b = 0; b < kSize / kPerBlock; ++b) {
      const uint4 words = block(pack * (kSize / kPerBlock) + b);
      memcpy(bits + b * kPerBlock, &words, sizeof(words));
    }
  }
}

// FromDraw, with the GPU's own instructions for halves.
template <class T, class Real>
__device__ T Convert(Real value) {
  if constexpr (!kIsHalf<T>) {
    return FromDraw<T>(value);
  } else if constexpr (std::is_same_v<Real, float>) {
    return Narrow<T>(value);
  } else if constexpr (std::is_same_v<T, Float16>) {
    return T::from_bits(__half_as_ushort(__double2half(value)));
  } else {
    return T::from_bits(__bfloat16_as_ushort(__double2bfloat16(value)));
  }
}

// The draws as the bits of `dtype`, whose elements are as large as a Word. A switch here costs a
// few instructions, where a kernel for each dtype would repeat the formula.
template <class Word, class Real, int kSize>
__device__ math::Lanes<Word, kSize> Encode(Dtype dtype, const math::Lanes<Real, kSize>& draws) {
  math::Lanes<Word, kSize> words;
  internal::VisitDtype(dtype, [&]<class T>(std::type_identity<T>) {
    if constexpr (sizeof(T) == sizeof(Word) && !std::is_same_v<T, bool> && !kIsUnsupported<T>) {
      for (int i = 0; i < kSize; ++i) {
        const T element = Convert<T>(draws.units[i]);
        memcpy(&words.units[i], &element, sizeof(T));
      }
    } else {
      __builtin_unreachable();
    }
  });
  return words;
}

// A thread's packs, which are a block apart, share the work on Philox's round keys.
template <class Word, class Real>
inline constexpr int kPacksPerThread = std::clamp<int>(4 * sizeof(Word) / sizeof(Real), 1, 4);

template <class Word>
struct Destination {
  Word* data;
  int64_t count;
  int64_t whole_packs;  // So many, from the first on, can be stored as packs.
  Dtype dtype;
  Indexer<1> indexer;
};

template <class Word>
__device__ __noinline__ void StoreElements(const Destination<Word>& out, int64_t first,
                                           Pack<Word> pack) {
  for (int i = 0; i < Pack<Word>::kSize; ++i) {
    if (first + i < out.count) {
      out.data[out.indexer(first + i)[0] / int64_t{sizeof(Word)}] = pack.elements[i];
    }
  }
}

template <class Word, class Real, class Formula>
__global__ void __launch_bounds__(kBlockSize)
    Kernel(Formula formula, Generator::Reservation start,
           const __grid_constant__ Destination<Word> out) {
  constexpr int kSize = Pack<Word>::kSize;
  constexpr int kPacks = kPacksPerThread<Word, Real>;
  const int64_t first = int64_t{blockIdx.x} * kPacks * kBlockSize + threadIdx.x;
  if (first * kSize >= out.count) return;
  math::Lanes<typename math::Format<Real>::Word, kPacks * kSize> bits;
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    DrawBits<Real, kSize>(start, first + p * kBlockSize, bits.units + p * kSize);
  }
  const auto words = Encode<Word>(out.dtype, formula(bits));

  Pack<Word> packs[kPacks];
  for (int i = 0; i < kPacks * kSize; ++i) packs[i / kSize].elements[i % kSize] = words.units[i];
  if (first + (kPacks - 1) * kBlockSize < out.whole_packs) [[likely]] {
    for (int p = 0; p < kPacks; ++p) packs[p].Store(out.data + (first + p * kBlockSize) * kSize);
  } else {
#pragma unroll
    for (int p = 0; p < kPacks; ++p) StoreElements(out, (first + p * kBlockSize) * kSize, packs[p]);
  }
}

inline void RefuseCapture(const char* op) {
  THAW_CHECK(!internal::CudaIsCapturing(), op,
             ": cannot be captured in a CUDA graph, whose replays would repeat the same numbers");
}

// Calls launch(start, destination) once a Real's bits are reserved for each element of `self`,
// which are as large as a Word.
template <class Word, class Real, class Launcher>
void Fill(const char* op, const TensorBase& self, const Generator& generator,
          const Launcher& launch) {
  RefuseCapture(op);
  const TensorIterator iterator(self, {}, Order::kLogical);
  const HostIndexer<1> indexer(iterator.axes);
  const int64_t count = self.numel();
  Word* data = static_cast<Word*>(self.data_ptr());
  const bool packed = iterator.is_packed() && Misalignment(data) == 0;
  launch(ReserveDraws<Real>(generator, count),
         Destination<Word>{data, count, packed ? count / Pack<Word>::kSize : 0, self.dtype(),
                           indexer});
}

template <class Word, class Real, class Formula>
void FillWords(const char* op, const Formula& formula, const TensorBase& self,
               const Generator& generator) {
  Fill<Word, Real>(
      op, self, generator, [&](Generator::Reservation start, const Destination<Word>& out) {
        constexpr int kPerBlock = kBlockSize * kPacksPerThread<Word, Real> * Pack<Word>::kSize;
        Launch(Kernel<Word, Real, Formula>, {CeilDiv(out.count, kPerBlock)}, formula, start, out);
      });
}

}  // namespace random

// Queues self[i] = FromDraw(formula(bits of element i)), for any layout and any dtype but bool.
//
// The formula maps math::Lanes of unsigned words as wide as Real to Lanes of Real. Units 2k and
// 2k + 1 hold an even element and the next.
template <class Real, class Formula>
void FillRandom(const char* op, const Formula& formula, const TensorBase& self,
                const Generator& generator) {
  THAW_CHECK(self.dtype() != Dtype::kBool, op, ": expected a numeric dtype, got bool");
  VisitWord(self.element_size(),
            [&]<class Word>(Word) { random::FillWords<Word, Real>(op, formula, self, generator); });
}

// The same for floating-point elements of type T, with no kernels compiled for other widths.
template <class T, class Formula>
void FillFloating(const char* op, const Formula& formula, const TensorBase& self,
                  const Generator& generator) {
  random::FillWords<WordOf<T>, Computed<T>>(op, formula, self, generator);
}

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_RANDOM_CUH_
