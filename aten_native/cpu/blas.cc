// The build compiles this once for each instruction set, whose name is THAW_BLAS_ISA. It also
// renames Eigen's namespace, or the linker would keep one copy of each of its functions.

#include "thaw/aten_native/cpu/blas.h"

#include <Eigen/Core>
#include <type_traits>

namespace thaw::native::cpu::THAW_BLAS_ISA {
namespace {

template <class T, int kOrder>
using Matrix = Eigen::Map<const Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, kOrder>,
                          Eigen::Unaligned, Eigen::OuterStride<>>;

template <class T>
using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;

template <class T, class F>
void WithMatrix(const MatrixView<T>& view, int64_t rows, int64_t columns, const F& f) {
  if (view.is_transposed)
    return f(Matrix<T, Eigen::ColMajor>(view.data, rows, columns, view.leading));
  f(Matrix<T, Eigen::RowMajor>(view.data, rows, columns, view.leading));
}

template <class T>
void MultiplyAny(const ProductOf<T>& p) {
  const bool a_is_run = p.m == 1 && (!p.a.is_transposed || p.a.leading == 1);
  const bool b_is_run = p.n == 1 && (p.b.is_transposed || p.b.leading == 1);
  if (a_is_run && b_is_run) {
    *p.c +=
        p.alpha *
        Eigen::Map<const Vector<T>>(p.a.data, p.k).dot(Eigen::Map<const Vector<T>>(p.b.data, p.k));
    return;
  }
  Eigen::Map<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>, Eigen::Unaligned,
             Eigen::OuterStride<>>
      c(p.c, p.m, p.n, p.c_leading);
  WithMatrix(p.a, p.m, p.k, [&](const auto& a) {
    WithMatrix(p.b, p.k, p.n, [&](const auto& b) {
      // For one row, the expression would scale `a` first, which may overflow.
      using Product = Eigen::internal::generic_product_impl<std::decay_t<decltype(a)>,
                                                            std::decay_t<decltype(b)>>;
      if (p.m == 1) return Product::scaleAndAddTo(c, a, b, p.alpha);
      c.noalias() += p.alpha * (a * b);
    });
  });
}

}  // namespace

void Multiply(const ProductOf<float>& product) { MultiplyAny(product); }

void Multiply(const ProductOf<double>& product) { MultiplyAny(product); }

}  // namespace thaw::native::cpu::THAW_BLAS_ISA
