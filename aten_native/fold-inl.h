// Ways to add up that several reducers share.

#if defined(THAW_ATEN_NATIVE_FOLD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef THAW_ATEN_NATIVE_FOLD_INL_H_
#undef THAW_ATEN_NATIVE_FOLD_INL_H_
#else
#define THAW_ATEN_NATIVE_FOLD_INL_H_
#endif

#include <type_traits>

#include "thaw/aten_native/math/lanes-inl.h"
#include "thaw/aten_native/reducer.h"

THAW_MATH_BEGIN

// The sum of signed integers, modulo their range.
template <class V>
THAW_MATH_INLINE V WrappingAdd(V a, V b) {
  using Signed = typename V::Element;
  using Unsigned = std::make_unsigned_t<Signed>;
  return BitCast<Signed>(BitCast<Unsigned>(a) + BitCast<Unsigned>(b));
}

// Adds `term` to `high`, and what that rounds away to `low`: Knuth's exact sum.
template <class V>
THAW_MATH_INLINE void AddInTwoWords(V& high, V& low, V term) {
  const V sum = high + term;
  const V taken = sum - high;
  low = low + ((high - (sum - taken)) + (term - taken));
  high = sum;
}

// The leaf of a reducer whose state is one number: merges x(0), ..., x(count - 1) into `total`.
// Only one merge in four waits for those before it.
template <int kMost, class Reducer, class V, class Elements>
THAW_MATH_INLINE V Fold(V total, int count, const Elements& x) {
  const int grouped = count & -4;
  THAW_UNROLL_ON_GPU
  for (int group = 0; group < kMost; group += 4) {
    if (group >= grouped) break;
    V part = x(group);
    part = Reducer::Merge(part, x(group + 1));
    part = Reducer::Merge(part, x(group + 2));
    part = Reducer::Merge(part, x(group + 3));
    total = Reducer::Merge(total, part);
  }
  if (grouped == count) return total;
  THAW_UNROLL_ON_GPU
  for (int i = THAW_ZERO_ON_GPU(grouped); i < kMost; ++i) {
    if (i >= count) break;
    if (i >= grouped) total = Reducer::Merge(total, x(i));
  }
  return total;
}

THAW_MATH_END

#endif  // HWY_TARGET_TOGGLE
