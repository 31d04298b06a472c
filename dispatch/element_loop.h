// The loop around a binding that names `.value`, and so is called once for each element.

#ifndef THAW_DISPATCH_ELEMENT_LOOP_H_
#define THAW_DISPATCH_ELEMENT_LOOP_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "thaw/dispatch/look_alike.h"
#include "thaw/dispatch/staging.h"

namespace thaw::internal {

// It is a copy, made before the call. So any input may be the same memory as an output.
template <typename T>
struct ReadElement {
  using Type = T;

  constexpr explicit ReadElement(const T& element) : value(element) {}

  T value;
};

template <typename T>
struct WrittenElement {
  using Type = T;

  constexpr explicit WrittenElement(T& element) : value(element) {}

  // `out = call`. It gives the value back, for `ok` to test.
  template <typename V>
  constexpr V operator=(V given) const {  // NOLINT(misc-unconventional-assign-operator)
    value = ElementFrom<T>(given);
    return given;
  }

  T& value;
};

// Evenly spaced elements, each seen as an Element.
template <typename Element>
struct Lane {
  constexpr Element operator[](int64_t i) const { return Element(first[i * step]); }

  typename Element::Type* first;
  int64_t step;
};

template <typename Element>
Lane<Element> LaneOf(const TensorBase& tensor, const Runs& runs, size_t index) {
  return {static_cast<typename Element::Type*>(tensor.data_ptr()) + runs.offset(index),
          runs.step(index)};
}

// It is inlined into the adapter, so that the compiler sees the loop that a user would have
// written.
template <typename Body, typename... Elements>
[[gnu::always_inline]] inline void RunLanes(const Body& body, int64_t length,
                                            Lane<Elements>... lanes) {
  if (((lanes.step == 1) && ...)) {
    for (int64_t i = 0; i < length; ++i) body(Elements(lanes.first[i])...);
  } else {
    for (int64_t i = 0; i < length; ++i) body(lanes[i]...);
  }
}

// Calls `body` with an Element of each tensor, in row-major order. The tensors are broadcast.
template <typename... Elements, typename Body>
[[gnu::always_inline]] inline void ForEachElement(
    std::array<TensorBase, sizeof...(Elements)> tensors, const Body& body) {
  BroadcastTogether(tensors);
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) __attribute__((always_inline)) {
    Runs runs({&tensors[kIndex]...});
    do {
      RunLanes(body, runs.length(), LaneOf<Elements>(tensors[kIndex], runs, kIndex)...);
    } while (runs.Next());
  }(std::index_sequence_for<Elements...>());
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_ELEMENT_LOOP_H_
