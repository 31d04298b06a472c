// The loops that gather and scatter share, on both backends.

#ifndef THAW_ATEN_NATIVE_INDEXING_H_
#define THAW_ATEN_NATIVE_INDEXING_H_

#include <cstdint>
#include <string_view>

#include "thaw/aten_native/axes.h"
#include "thaw/core/scalar.h"
#include "thaw/core/tensor_base.h"

namespace thaw::native {

// Each step has an element of `walked`, its index, and the start of the slice of `addressed` that
// the index is in. The loops follow the memory of the first.
struct IndexedLoops {
  static constexpr int kWalked = 0;
  static constexpr int kIndex = 1;
  static constexpr int kAddressed = 2;

  // `index` has the shape of `walked`, or is a vector along `dim`.
  IndexedLoops(const TensorBase& walked, const TensorBase& index, const TensorBase& addressed,
               int64_t dim);

  // Whether the innermost loop moves one packed run of elements, all with the same index.
  bool MovesRuns() const {
    return axes.rank() > 0 && axes[0].strides == Offsets{element_size, 0, element_size};
  }

  Pointers data{};
  Axes axes;
  int64_t element_size;
  int64_t length;  // Of a slice.
  int64_t stride;  // In bytes, within one.
};

// `value`, as a tensor of those sizes with the dtype and the device of `model`.
TensorBase Repeated(const Scalar& value, const TensorBase& model, IntArrayRef sizes);

[[noreturn]] void RefuseIndex(std::string_view op, int64_t index, int64_t length);

// The parts of `out` that cat fills, in order.
class CatParts {
 public:
  CatParts(const TensorBase& out, int64_t dim) : out_(out), dim_(dim) {}

  TensorBase Next(const TensorBase& member) {
    start_ += member.size(dim_);
    return out_.narrow(dim_, start_ - member.size(dim_), member.size(dim_));
  }

 private:
  const TensorBase& out_;
  int64_t dim_;
  int64_t start_ = 0;
};

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_INDEXING_H_
