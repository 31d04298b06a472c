// dot, addmv, addmm and bmm, from cuBLAS.

#include <string>

#include "thaw/aten_native/indexing.h"
#include "thaw/aten_native/products.h"
#include "thaw/aten_native/prototypes/products.h"
#include "thaw/core/cuda.h"
#include "thaw/third_party/cublas/cublas.h"

namespace thaw::native::cuda {
namespace {

cublas::Type TypeOf(Dtype dtype) {
  if (dtype == Dtype::kFloat16) return cublas::Type::kHalf;
  if (dtype == Dtype::kBFloat16) return cublas::Type::kBFloat16;
  return dtype == Dtype::kFloat32 ? cublas::Type::kFloat : cublas::Type::kDouble;
}

cublas::Matrices Described(const Matrices& x) {
  return {x.memory.data_ptr(), x.is_transposed, x.leading, x.memory.stride(0)};
}

void Gemm(const Matrices& c, const Matrices& a, const Matrices& b, const Scalar& beta,
          const Scalar& alpha) {
  const IntArrayRef sizes = c.memory.sizes();
  const std::string error =
      cublas::Gemm(thaw::cuda::current_stream(),
                   {TypeOf(c.memory.dtype()), sizes[0], sizes[1], sizes[2], a.memory.size(2), alpha,
                    Described(a), Described(b), beta, Described(c)});
  THAW_CHECK(error.empty(), error);
}

constexpr ProductKernels kKernels = {[](Dtype dtype) { return dtype; }, Gemm};

}  // namespace

void dot(const TensorBase& out, const TensorBase& self, const TensorBase& tensor) {
  if (self.numel() == 0) {
    out.copy_(Repeated(0, out, {}));
    return;
  }
  const std::string error =
      cublas::Dot(thaw::cuda::current_stream(), TypeOf(out.dtype()), self.numel(),
                  self.contiguous().data_ptr(), tensor.contiguous().data_ptr(), out.data_ptr());
  THAW_CHECK(error.empty(), error);
}

void addmv(const TensorBase& out, const TensorBase& self, const TensorBase& mat,
           const TensorBase& vec, const Scalar& beta, const Scalar& alpha) {
  AddProduct(kKernels, out.unsqueeze(1), self.unsqueeze(1), mat, vec.unsqueeze(1), beta, alpha);
}

void addmm(const TensorBase& out, const TensorBase& self, const TensorBase& mat1,
           const TensorBase& mat2, const Scalar& beta, const Scalar& alpha) {
  AddProduct(kKernels, out, self, mat1, mat2, beta, alpha);
}

void bmm(const TensorBase& out, const TensorBase& self, const TensorBase& mat2) {
  AddProduct(kKernels, out, out, self, mat2, 0, 1);
}

}  // namespace thaw::native::cuda
