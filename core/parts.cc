#include "thaw/core/parts.h"

namespace thaw::internal {
namespace {

TensorBase EveryOtherPart(const TensorBase& tensor, int64_t first) {
  THAW_CHECK(is_complex(tensor.dtype()), "expected a complex tensor, got ", tensor.dtype());
  Dims strides(tensor.strides());
  for (int64_t& stride : strides) stride = tensor.numel() == 0 ? 1 : 2 * stride;
  return tensor.internal_reinterpret(PartDtype(tensor.dtype()), tensor.sizes(), strides, first);
}

}  // namespace

TensorBase RealParts(const TensorBase& tensor) { return EveryOtherPart(tensor, 0); }

TensorBase ImaginaryParts(const TensorBase& tensor) { return EveryOtherPart(tensor, 1); }

TensorBase PartsOf(const TensorBase& tensor) {
  if (!is_complex(tensor.dtype())) return tensor;
  const Dtype part = PartDtype(tensor.dtype());
  return tensor.internal_reinterpret(part, {2 * tensor.numel()}, {1},
                                     tensor.internal_impl()->low / element_size(part));
}

}  // namespace thaw::internal
