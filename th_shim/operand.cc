#include "thaw/th_shim/operand.h"

#include <cstddef>

namespace thaw::th_shim {

TensorBase Operand::View(bool as_bools) const {
  THAW_CHECK(pointer != nullptr, "a tensor is NULL");
  const TensorType::Parts tensor = parts();
  const THShape& shape = *tensor.shape;
  const auto rank = static_cast<size_t>(shape.nDimension);
  // An empty view may start past the end of its storage.
  const int64_t offset = THShape_nElement(&shape) == 0 ? 0 : shape.storageOffset;
  return TensorBase::from_blob(
      static_cast<std::byte*>(tensor.data) + offset * element_size(type->dtype),
      IntArrayRef(shape.size, rank), as_bools ? Dtype::kBool : type->dtype,
      {.device = tensor.device, .strides = IntArrayRef(shape.stride, rank)});
}

}  // namespace thaw::th_shim
