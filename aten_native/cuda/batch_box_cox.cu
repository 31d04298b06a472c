#include "thaw/aten_native/cuda/columns.cuh"
#include "thaw/aten_native/cuda/powers.cuh"
#include "thaw/aten_native/math/box_cox-inl.h"
#include "thaw/aten_native/prototypes/box_cox.h"

namespace thaw::native::cuda {

void batch_box_cox(const TensorBase& out, const TensorBase& data, const TensorBase& lambda1,
                   const TensorBase& lambda2) {
  if (data.dtype() == Dtype::kFloat32) {
    MapColumns<float>(FloatBoxCox(), out, data, lambda1, lambda2);
  } else {
    MapColumns<double>(math::BoxCoxFormula(), out, data, lambda1, lambda2);
  }
}

}  // namespace thaw::native::cuda
