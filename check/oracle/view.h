// A tensor as index notation sees it: a point of the implied dimensions, and then its indices.

#ifndef THAW_CHECK_ORACLE_VIEW_H_
#define THAW_CHECK_ORACLE_VIEW_H_

#include <cstdint>
#include <string>
#include <vector>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// The dimensions under `...`. Their points are numbered in row-major order.
Dims ImpliedDims(const Sample& sample);

// Offsets count the elements of a contiguous tensor.
struct View {
  // Of the op's tensor of that name, given these sizes. `implied` is ImpliedDims(sample).
  static View Of(const Sample& sample, const std::string& name, IntArrayRef sizes,
                 IntArrayRef implied);

  // Of the op's tensor of that name, or of each member if it is a Tensor[].
  static std::vector<View> EachOf(const Sample& sample, const std::string& name, IntArrayRef sizes,
                                  IntArrayRef implied);

  // The offset of the element at that point whose indices are all 0.
  int64_t Start(int64_t point) const {
    int64_t offset = first;
    for (size_t d = implied_sizes.size(); d-- > 1; point /= implied_sizes[d]) {
      offset += point % implied_sizes[d] * implied_strides[d];
    }
    return implied_sizes.empty() ? offset : offset + point * implied_strides[0];
  }

  // The inverse, for a tensor that is not broadcast.
  int64_t PointAt(int64_t offset) const;
  int64_t IndexAt(int64_t offset, size_t index) const {
    return (offset - first) / strides[index] % sizes[index];
  }

  int64_t first = 0;
  Dims sizes = {};  // One for each index.
  Dims strides = {};
  // With neighbours merged where they can be. Empty if every point has the same elements.
  Dims implied_sizes = {};
  Dims implied_strides = {};
};

// Converts the elements at these offsets, which a double must be able to hold.
void ReadElements(const TensorBase& tensor, const int64_t* offsets, int64_t count, double* to);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_VIEW_H_
