// Eigen's products, compiled for each instruction set.

#ifndef THAW_ATEN_NATIVE_CPU_BLAS_H_
#define THAW_ATEN_NATIVE_CPU_BLAS_H_

#include <cstdint>

namespace thaw::native::cpu {

// Its rows are packed and `leading` apart, or if it is transposed, its columns.
template <class T>
struct MatrixView {
  const T* data;
  int64_t leading;
  bool is_transposed;
};

// c += alpha * a @ b, where c is m by n, and a is m by k.
template <class T>
struct ProductOf {
  int64_t m;
  int64_t n;
  int64_t k;
  T alpha;
  MatrixView<T> a;
  MatrixView<T> b;
  T* c;  // Its rows are packed.
  int64_t c_leading;
};

#define THAW_DECLARE_BLAS(isa)                     \
  namespace isa {                                  \
  void Multiply(const ProductOf<float>& product);  \
  void Multiply(const ProductOf<double>& product); \
  }
THAW_DECLARE_BLAS(baseline)
THAW_DECLARE_BLAS(avx2)
THAW_DECLARE_BLAS(avx512)
#undef THAW_DECLARE_BLAS

}  // namespace thaw::native::cpu

#endif  // THAW_ATEN_NATIVE_CPU_BLAS_H_
