// The parameters of the typed API that are lists. That of an `int[]` is in core/dims.h.

#ifndef THAW_DISPATCH_LISTS_H_
#define THAW_DISPATCH_LISTS_H_

#include <concepts>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "thaw/core/tensor_base.h"

namespace thaw {
namespace internal {

// A parameter that takes a braced list, a vector, an array or a span.
template <typename T>
class ListRef : public std::span<const T> {
 public:
  using std::span<const T>::span;
  constexpr ListRef(std::span<const T> items) : std::span<const T>(items) {}
  constexpr ListRef(std::initializer_list<T> items)
      : std::span<const T>(items.begin(), items.size()) {}
};

// The same, or std::nullopt.
template <typename T>
class OptionalListRef : public std::optional<ListRef<T>> {
 public:
  constexpr OptionalListRef(std::nullopt_t /*none*/) {}
  constexpr OptionalListRef(std::initializer_list<T> items) { this->emplace(items); }
  template <std::convertible_to<ListRef<T>> List>
  constexpr OptionalListRef(const List& items) {
    this->emplace(items);
  }
};

}  // namespace internal

// A schema's `float[]` and `bool[]`, with and without a `?`.
using FloatArrayRef = internal::ListRef<double>;
using BoolArrayRef = internal::ListRef<bool>;
using OptionalFloatArrayRef = internal::OptionalListRef<double>;
using OptionalBoolArrayRef = internal::OptionalListRef<bool>;

// A schema's `Tensor[]`: a braced list, a vector, an array or a span of any library's tensors. It
// holds a handle to each.
class TensorList : public std::vector<TensorBase> {
 public:
  using vector::vector;

  template <typename Tensors>
    requires std::derived_from<typename Tensors::value_type, TensorBase>
  TensorList(const Tensors& tensors) : vector(tensors.begin(), tensors.end()) {}
};

}  // namespace thaw

#endif  // THAW_DISPATCH_LISTS_H_
