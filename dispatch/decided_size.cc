#include "thaw/dispatch/decided_size.h"

#include <cstring>

#include "thaw/dispatch/front.h"

namespace thaw::internal {

void* DecidedSize::Cell::Open(const void* initial, size_t bytes) const {
  std::memcpy(&on_host_, initial, bytes);
  if (!device_.is_cuda()) return &on_host_;
  if (!on_gpu_.defined()) on_gpu_ = TensorBase::empty({}, Dtype::kInt64, device_);
  return on_gpu_.copy_(TensorBase::from_blob(&on_host_, {}, Dtype::kInt64)).data_ptr();
}

void DecidedSize::Cell::Close() const {
  if (read_ == nullptr) return;
  if (on_gpu_.defined()) TensorBase::from_blob(&on_host_, {}, Dtype::kInt64).copy_(on_gpu_);
  size_ = read_(&on_host_);
}

void DecidedSize::Settle(std::string_view side, std::initializer_list<const TensorBase*> results) {
  data.Close();
  const int64_t size = *this;
  if (size < 0 || size > capacity_) {
    throw DecidedSizeError(
        Concat({op_name_, ": the ", side, " kernel "}),
        Concat({"gives ", name_, " = ", size, "; expected from 0 to its capacity, ", capacity_}));
  }
  if (size == capacity_) return;
  for (const TensorBase* result : results) {
    Destination::Out(*result).Resize(result->narrow(0, 0, size));
  }
}

}  // namespace thaw::internal
