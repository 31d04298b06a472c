// Eigen's products, called as a program of its own would call them.

#include <Eigen/Core>
#include <cstddef>

// Each matrix of `out` becomes a @ b, or has that added. All are packed, in row-major order.
extern "C" void Multiply(int adds, const float* a, const float* b, float* out, int batch, int m,
                         int k, int n) {
  using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Vector = Eigen::Map<const Eigen::VectorXf>;
  for (std::ptrdiff_t i = 0; i < batch; ++i) {
    const Eigen::Map<const Matrix> left(a + i * m * k, m, k);
    Eigen::Map<Matrix> result(out + i * m * n, m, n);
    if (adds == 0) result.setZero();
    if (m == 1 && n == 1) {
      result(0, 0) += Vector(left.data(), k).dot(Vector(b + i * k, k));
    } else if (n == 1) {
      Eigen::Map<Eigen::VectorXf>(result.data(), m).noalias() += left * Vector(b + i * k, k);
    } else {
      result.noalias() += left * Eigen::Map<const Matrix>(b + i * k * n, k, n);
    }
  }
}
