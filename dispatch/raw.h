// A dense array that a C caller has passed, and how a binding sees it. Neither needs the heap.

#ifndef THAW_DISPATCH_RAW_H_
#define THAW_DISPATCH_RAW_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>

#include "thaw/dispatch/element_loop.h"
#include "thaw/dispatch/look_alike.h"
#include "thaw/dispatch/size.h"

namespace thaw::internal {

// Its methods are those of a tensor that a front's expressions use.
template <typename T, size_t kRank>
struct Raw {
  bool defined() const { return data != nullptr || !is_optional; }
  // A null pointer has a meaning of the library's own, and a tensor must be aligned.
  bool fits_tensor() const {
    return !defined() || (data != nullptr && reinterpret_cast<uintptr_t>(data) % alignof(T) == 0);
  }
  int64_t dim() const { return kRank; }
  int64_t size(int64_t d) const { return sizes.at(d < 0 ? d + kRank : d); }
  int64_t numel() const {
    int64_t count = 1;
    for (const int64_t each : sizes) count *= each;
    return count;
  }
  template <typename>
  T* data_ptr() const {
    return data;
  }

  T* data;
  std::array<int64_t, kRank> sizes;
  bool is_optional = false;
};

// It has the names of an Operand.
template <typename T, size_t kRank>
class RawOperand {
  // These come first, since the public members point to them.
  std::string_view op_;
  Raw<T, kRank> raw_;
  std::array<int64_t, kRank> strides_ = {};

 public:
  RawOperand(std::string_view op, const Raw<T, kRank>& raw)
      : op_(op),
        raw_(raw),
        data(raw.data),
        numel(op, raw.numel()),
        step(op, 1),
        dim(op, kRank),
        sizes(raw_.sizes.data()),
        strides(strides_.data()) {
    int64_t stride = 1;
    for (size_t d = kRank; d-- > 0; stride *= raw.sizes[d] > 1 ? raw.sizes[d] : 1)
      strides_[d] = stride;
  }
  RawOperand(const RawOperand&) = delete;

  bool has_value() const { return raw_.defined(); }
  Size size(int64_t d) const { return {op_, raw_.size(d)}; }
  Size stride(int64_t d) const { return {op_, strides_.at(d < 0 ? d + kRank : d)}; }

  template <typename V>
  V operator=(V value) const {  // NOLINT(misc-unconventional-assign-operator)
    *data = ElementFrom<T>(value);
    return value;
  }

  T* const data;
  const Size numel;
  const Size step;
  const Size dim;
  const int64_t* const sizes;
  const int64_t* const strides;
};

// As ForEachElement, for arrays of one shape.
template <typename... Elements, typename... Raws, typename Body>
[[gnu::always_inline]] inline void ForEachRawElement(const std::tuple<Raws...>& arrays,
                                                     const Body& body) {
  std::apply(
      [&](const Raws&... each) {
        RunLanes(body, std::get<0>(arrays).numel(), Lane<Elements>{each.data, 1}...);
      },
      arrays);
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_RAW_H_
