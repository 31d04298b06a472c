// dot, addmv, addmm and bmm, from cuBLAS.

#include <cmath>
#include <string>

#include "thaw/aten_native/cuda/walk.cuh"
#include "thaw/aten_native/dtypes.h"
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

void CallLibrary(const Matrices& c, const Matrices& a, const Matrices& b, double beta,
                 double alpha) {
  const IntArrayRef sizes = c.memory.sizes();
  const Dtype dtype = a.memory.dtype();
  const std::string error =
      cublas::Gemm(thaw::cuda::current_stream(),
                   {TypeOf(dtype), sizes[0], sizes[1], sizes[2], a.memory.size(2), alpha,
                    Described(a), Described(b), beta, Described(c), c.memory.dtype() != dtype});
  THAW_CHECK(error.empty(), error);
}

template <class T>
struct ScaleAndAdd {
  template <class V>
  __device__ V operator()(V start, V product) const {
    return beta == 0 ? product * alpha : Fma(product, alpha, start * beta);
  }

  T beta;
  T alpha;
};

// Some of cuBLAS's kernels multiply an operand by alpha, which may overflow or underflow, and some
// round a product to a half before they add it. Where that could happen, the rest is done here.
void Gemm(const Matrices& c, const Matrices& a, const Matrices& b, const Scalar& beta,
          const Scalar& alpha) {
  const TensorBase& out = c.memory;
  const bool is_half = out.element_size() == 2;
  if (std::fabs(alpha.to<double>()) == 1 && (!is_half || beta == 0))
    return CallLibrary(c, a, b, beta, alpha);
  const TensorBase product =
      TensorBase::empty(out.sizes(), is_half ? Dtype::kFloat32 : out.dtype(), out.device());
  CallLibrary(Matrices(product), a, b, 0, 1);
  VisitFloating(out.dtype(), [&]<class T>(T) {
    using Lane = Computed<T>;
    Walk<Lane, Lane, Lane>(ScaleAndAdd<Lane>{beta.to<Lane>(), alpha.to<Lane>()},
                           TensorIterator(out, {&out, &product}), {out, out, product});
  });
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
