// The elementwise loop of the CPU kernels.

#if defined(THAW_ATEN_NATIVE_CPU_ELEMENTWISE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_CPU_ELEMENTWISE_INL_H_
#undef THAW_ATEN_NATIVE_CPU_ELEMENTWISE_INL_H_
#else
#define THAW_ATEN_NATIVE_CPU_ELEMENTWISE_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstdint>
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

// An input of MapRow.
template <class T>
struct Source {
  using V = Vectors<T>;

  HWY_INLINE Source(const std::byte* first, bool repeats)
      : data(reinterpret_cast<const T*>(first)), repeats(repeats), repeated(V::Repeat(data)) {}

  template <int kUnits>
  HWY_INLINE auto Load(int64_t i) const {
    if (!repeats) return LoadLanes<kUnits>(data + i);
    math::Lanes<typename V::Vector, kUnits> lanes;
    for (int u = 0; u < kUnits; ++u) lanes.units[u] = repeated;
    return lanes;
  }

  HWY_INLINE auto LoadFirst(int64_t i, int64_t count) const {
    return math::AsLanes(repeats ? repeated : V::LoadFirst(data + i, count));
  }

  const T* data;
  bool repeats;
  typename V::Vector repeated;
};

// out[i] = formula(inputs[i]...) for i in [0, count). `part` and `stream` are as in Run. One loop
// serves a run with parts and one without, so that a formula is compiled for it once.
template <int kUnits, class T, class Formula, class... Inputs>
HWY_INLINE void MapRow(const Formula& formula, int64_t count, int64_t part, bool stream, T* out,
                       const Inputs&... inputs) {
  using V = Vectors<T>;
  constexpr int64_t kStep = kUnits * V::kLanes;
  constexpr int64_t kPiece = kPieceBytes / sizeof(T);
  static_assert(kPiece % kStep == 0);
  int64_t i = 0;
  while (true) {
    const int64_t end = part == 0 ? count : i + kPiece;
#pragma GCC unroll 1
    for (; i + kStep <= end; i += kStep) {
      StoreLanes(formula(inputs.template Load<kUnits>(i)...), out + i, stream);
    }
    if (i == count) return;
    if (part == 0) break;
    // On to the same piece of the next part, or to the next piece of the first.
    i += part - kPiece;
    if (i >= count) i -= count - kPiece;
    (Prefetch(reinterpret_cast<const std::byte*>(inputs.data + i) + kStreamLead, kPieceBytes), ...);
  }
  // A whole vector that overlaps the one before is quicker to store than a part of one, unless
  // that one was streamed.
  const bool may_overlap = !stream && count >= V::kLanes && ((inputs.data != out) && ...);
#pragma GCC unroll 1
  for (; i < count; i += V::kLanes) {
    if (may_overlap) i = std::min(i, count - V::kLanes);
    const auto result = formula(inputs.LoadFirst(i, count - i)...);
    V::StoreFirst(result.units[0], out + i, count - i);
  }
}

// A RunFunction whose context is the formula.
template <int kUnits, class T, class Formula, size_t... kInput>
HWY_NOINLINE void MapRun(const void* context, const Run& run) {
  if (run.count == 0) return;
  // A copy, which the stores cannot be taken to change.
  const Formula formula = *static_cast<const Formula*>(context);
  for (int64_t row = 0; row < run.rows; ++row) {
    const auto at = [&](size_t k) { return run.data[k] + row * run.row_strides[k]; };
    MapRow<kUnits>(formula, run.count, run.part, run.stream, reinterpret_cast<T*>(at(0)),
                   Source<T>(at(kInput + 1), run.repeats[kInput + 1])...);
  }
}

template <int kUnits, class T, class Formula, size_t... kInput>
ErasedKernel KernelOf(const Formula& formula, std::index_sequence<kInput...> /*inputs*/) {
  return {MapRun<kUnits, T, Formula, kInput...>, &formula, /*takes_rows=*/true,
          /*only_copies=*/requires { requires Formula::kOnlyCopies; }};
}

// out = formula(inputs...), for tensors of any layout whose elements stand for T.
//
// The formula maps math::Lanes of Computed<T>, with any number of units, to the same. A lane's
// result may not depend on its neighbours, of which some may be past the end of a run.
template <class T, Tuning kTuning = Tuning{}, class Formula, class... Inputs>
void Map(Formula formula, Promoted out, const Inputs&... inputs) {
  constexpr int64_t kGrain = kTuning.grain_bytes / sizeof(T);
  const ErasedKernel kernel =
      KernelOf<kTuning.units, T>(formula, std::index_sequence_for<Inputs...>());
  if (out.converts() || (Promoted(inputs).converts() || ...)) {
    ForEachConvertedRun(std::array{out, Promoted(inputs)...}, false, kGrain, kernel);
  } else if (IsOneRun(kGrain, out.stored(), Promoted(inputs).stored()...)) [[likely]] {
    const auto bytes = [](Promoted x) { return static_cast<std::byte*>(x.stored().data_ptr()); };
    kernel.function(kernel.context, {{bytes(out), bytes(inputs)...}, out.numel(), 0, false});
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
