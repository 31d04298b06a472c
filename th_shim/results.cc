#include "thaw/th_shim/results.h"

#include <algorithm>
#include <cstddef>

#include "thaw/core/overlap.h"

namespace thaw::th_shim {
namespace {

// The request may be for a temporary, so lending must do no harm if the result has another shape.
bool CanLend(const Operand& tensor, const internal::TensorImpl& layout) {
  const TensorType::Parts parts = tensor.parts();
  const int64_t count = THShape_nElement(parts.shape);
  if (tensor.type->dtype != layout.dtype || parts.device != layout.device) return false;
  if (!parts.is_shared && count == 0) return true;
  if (count != layout.numel || THShape_isContiguous(parts.shape) == 0) return false;
  return !parts.is_shared ||
         IntArrayRef(layout.sizes) == IntArrayRef(parts.shape->size, parts.shape->nDimension);
}

}  // namespace

internal::Ref<internal::Storage> Lender::ForTensor(const internal::TensorImpl& layout) {
  if (!layout.contiguous || layout.numel == 0) return {};
  const auto found = std::ranges::find_if(
      offered_, [&](const Operand& tensor) { return CanLend(tensor, layout); });
  if (found == offered_.end()) return {};
  const Operand tensor = *found;
  offered_.erase(found);
  if (THShape_nElement(tensor.parts().shape) == 0) tensor.Resize(layout.sizes);
  return internal::Storage::Borrow(static_cast<std::byte*>(tensor.View().data_ptr()), layout.high,
                                   nullptr);
}

void Deliver(TensorBase result, const Operand& tensor) {
  const TensorBase before = tensor.View();
  const bool is_there = result.data_ptr() == before.data_ptr() &&
                        result.numel() == before.numel() && result.is_contiguous() &&
                        before.is_contiguous();
  // A resize may move the memory.
  if (!is_there && internal::MayOverlap(result, before)) result = result.clone();
  tensor.Resize(result.sizes());
  if (!is_there) tensor.View().copy_(result);
}

}  // namespace thaw::th_shim
