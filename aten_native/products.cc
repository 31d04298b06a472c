#include "thaw/aten_native/products.h"

#include <algorithm>
#include <utility>

#include "thaw/aten_native/indexing.h"
#include "thaw/aten_native/keys.h"
#include "thaw/aten_native/slices.h"
#include "thaw/core/overlap.h"

namespace thaw::native {
namespace {

// Whether `packed` is, with lines that do not overlap. A dimension of size 1 has no stride to speak
// of.
bool HasPackedLines(const TensorBase& tensor, int64_t packed, int64_t across) {
  return (tensor.size(packed) == 1 || tensor.stride(packed) == 1) &&
         (tensor.size(across) == 1 || tensor.stride(across) >= tensor.size(packed)) &&
         (tensor.size(0) == 1 || tensor.stride(0) >= 0);
}

bool HasPackedRows(const TensorBase& tensor) { return HasPackedLines(tensor, 2, 1); }

bool HasPackedColumns(const TensorBase& tensor) { return HasPackedLines(tensor, 1, 2); }

TensorBase AsBatch(const TensorBase& tensor) {
  return tensor.dim() == 3 ? tensor : tensor.unsqueeze(0);
}

}  // namespace

Matrices::Matrices(const TensorBase& tensor) : memory(tensor) {
  is_transposed = !HasPackedRows(tensor) && HasPackedColumns(tensor);
  if (!is_transposed && !HasPackedRows(tensor)) memory = tensor.clone();
  const int64_t across = is_transposed ? 2 : 1;
  leading = memory.size(across) == 1 ? memory.size(3 - across) : memory.stride(across);
}

void AddProduct(const ProductKernels& kernels, const TensorBase& out, const TensorBase& self,
                const TensorBase& a, const TensorBase& b, Scalar beta, Scalar alpha) {
  beta = FactorFor(out.dtype(), beta);
  alpha = FactorFor(out.dtype(), alpha);
  if (out.numel() == 0) return;
  const Dtype dtype = kernels.computed_in(out.dtype());
  TensorBase result = AsBatch(out);
  TensorBase start = AsBatch(self);
  TensorBase left = AsBatch(internal::ApartFrom(out, a)).to(dtype);
  TensorBase right = AsBatch(internal::ApartFrom(out, b)).to(dtype);
  const bool is_left_out = left.size(2) == 0 || alpha == 0;
  if (is_left_out) {  // It is then a product of zeros, which leaves only the scaling to do.
    left = Repeated(0, left, {result.size(0), result.size(1), 1}).clone();
    right = Repeated(0, right, {result.size(0), 1, result.size(2)}).clone();
  }
  if (!HasPackedRows(result) && HasPackedColumns(result)) {
    std::swap(left, right);
    for (TensorBase* each : {&result, &start, &left, &right}) *each = each->transpose(1, 2);
  }
  const bool is_in_place = HasPackedRows(result) && result.dtype() == dtype;
  const TensorBase sums =
      is_in_place ? result : TensorBase::empty(result.sizes(), dtype, out.device());
  if (beta != 0 && !(is_in_place && internal::SameElements(sums, start))) sums.copy_(start);
  kernels.gemm(Matrices(sums), Matrices(left), Matrices(right), beta,
               is_left_out ? Scalar(1) : alpha);
  if (!is_in_place) result.copy_(sums);
}

}  // namespace thaw::native
