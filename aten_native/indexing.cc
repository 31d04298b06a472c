#include "thaw/aten_native/indexing.h"

#include <cstring>

#include "thaw/aten_native/keys.h"
#include "thaw/core/cuda_memory.h"

namespace thaw::native {

IndexedLoops::IndexedLoops(const TensorBase& walked, const TensorBase& index,
                           const TensorBase& addressed, int64_t dim)
    : data{static_cast<std::byte*>(walked.data_ptr()), static_cast<std::byte*>(index.data_ptr()),
           static_cast<std::byte*>(addressed.data_ptr())},
      element_size(addressed.element_size()),
      length(addressed.size(dim)),
      stride(addressed.stride(dim) * element_size) {
  if (walked.numel() == 0) {
    axes.Append({0, {}});
    return;
  }
  const bool is_vector = index.dim() < walked.dim();
  for (int64_t d = walked.dim() - 1; d >= 0; --d) {
    const int64_t index_stride = !is_vector ? index.stride(d) : d == dim ? index.stride(0) : 0;
    axes.Append({walked.size(d),
                 {walked.stride(d) * element_size, index_stride * index.element_size(),
                  d == dim ? 0 : addressed.stride(d) * element_size}});
  }
  axes.FollowMemory(kWalked, data);
  axes.Merge();
}

TensorBase Repeated(const Scalar& value, const TensorBase& model, IntArrayRef sizes) {
  const uint64_t bits = BitsOf(value, model.dtype());
  const TensorBase element = TensorBase::empty({}, model.dtype(), model.device());
  if (model.is_cuda()) {
    internal::CudaStoreElement(element.data_ptr(), &bits, element.element_size());
  } else {
    std::memcpy(element.data_ptr(), &bits, element.element_size());
  }
  return element.expand(sizes);
}

void RefuseIndex(std::string_view op, int64_t index, int64_t length) {
  internal::Fail({op, ": index ", index, " is out of range for a dimension of size ", length});
}

}  // namespace thaw::native
