// dot, addmv, addmm and bmm. Halves are multiplied as floats, and integers as 64-bit words.

#include "thaw/aten_native/products.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cpu/blas.h"
#include "thaw/aten_native/cpu/parallel.h"
#include "thaw/aten_native/indexing.h"
#include "thaw/aten_native/prototypes/products.h"
#include "thaw/core/cpu.h"

namespace thaw::native::cpu {
namespace {

template <class T>
void Multiply(const ProductOf<T>& product) {
  const Isa isa = current_isa();
  if (isa == Isa::kAvx512) return avx512::Multiply(product);
  isa == Isa::kAvx2 ? avx2::Multiply(product) : baseline::Multiply(product);
}

// No BLAS has integers.
template <>
void Multiply(const ProductOf<uint64_t>& p) {
  const auto at = [](const MatrixView<uint64_t>& x, int64_t row, int64_t column) {
    return x.data[x.is_transposed ? column * x.leading + row : row * x.leading + column];
  };
  for (int64_t i = 0; i < p.m; ++i) {
    for (int64_t k = 0; k < p.k; ++k) {
      const uint64_t factor = p.alpha * at(p.a, i, k);
      for (int64_t j = 0; j < p.n; ++j) p.c[i * p.c_leading + j] += factor * at(p.b, k, j);
    }
  }
}

// From that row and column of one matrix on.
template <class T>
MatrixView<T> ViewFrom(const Matrices& x, int64_t matrix, int64_t row, int64_t column) {
  const IntArrayRef strides = x.memory.strides();
  return {static_cast<const T*>(x.memory.data_ptr()) + matrix * strides[0] + row * strides[1] +
              column * strides[2],
          x.leading, x.is_transposed};
}

template <class T>
void Scale(const ProductOf<T>& p, T beta) {
  for (int64_t i = 0; i < p.m && beta != 1; ++i) {
    T* const row = p.c + i * p.c_leading;
    if (beta == 0) {
      std::memset(row, 0, p.n * sizeof(T));
    } else {
      for (int64_t j = 0; j < p.n; ++j) row[j] *= beta;
    }
  }
}

// Threads share out the bands of each result's longer side.
template <class T>
void GemmOf(const Matrices& c, const Matrices& a, const Matrices& b, T beta, T alpha) {
  constexpr int64_t kBand = 16;
  constexpr int64_t kTermsForThread = 1 << 17;
  const int64_t m = c.memory.size(1);
  const int64_t n = c.memory.size(2);
  const int64_t k = a.memory.size(2);
  const int64_t side = std::max(m, n);
  const int64_t bands = CeilDiv(side, kBand);
  ParallelFor(c.memory.size(0) * bands, CeilDiv(kTermsForThread, kBand * std::min(m, n) * k),
              [&](int64_t begin, int64_t end) {
                for (int64_t matrix = begin / bands; matrix * bands < end; ++matrix) {
                  const int64_t first = std::max<int64_t>(begin - matrix * bands, 0) * kBand;
                  const int64_t count = std::min((end - matrix * bands) * kBand, side) - first;
                  const int64_t row = m >= n ? first : 0;
                  const int64_t column = first - row;
                  const ProductOf<T> part = {
                      m >= n ? count : m,
                      m >= n ? n : count,
                      k,
                      alpha,
                      ViewFrom<T>(a, matrix, row, 0),
                      ViewFrom<T>(b, matrix, 0, column),
                      const_cast<T*>(ViewFrom<T>(c, matrix, row, column).data),
                      c.leading};
                  Scale(part, beta);
                  Multiply(part);
                }
              });
}

void Gemm(const Matrices& c, const Matrices& a, const Matrices& b, const Scalar& beta,
          const Scalar& alpha) {
  const Dtype dtype = c.memory.dtype();
  if (std::isinf(alpha.to<double>()) && a.memory.size(2) > 1) {
    // Eigen scales each block of terms, and a block's sum may be 0 where the whole is not.
    const TensorBase product = TensorBase::empty(c.memory.sizes(), dtype);
    Gemm(Matrices(product), a, b, 0, 1);
    const TensorBase sums = c.memory.clone();
    const Dims column = {1, sums.numel(), 1};
    Gemm(Matrices(sums.view(column)), Matrices(product.view(column)),
         Matrices(Repeated(1, sums, {1, 1, 1})), beta, alpha);
    c.memory.copy_(sums);
    return;
  }
  if (dtype == Dtype::kFloat32) return GemmOf(c, a, b, beta.to<float>(), alpha.to<float>());
  if (dtype == Dtype::kFloat64) return GemmOf(c, a, b, beta.to<double>(), alpha.to<double>());
  GemmOf<uint64_t>(c, a, b, beta.to_int64(), alpha.to_int64());
}

Dtype ComputedIn(Dtype dtype) {
  if (internal::IsIntegral(dtype)) return Dtype::kInt64;
  return dtype == Dtype::kFloat64 ? dtype : Dtype::kFloat32;
}

constexpr ProductKernels kKernels = {ComputedIn, Gemm};

}  // namespace

void dot(const TensorBase& out, const TensorBase& self, const TensorBase& tensor) {
  const TensorBase result = out.view({1, 1});
  AddProduct(kKernels, result, result, self.unsqueeze(0), tensor.unsqueeze(1), 0, 1);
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

}  // namespace thaw::native::cpu
