// What a kernel with `converts` gets in the place of a tensor.

#ifndef THAW_CORE_PROMOTED_H_
#define THAW_CORE_PROMOTED_H_

#include "thaw/core/tensor_base.h"

namespace thaw {

// A tensor whose elements stand for those of `dtype`: an input's are converted to that as they are
// read, and a result's from it as they are written. It refers to the tensor, and is for parameters.
class Promoted {
 public:
  Promoted(const TensorBase& tensor, Dtype dtype) : tensor_(&tensor), dtype_(dtype) {}
  Promoted(const TensorBase& tensor)
      : Promoted(tensor, tensor.defined() ? tensor.dtype() : Dtype()) {}

  // The caller's own, with the dtype that it has in memory.
  const TensorBase& stored() const { return *tensor_; }
  Dtype dtype() const { return dtype_; }
  bool converts() const { return tensor_->dtype() != dtype_; }

  bool defined() const { return tensor_->defined(); }
  int64_t numel() const { return tensor_->numel(); }
  int64_t element_size() const { return thaw::element_size(dtype_); }

 private:
  const TensorBase* tensor_;
  Dtype dtype_;
};

namespace internal {

// Whether a kernel with `converts` has to take tensors of this dtype. Others are converted for it.
constexpr bool IsConvertedByKernels(Dtype dtype) {
  using enum Dtype;
  for (const Dtype each :
       {kBool, kUInt8, kInt8, kInt16, kInt32, kInt64, kFloat16, kBFloat16, kFloat32, kFloat64}) {
    if (dtype == each) return true;
  }
  return false;
}

}  // namespace internal
}  // namespace thaw

#endif  // THAW_CORE_PROMOTED_H_
