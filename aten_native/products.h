// The matrix products of both backends, as the one that a BLAS has.

#ifndef THAW_ATEN_NATIVE_PRODUCTS_H_
#define THAW_ATEN_NATIVE_PRODUCTS_H_

#include <cstdint>

#include "thaw/core/scalar.h"
#include "thaw/core/tensor_base.h"

namespace thaw::native {

// A batch of matrices, as a BLAS takes them. Strides count elements.
struct Matrices {
  // `tensor` has three dimensions. It is copied unless its rows or its columns are packed.
  explicit Matrices(const TensorBase& tensor);

  TensorBase memory;
  bool is_transposed = false;  // The columns are packed, and not the rows.
  int64_t leading = 1;
};

// c = beta * c + alpha * a @ b, with c's rows packed. If beta is 0, c is not read. There is at
// least one element, and one term.
using Gemm = void (*)(const Matrices& c, const Matrices& a, const Matrices& b, const Scalar& beta,
                      const Scalar& alpha);

// What a backend gives.
struct ProductKernels {
  Dtype (*computed_in)(Dtype);
  Gemm gemm;
};

// out = beta * self + alpha * a @ b, for tensors of two or three dimensions. `out` may be the same
// memory as any of the others.
void AddProduct(const ProductKernels& kernels, const TensorBase& out, const TensorBase& self,
                const TensorBase& a, const TensorBase& b, Scalar beta, Scalar alpha);

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_PRODUCTS_H_
