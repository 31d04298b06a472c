// The tensor iterator: from tensors of any layout to the fewest and longest loops that visit them.

#ifndef THAW_ATEN_NATIVE_ITERATOR_H_
#define THAW_ATEN_NATIVE_ITERATOR_H_

#include <initializer_list>
#include <span>

#include "thaw/aten_native/axes.h"
#include "thaw/core/tensor_base.h"

namespace thaw::native {

enum class Order : uint8_t {
  kMemory,   // Whichever suits the output's layout.
  kLogical,  // Row-major, so that step i of the loops is element i.
};

using InputList = std::span<const TensorBase* const>;

// The loops of an elementwise op. Operand 0 is the output, and the inputs follow.
struct TensorIterator {
  // Broadcasts the inputs to `out`. Throws if that cannot be done, or if the result would depend on
  // the order of visits because `out` overlaps itself or partly overlaps an input.
  TensorIterator(const TensorBase& out, InputList inputs, Order order = Order::kMemory);
  TensorIterator(const TensorBase& out, std::initializer_list<const TensorBase*> inputs,
                 Order order = Order::kMemory)
      : TensorIterator(out, InputList(inputs), order) {}

  // Whether every operand is one packed run.
  bool is_packed() const {
    return axes.rank() == 0 || (axes.rank() == 1 && axes[0].strides == element_sizes);
  }

  // If an input is packed along some loop other than the innermost, that loop; otherwise 0. Under
  // Order::kLogical only the second counts, as tiles across any other would not keep that order.
  int TransposedAxis() const;

  Order order;
  int operands = 0;
  Pointers data{};
  Offsets element_sizes{};
  Axes axes;
};

// Whether the tensors are all one packed run of the same length, and so need no iterator.
template <class... Inputs>
bool AllContiguous(const TensorBase& out, const Inputs&... inputs) {
  return out.is_contiguous() && ((inputs.is_contiguous() && inputs.numel() == out.numel()) && ...);
}

// The loops of a reduction. Each element of the output has one step of `kept`, and combines the
// input over all steps of `reduced`. Both follow the input's memory.
struct ReductionIterator {
  static constexpr int kOut = 0;
  static constexpr int kIn = 1;
  static constexpr int kSecondOut = 2;

  // `out` has the kept sizes of `self`, with or without ones for those that `dim` reduces.
  // A second result has the shape of the first.
  ReductionIterator(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
                    const TensorBase* second_out = nullptr);

  Pointers data{};
  Axes kept;
  Axes reduced;
};

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_ITERATOR_H_
