// The reduction loop of the CPU kernels.

#if defined(THAW_ATEN_NATIVE_CPU_REDUCE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_CPU_REDUCE_INL_H_
#undef THAW_ATEN_NATIVE_CPU_REDUCE_INL_H_
#else
#define THAW_ATEN_NATIVE_CPU_REDUCE_INL_H_
#endif

#include <cstdint>

#include "hwy/highway.h"
#include "thaw/aten_native/cpu/panels.h"
#include "thaw/aten_native/cpu/parallel.h"
#include "thaw/aten_native/cpu/reduce_panel-inl.h"
#include "thaw/aten_native/cpu/reduce_run-inl.h"
#include "thaw/aten_native/iterator.h"
#include "thaw/aten_native/reducer.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {

// A result, and the reducer that gives it.
template <class Reducer>
struct Into {
  const TensorBase& out;
  Reducer reducer;
};
template <class Reducer>
Into(const TensorBase&, Reducer) -> Into<Reducer>;

// Reduces `self`, whose elements are of type T, over `dim`, into one result or two.
template <class T, class Reducer, class... Second>
void Reduce(const TensorBase& self, const OptionalIntArrayRef& dim, const Into<Reducer>& first,
            const Into<Second>&... second) {
  constexpr int kOut = ReductionIterator::kOut;
  constexpr int kIn = ReductionIterator::kIn;
  constexpr int kSecondOut = ReductionIterator::kSecondOut;
  // A result may lie where its one element does, so the first is stored only after the second.
  const auto reduce_run = [&](void* out, [[maybe_unused]] void* second_out, const void* in,
                              int64_t count, int64_t stride) {
    const auto* data = static_cast<const T*>(in);
    const auto result = ReduceRun(first.reducer, data, count, stride);
    ((*static_cast<ResultOf<T, Second>*>(second_out) =
          ReduceRun(second.reducer, data, count, stride)),
     ...);
    *static_cast<ResultOf<T, Reducer>*>(out) = result;
  };

  const int64_t count = self.numel();
  if (count > 0 && count <= ShortRunFor(Reducer::kLight) && first.out.numel() == 1 &&
      self.is_contiguous()) {
    void* second_out = nullptr;
    ((second_out = second.out.data_ptr()), ...);
    return reduce_run(first.out.data_ptr(), second_out, self.data_ptr(), count, 1);
  }

  const ReductionIterator iterator(first.out, self, dim, &second.out...);
  if (!SuitsRuns(iterator, sizeof(T), Reducer::kLight)) {
    return ReducePanels(iterator, ReducerKernel<T, Reducer>(first.reducer),
                        ReducerKernel<T, Second>(second.reducer)...);
  }
  const Axis run = iterator.reduced[0];
  const int64_t outputs = iterator.kept.count();
  const int64_t grain =
      count < GrainFor(Reducer::kLight) ? outputs : GrainFor(Reducer::kLight) / run.size;
  ParallelFor(outputs, grain, [&](int64_t begin, int64_t end) {
    const Axis line = iterator.kept[0];
    Cursor cursor(iterator.kept, begin / line.size, 1);
    for (int64_t i = begin % line.size; begin < end; i = 0, cursor.Next()) {
      const Offsets start = cursor.offsets();
      for (; i < line.size && begin < end; ++i, ++begin) {
        const auto at = [&](int k) { return iterator.data[k] + start[k] + i * line.strides[k]; };
        reduce_run(at(kOut), at(kSecondOut), at(kIn), run.size, run.strides[kIn] / sizeof(T));
      }
    }
  });
}

}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HWY_TARGET_TOGGLE
