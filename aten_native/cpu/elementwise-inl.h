// The elementwise loop of the CPU kernels.

#if defined(THAW_ATEN_NATIVE_CPU_ELEMENTWISE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_CPU_ELEMENTWISE_INL_H_
#undef THAW_ATEN_NATIVE_CPU_ELEMENTWISE_INL_H_
#else
#define THAW_ATEN_NATIVE_CPU_ELEMENTWISE_INL_H_
#endif

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "hwy/highway.h"
#include "thaw/aten_native/cpu/conversion.h"
#include "thaw/aten_native/cpu/runs.h"
#include "thaw/aten_native/cpu/vectors-inl.h"
#include "thaw/aten_native/iterator.h"
#include "thaw/aten_native/math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {

namespace math = native::math::HWY_NAMESPACE;

// The defaults suit a formula that is as fast as the memory.
struct Tuning {
  // How many vectors go through the formula side by side.
  int units = 4;
  // Threads are worth waking for twice this much output.
  int64_t grain_bytes = 96 << 10;
};

template <int kUnits, class T>
HWY_INLINE auto LoadLanes(const T* from) {
  math::Lanes<typename Vectors<T>::Vector, kUnits> lanes;
  for (int u = 0; u < kUnits; ++u) lanes.units[u] = Vectors<T>::Load(from + u * Vectors<T>::kLanes);
  return lanes;
}

// `stream` is as in Run.
template <class T, class U, int kUnits>
HWY_INLINE void StoreLanes(const math::Lanes<U, kUnits>& lanes, T* to, bool stream = false) {
  using V = Vectors<T>;
  if (stream) [[unlikely]] {
    for (int u = 0; u < kUnits; ++u) V::Stream(lanes.units[u], to + u * V::kLanes);
  } else {
    for (int u = 0; u < kUnits; ++u) V::Store(lanes.units[u], to + u * V::kLanes);
  }
}

// An input of MapPacked. With a mask of 0, it is one piece that is read over and over.
template <class T>
struct Source {
  const T* operator+(int64_t i) const { return data + (i & mask); }

  const T* data;
  int64_t mask = -1;
};

// out[i] = formula(inputs[i]...) for i in [0, count). `part` and `stream` are as in Run. One loop
// serves a run with parts and one without, so that a formula is compiled for it once.
template <int kUnits, class T, class Formula, class... Inputs>
HWY_NOINLINE void MapPacked(Formula formula, int64_t count, int64_t part, bool stream, T* out,
                            Inputs... inputs) {
  using V = Vectors<T>;
  constexpr int64_t kStep = kUnits * V::kLanes;
  constexpr int64_t kPiece = kPieceBytes / sizeof(T);
  static_assert(kPiece % kStep == 0);
  int64_t i = 0;
  while (true) {
    const int64_t end = part == 0 ? count : i + kPiece;
#pragma GCC unroll 1
    for (; i + kStep <= end; i += kStep) {
      StoreLanes(formula(LoadLanes<kUnits>(inputs + i)...), out + i, stream);
    }
    if (i == count) return;
    if (part == 0) break;
    // On to the same piece of the next part, or to the next piece of the first.
    i += part - kPiece;
    if (i >= count) i -= count - kPiece;
    (Prefetch(reinterpret_cast<const std::byte*>(inputs + i) + kStreamLead, kPieceBytes), ...);
  }
#pragma GCC unroll 1
  for (; i < count; i += V::kLanes) {
    const auto result = formula(math::AsLanes(V::LoadFirst(inputs + i, count - i))...);
    V::StoreFirst(result.units[0], out + i, count - i);
  }
}

// MapPacked, as a RunFunction whose context is the formula.
template <int kUnits, class T, class Formula, size_t... kInput>
void MapRun(const void* formula, const Run& run) {
  alignas(kCacheLine) std::array<T, kPieceBytes / sizeof(T)> pieces[sizeof...(kInput)];
  const auto source = [&](size_t k) HWY_ATTR -> Source<T> {
    if (!run.repeats[k + 1]) return {reinterpret_cast<const T*>(run.data[k + 1])};
    T element;
    std::memcpy(&element, run.data[k + 1], sizeof(T));
    pieces[k].fill(element);
    return {pieces[k].data(), 0};
  };
  MapPacked<kUnits>(*static_cast<const Formula*>(formula), run.count, run.part, run.stream,
                    reinterpret_cast<T*>(run.data[0]), source(kInput)...);
}

template <int kUnits, class T, class Formula, size_t... kInput>
ErasedKernel KernelOf(const Formula& formula, std::index_sequence<kInput...> /*inputs*/) {
  return {MapRun<kUnits, T, Formula, kInput...>, &formula, /*takes_repeats=*/true};
}

// out = formula(inputs...), for tensors of any layout whose elements stand for T.
//
// The formula maps math::Lanes of Computed<T>, with any number of units, to the same. A lane's
// result may not depend on its neighbours, which past the end of a run are 0.
template <class T, Tuning kTuning = Tuning{}, class Formula, class... Inputs>
void Map(Formula formula, Promoted out, const Inputs&... inputs) {
  constexpr int64_t kGrain = kTuning.grain_bytes / sizeof(T);
  const ErasedKernel kernel =
      KernelOf<kTuning.units, T>(formula, std::index_sequence_for<Inputs...>());
  if (out.converts() || (Promoted(inputs).converts() || ...)) {
    ForEachConvertedRun(std::array{out, Promoted(inputs)...}, false, kGrain, kernel);
  } else if (IsOneRun(kGrain, out.stored(), Promoted(inputs).stored()...)) [[likely]] {
    MapPacked<kTuning.units>(
        formula, out.numel(), 0, false, static_cast<T*>(out.stored().data_ptr()),
        Source<T>{static_cast<const T*>(Promoted(inputs).stored().data_ptr())}...);
  } else {
    ForEachRun(out.stored(), std::array{&Promoted(inputs).stored()...}, kGrain, kernel);
  }
}

// Map, for any floating-point dtype and a formula that is slower than the memory. It is compiled
// for float and double only: halves pass through buffers of floats.
template <Tuning kTuning, class Formula, class... Inputs>
void MapFloating(Formula formula, Promoted out, const Inputs&... inputs) {
  VisitFloating(out.dtype(), [&]<class T>(T) {
    if constexpr (kIsHalf<T>) {
      ForEachConvertedRun(
          std::array{out, Promoted(inputs)...}, /*widens_halves=*/true,
          kTuning.grain_bytes / sizeof(float),
          KernelOf<kTuning.units, float>(formula, std::index_sequence_for<Inputs...>()));
    } else {
      Map<T, kTuning>(formula, out, inputs...);
    }
  });
}

}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HWY_TARGET_TOGGLE
