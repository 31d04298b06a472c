// Whether views share memory. The answers are exact, so interleaved views such as x[0::2] and
// x[1::2] are apart. Where the search is too long to finish, the answer is "they may".

#ifndef THAW_CORE_OVERLAP_H_
#define THAW_CORE_OVERLAP_H_

#include <string_view>

#include "thaw/core/tensor_base.h"

namespace thaw::internal {

// Whether two indices of `tensor` name the same element.
bool MayOverlapItself(const TensorBase& tensor);

// Whether every index names the same element in both.
bool SameElements(const TensorBase& a, const TensorBase& b);

// MayOverlap, for tensors whose address ranges are known to meet.
bool MayOverlapWithinRange(const TensorBase& a, const TensorBase& b);

// Whether some byte belongs to an element of both.
inline bool MayOverlap(const TensorBase& a, const TensorBase& b) {
  const TensorImpl& x = *a.internal_impl();
  const TensorImpl& y = *b.internal_impl();
  const auto distance = static_cast<int64_t>(reinterpret_cast<uintptr_t>(y.data) -
                                             reinterpret_cast<uintptr_t>(x.data));
  return distance < x.high - y.low && distance > x.low - y.high && MayOverlapWithinRange(a, b);
}

// `input`, or a clone if writing `out` could change it.
inline TensorBase ApartFrom(const TensorBase& out, const TensorBase& input) {
  return MayOverlap(out, input) ? input.clone() : input;
}

// `tensor` without the repeats that broadcasting has made.
TensorBase Unexpanded(const TensorBase& tensor);

// Throws unless `tensor`, the argument `name` of `op`, can be written element by element.
inline void CheckWritable(std::string_view op, std::string_view name, const TensorBase& tensor) {
  THAW_CHECK(!tensor.is_read_only(), op, ": ", name, " is read-only");
  THAW_CHECK(tensor.is_contiguous() || !MayOverlapItself(tensor), op, ": ", name,
             " overlaps itself (sizes ", tensor.sizes(), ", strides ", tensor.strides(),
             "); write to a clone");
}

}  // namespace thaw::internal

#endif  // THAW_CORE_OVERLAP_H_
