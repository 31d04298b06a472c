// What the reduction loops of both backends ask of a reducer. V is math::Lanes of Accumulator; each
// lane is a reduction of its own. Any of the functions may be static.
//
//   struct Sum {
//     using Accumulator = double;           // Elements are widened to it.
//     template <class V>
//     struct State { V sum; };              // Nothing but Vs: what is known of some elements.
//     static constexpr int kLeaf = 256;     // The most elements that Leaf takes; see below.
//     static constexpr bool kLight = true;  // Whether it about keeps up with the cache.
//
//     // The state of x(0), ..., x(count - 1), with 1 <= count <= kMost <= kLeaf. To read
//     // an element again is cheap.
//     template <int kMost, class Elements>
//     State<V> Leaf(int count, const Elements& x) const;
//
//     static State<V> Merge(State<V> a, State<V> b);
//     V Finish(State<V> state) const;
//     Accumulator OfNone() const;           // The result for no elements.
//
//     // Optional: a quicker way to the result when one leaf is all there is, which may fail.
//     template <class Elements>
//     bool TryWhole(int count, const Elements& x, V& result) const;
//
//     // Optional: the results are stored as Accumulators, and not rounded to the elements' type.
//     static constexpr bool kUnrounded = true;
//     // Optional: or they are rounded to this.
//     using Result = float;
//   };
//
// kLeaf is a power of two, and at least 16; for elements of one byte, 32.
//
// How the elements are grouped and merged never depends on timing or on the number of CPU threads.

#ifndef THAW_ATEN_NATIVE_REDUCER_H_
#define THAW_ATEN_NATIVE_REDUCER_H_

#include <cstdint>
#include <type_traits>

#include "thaw/core/error.h"
#include "thaw/core/tensor_base.h"

// For a loop over a leaf. On the GPU a leaf is in registers, which only a constant can index, so
// there the loop is unrolled, and starts at 0 even if it skips the first steps.
#ifdef __CUDACC__
#define THAW_UNROLL_ON_GPU _Pragma("unroll")
#define THAW_ZERO_ON_GPU(start) 0
#else
#define THAW_UNROLL_ON_GPU
#define THAW_ZERO_ON_GPU(start) (start)
#endif

namespace thaw::native {

template <class Reducer>
concept Unrounded = std::is_integral_v<typename Reducer::Accumulator> || Reducer::kUnrounded;

template <class T, class Reducer>
struct ResultType {
  using Type = std::conditional_t<Unrounded<Reducer>, typename Reducer::Accumulator, T>;
};
template <class T, class Reducer>
  requires requires { typename Reducer::Result; }
struct ResultType<T, Reducer> {
  using Type = typename Reducer::Result;
};

// What the loops store for elements of type T.
template <class T, class Reducer>
using ResultOf = typename ResultType<T, Reducer>::Type;

// How many elements of `self` go into each of `out`.
inline int64_t ReducedCount(const TensorBase& out, const TensorBase& self) {
  return out.numel() <= 1 ? self.numel() : self.numel() / out.numel();
}

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_REDUCER_H_
