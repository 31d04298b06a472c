// The loop of the CPU's random fills. random.h says which bits an element gets.

#if defined(THAW_ATEN_NATIVE_CPU_RANDOM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_CPU_RANDOM_INL_H_
#undef THAW_ATEN_NATIVE_CPU_RANDOM_INL_H_
#else
#define THAW_ATEN_NATIVE_CPU_RANDOM_INL_H_
#endif

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "hwy/highway.h"
#include "thaw/aten_native/cpu/elementwise-inl.h"
#include "thaw/aten_native/cpu/runs.h"
#include "thaw/aten_native/cpu/strided_copy.h"
#include "thaw/aten_native/iterator.h"
#include "thaw/aten_native/math/philox-inl.h"
#include "thaw/aten_native/random.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {

namespace random {

// How many vectors go through Philox, and then the formula, side by side.
inline constexpr int kUnits = 6;
inline constexpr size_t kBlockBytes = 16;
// Bits pass through the first-level cache, at most this many words at a time.
template <class Word>
inline constexpr int64_t kChunk = kUnits * 768 / sizeof(Word);
// Threads are worth waking for twice this many random bytes.
inline constexpr int64_t kGrainBytes = 32 << 10;

inline constexpr size_t kVectorBytes = hn::MaxLanes(hn::ScalableTag<uint8_t>());
inline constexpr size_t kStepBytes = kUnits * kVectorBytes;
// Philox's chains for a whole chunk. AVX-512 has the registers for twice the usual number.
inline constexpr size_t kLongChains = kVectorBytes == 64 ? kUnits : kUnits / 2;
// A fill of at most this many words takes the time of one chain of dependent instructions.
template <class Word>
inline constexpr int64_t kFew = 2 * kVectorBytes / sizeof(Word);

// The stream from `block` on, of which `bytes` are right and kStepBytes can be read. Philox takes
// as long for one block as for a step of them, so each thread keeps its latest for the fills that
// follow.
HWY_INLINE const void* FewWords(uint64_t seed, uint64_t block, size_t bytes) {
  struct Latest {
    uint64_t seed;
    uint64_t first;
    uint64_t blocks;
    uint8_t stream[2 * kStepBytes];
  };
  thread_local constinit Latest latest{};
  if (seed != latest.seed || block - latest.first >= latest.blocks ||
      (block - latest.first) * kBlockBytes + bytes > kStepBytes) {
    math::PhiloxBlocks<kUnits / 2>(seed, 0, block, kStepBytes, latest.stream);
    latest.seed = seed;
    latest.first = block;
    latest.blocks = kStepBytes / kBlockBytes;
  }
  return latest.stream + (block - latest.first) * kBlockBytes;
}

// The part of a run that one buffer of words serves.
struct Chunk {
  int64_t start;  // In the run.
  int64_t count;
  int64_t skipped;  // The words before the first element's, for a run may begin inside a block.
};

// Calls fill(words, chunk) for each chunk of the run. It may overwrite the words, which go on
// to a whole number of vectors.
template <class Word, class Fill>
HWY_INLINE void ForEachChunk(Generator::Reservation reservation, const Run& run, const Fill& fill) {
  HWY_ALIGN Word words[kChunk<Word>];
  for (int64_t start = 0; start < run.count;) {
    const int64_t index = run.index + start;
    const int64_t skipped = index % kDrawsPerBlock<Word>;
    const int64_t count = std::min(run.count - start, kChunk<Word> - skipped);
    const uint64_t block = reservation.offset + index / kDrawsPerBlock<Word>;
    const size_t bytes = (skipped + count) * sizeof(Word);
    if (skipped + count <= kFew<Word>) {
      std::memcpy(words, FewWords(reservation.seed, block, bytes), kStepBytes);
    } else if (bytes == sizeof(words)) {
      math::PhiloxBlocks<kLongChains>(reservation.seed, 0, block, bytes, words);
    } else {
      math::PhiloxBlocks<kUnits / 2>(reservation.seed, 0, block, bytes, words);
    }
    fill(words, Chunk{start, count, skipped});
    start += count;
  }
}

// Reserves a Word for each element, and calls fill(reservation, run) on runs that cover them all.
template <class Word, class Fill, class... Inputs>
HWY_NOINLINE void ForEachDrawingRun(const Fill& fill, const Generator& generator,
                                    const TensorBase& self, const Inputs&... inputs) {
  constexpr int64_t kGrain = kGrainBytes / sizeof(Word);
  if (sizeof...(inputs) == 0 && IsOneRun(kGrain, self)) {
    return fill(ReserveDraws<Word>(generator, self.numel()),
                Run{{static_cast<std::byte*>(self.data_ptr())}, self.numel(), 0, false});
  }
  // A few evenly spaced elements are spared the iterator, which would take longer than they do.
  constexpr int64_t kShort = 256;
  if (sizeof...(inputs) == 0 && self.dim() == 1 && self.numel() <= kShort &&
      self.strides()[0] != 0) {
    alignas(kCacheLine) std::byte buffer[kShort * sizeof(double)];
    const int64_t size = self.element_size();
    fill(ReserveDraws<Word>(generator, self.numel()), Run{{buffer}, self.numel(), 0, false});
    return CopyPlane({static_cast<std::byte*>(self.data_ptr()), self.strides()[0] * size, 0},
                     {buffer, size, 0}, 1, self.numel(), size);
  }
  const TensorIterator iterator(self, {&inputs...}, Order::kLogical);
  const Generator::Reservation reservation = ReserveDraws<Word>(generator, self.numel());
  ForEachRun(iterator, kGrain, [&](const Run& run) { fill(reservation, run); });
}

// Writes `count` draws, and more up to a multiple of kUnits vectors.
template <class Real, class Formula>
HWY_NOINLINE void Draw(Formula formula, const WordOf<Real>* words, int64_t count, Real* draws,
                       bool stream) {
  for (int64_t i = 0; i < count; i += kUnits * Vectors<Real>::kLanes) {
    StoreLanes(formula(LoadLanes<kUnits>(words + i)), draws + i, stream);
  }
}

template <class T, class Real>
HWY_NOINLINE void Convert(const Real* HWY_RESTRICT draws, int64_t count, std::byte* out) {
  T* HWY_RESTRICT to = reinterpret_cast<T*>(out);
  int64_t i = 0;
  if constexpr (kIsHalf<T> && std::is_same_v<Real, float>) {  // The compiler vectorises the others.
    for (; i + Vectors<T>::kLanes <= count; i += Vectors<T>::kLanes) {
      Vectors<T>::Store(Vectors<Real>::Load(draws + i), to + i);
    }
  }
  for (; i < count; ++i) to[i] = FromDraw<T>(draws[i]);
}

template <class Real>
HWY_INLINE void Write(const Real* draws, int64_t count, Dtype dtype, std::byte* out) {
  // The usual two are spared an indirect jump, which would show in a small fill.
  if (dtype == Dtype::kFloat32) return Convert<float>(draws, count, out);
  if (dtype == Dtype::kFloat64) return Convert<double>(draws, count, out);
  VisitNumeric(dtype, [&]<class T>(T) { Convert<T>(draws, count, out); });
}

template <class Real, class Formula>
HWY_NOINLINE void FillRun(Formula formula, Generator::Reservation reservation, Dtype dtype,
                          const Run& run) {
  using Word = WordOf<Real>;
  const int64_t size = element_size(dtype);
  ForEachChunk<Word>(reservation, run, [&](const Word* words, Chunk chunk) HWY_ATTR {
    std::byte* out = run.data[0] + chunk.start * size;
    if (dtype == dtype_of<Real> && chunk.skipped == 0 &&
        chunk.count % (kUnits * Vectors<Real>::kLanes) == 0) {
      return Draw(formula, words, chunk.count, reinterpret_cast<Real*>(out),
                  run.stream && BytesToLine(out) == 0);
    }
    if (run.stream) Prefetch(out, chunk.count * size);
    HWY_ALIGN Real draws[kChunk<Word>];
    Draw(formula, words, chunk.skipped + chunk.count, draws, false);
    Write(draws + chunk.skipped, chunk.count, dtype, out);
  });
}

// For the first `count` elements of a fill, which are at most kFew.
template <class Real, class Formula>
HWY_NOINLINE void FillFew(Formula formula, Generator::Reservation reservation, Dtype dtype,
                          int64_t count, std::byte* out) {
  using Word = WordOf<Real>;
  HWY_ALIGN Real draws[kFew<Word>];
  const void* words = FewWords(reservation.seed, reservation.offset, count * sizeof(Word));
  StoreLanes(formula(LoadLanes<2>(static_cast<const Word*>(words))), draws);
  Write(draws, count, dtype, out);
}

}  // namespace random

// self[i] = FromDraw(formula(bits of element i)), for any layout and any dtype but bool.
//
// The formula maps math::Lanes of unsigned words as wide as Real to Lanes of Real. They are an even
// number of units, and hold consecutive elements from an even one on.
template <class Real, class Formula>
HWY_NOINLINE void FillRandom(Formula formula, const TensorBase& self, const Generator& generator) {
  const int64_t count = self.numel();
  constexpr int64_t kFew = random::kFew<WordOf<Real>>;
  if (count <= kFew && self.is_contiguous()) {
    return random::FillFew<Real>(formula, ReserveDraws<Real>(generator, count), self.dtype(), count,
                                 static_cast<std::byte*>(self.data_ptr()));
  }
  random::ForEachDrawingRun<WordOf<Real>>(
      [&](Generator::Reservation reservation, const Run& run) {
        if (run.index == 0 && run.count <= kFew) {
          return random::FillFew<Real>(formula, reservation, self.dtype(), run.count, run.data[0]);
        }
        random::FillRun<Real>(formula, reservation, self.dtype(), run);
      },
      generator, self);
}

}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // THAW_ATEN_NATIVE_CPU_RANDOM_INL_H_
