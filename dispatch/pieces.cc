#include "thaw/dispatch/pieces.h"

namespace thaw::internal {

Cutter*& Cutter::Current() {
  constinit thread_local Cutter* cutter = nullptr;
  return cutter;
}

bool Pieces::Next() {
  if (cutter_ == nullptr) {
    length_ = total_;
    return count_++ == 0;
  }
  if (count_ > 0) cutter_->Collect();
  start_ += length_;
  const std::optional<int64_t> length = cutter_->Length(count_++, total_ - start_);
  length_ = length.value_or(0);
  return length.has_value();
}

TensorBase Pieces::Of(const char* name, const TensorBase& tensor, int64_t dim,
                      Access access) const {
  if (cutter_ == nullptr || !tensor.defined()) return tensor;
  return cutter_->Lend(name, tensor.narrow(dim, start_, length_), access);
}

}  // namespace thaw::internal
