// The form in which the ops along an axis take their tensors.

#ifndef THAW_ATEN_NATIVE_SLICES_H_
#define THAW_ATEN_NATIVE_SLICES_H_

#include <cstdint>

#include "thaw/core/overlap.h"
#include "thaw/core/tensor_base.h"

namespace thaw::native {

// A contiguous tensor as [outer, length, inner], where the axis is the second.
struct Slices {
  Slices(const TensorBase& tensor, int64_t dim) : length(tensor.size(dim)) {
    for (int64_t d = 0; d < tensor.dim(); ++d) {
      if (d != dim) (d < dim ? outer : inner) *= tensor.size(d);
    }
  }

  constexpr int64_t count() const { return outer * inner; }

  // Where a slice starts, in a tensor whose axis has that size.
  constexpr int64_t Start(int64_t slice, int64_t size) const {
    return inner == 1 ? slice * size : slice / inner * size * inner + slice % inner;
  }

  int64_t outer = 1;
  int64_t length;
  int64_t inner = 1;
};

// Contiguous memory for a result, which is the result's own if it can be.
class PackedResult {
 public:
  explicit PackedResult(const TensorBase& out) : PackedResult(out, out.dtype()) {}
  PackedResult(const TensorBase& out, Dtype dtype)
      : out_(out),
        packed_(out.is_contiguous() && out.dtype() == dtype
                    ? out
                    : TensorBase::empty(out.sizes(), dtype, out.device())) {}

  const TensorBase& tensor() const { return packed_; }
  template <class T>
  T* data() const {
    return static_cast<T*>(packed_.data_ptr());
  }

  void Deliver() const {
    if (!packed_.is_same(out_)) out_.copy_(packed_);
  }

 private:
  const TensorBase& out_;
  TensorBase packed_;
};

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_SLICES_H_
