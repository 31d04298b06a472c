// The reduction of one short run, in registers, and when to choose that over panels.h.

#if defined(THAW_ATEN_NATIVE_CPU_REDUCE_RUN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_CPU_REDUCE_RUN_INL_H_
#undef THAW_ATEN_NATIVE_CPU_REDUCE_RUN_INL_H_
#else
#define THAW_ATEN_NATIVE_CPU_REDUCE_RUN_INL_H_
#endif

#include <algorithm>
#include <cstdint>

#include "hwy/highway.h"
#include "thaw/aten_native/cpu/vectors-inl.h"
#include "thaw/aten_native/iterator.h"
#include "thaw/aten_native/math/lanes-inl.h"
#include "thaw/aten_native/reducer.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {

namespace math = native::math::HWY_NAMESPACE;

// Up to this length, a packed run is reduced before a plan for it could be made.
constexpr int64_t ShortRunFor(bool light) { return light ? 4096 : 512; }

// Whether each output is one run, and they are best reduced one by one.
inline bool SuitsRuns(const ReductionIterator& iterator, int64_t element_size, bool light) {
  const int64_t outputs = iterator.kept.count();
  const Axis run = iterator.reduced[0];
  if (iterator.reduced.rank() > 1 || run.size == 0) return false;
  if (outputs <= 4 && run.size <= 32 && outputs * run.size <= 32) return true;
  // Panels would have to transpose these, which takes longer than a light reducer does.
  return light && run.strides[ReductionIterator::kIn] == element_size && run.size >= 32 &&
         run.size <= ShortRunFor(light);
}

// A reducer's states in the lanes of one vector, of at most kMostLanes.
template <class Reducer, size_t kMostLanes>
struct LaneStates {
  using D = hn::CappedTag<typename Reducer::Accumulator, kMostLanes>;
  using V = math::Lanes<hn::Vec<D>>;
  using State = typename Reducer::template State<V>;
  static constexpr int64_t kLanes = hn::MaxLanes(D());
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a state may be a single field.
  static constexpr int kFields = sizeof(State) / sizeof(V);

  template <class T>
  struct Rows {
    HWY_INLINE V operator()(int row) const {
      return math::AsLanes(LoadPromoted(D(), data + row * stride));
    }

    const T* data;
    int64_t stride;
  };

  // Of `rows` vectors, at least one, that are `stride` elements apart.
  template <class T>
  static HWY_INLINE State Of(const Reducer& reducer, const T* data, int64_t rows, int64_t stride) {
    State state{};
    for (int64_t row = 0; row < rows; row += Reducer::kLeaf) {
      const auto count = static_cast<int>(std::min<int64_t>(rows - row, Reducer::kLeaf));
      const State leaf =
          reducer.template Leaf<Reducer::kLeaf>(count, Rows<T>{data + row * stride, stride});
      state = row == 0 ? leaf : Reducer::Merge(state, leaf);
    }
    return state;
  }

  // Merges all lanes into one. On the way a light reducer takes in the `count` elements at `rest`,
  // which are fewer than the lanes.
  template <class T>
  static HWY_INLINE auto Fold(const Reducer& reducer, const State& state, const T* rest,
                              int64_t count) {
    if constexpr (kLanes == 1) {
      return state;
    } else {
      using Half = LaneStates<Reducer, kLanes / 2>;
      using Fields = math::Fields<V, kFields>;
      const auto fields = __builtin_bit_cast(Fields, state);
      math::Fields<typename Half::V, kFields> lower;
      math::Fields<typename Half::V, kFields> upper;
      for (int f = 0; f < kFields; ++f) {
        lower.values[f].units[0] = hn::LowerHalf(typename Half::D(), fields.values[f].units[0]);
        upper.values[f].units[0] = hn::UpperHalf(typename Half::D(), fields.values[f].units[0]);
      }
      auto half = Reducer::Merge(__builtin_bit_cast(typename Half::State, lower),
                                 __builtin_bit_cast(typename Half::State, upper));
      if constexpr (Reducer::kLight) {
        if ((count & Half::kLanes) != 0) {
          half = Reducer::Merge(half, Half::Of(reducer, rest, 1, 0));
          rest += Half::kLanes;
        }
      }
      return Half::Fold(reducer, half, rest, count);
    }
  }
};

// The result for `count` elements, at least one, that are `stride` elements apart.
template <class T, class Reducer>
HWY_NOINLINE ResultOf<T, Reducer> ReduceRun(const Reducer& reducer, const T* data, int64_t count,
                                            int64_t stride) {
  using Scalars = LaneStates<Reducer, 1>;
  // More lanes would cost more to fold, and to finish one by one, than they save.
  constexpr size_t kLaneBytes = sizeof(typename Reducer::Accumulator);
  using Wide = LaneStates<Reducer, Reducer::kLight ? std::min<size_t>(64 / kLaneBytes, 32) : 4>;
  constexpr int64_t kFewest = Reducer::kLight ? 8 : 25;
  const typename Scalars::template Rows<T> elements{data, stride};
  if constexpr (typename Scalars::V result; requires { reducer.TryWhole(1, elements, result); }) {
    if (count <= Reducer::kLeaf && reducer.TryWhole(static_cast<int>(count), elements, result)) {
      return static_cast<ResultOf<T, Reducer>>(hn::GetLane(result.units[0]));
    }
  }
  const int64_t rows = stride == 1 && count >= kFewest ? count / Wide::kLanes : 0;
  const int64_t rest = count - rows * Wide::kLanes;
  const T* const last = data + (count - rest);
  const int64_t singles = rows > 0 && Reducer::kLight ? 0 : rest;
  typename Scalars::State state = Scalars::Of(reducer, last, singles, stride);
  if (rows > 0) {
    const auto folded =
        Wide::Fold(reducer, Wide::Of(reducer, data, rows, Wide::kLanes), last, rest);
    state = singles == 0 ? folded : Reducer::Merge(folded, state);
  }
  return static_cast<ResultOf<T, Reducer>>(hn::GetLane(reducer.Finish(state).units[0]));
}

}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HWY_TARGET_TOGGLE
