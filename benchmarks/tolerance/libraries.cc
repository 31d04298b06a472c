// These take float32 alone.

#include <cblas.h>
#include <fftw3.h>

#include <algorithm>

#include "kernels.h"

void OpenBlas(const char* /*way*/, const char* /*dtype*/, const void* a, const void* b, void* out,
              int64_t m, int64_t n, int64_t k) {
  const int rows = static_cast<int>(m);
  const int columns = static_cast<int>(n);
  const int depth = static_cast<int>(k);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, depth, 1,
              static_cast<const float*>(a), std::max(depth, 1), static_cast<const float*>(b),
              std::max(columns, 1), 0, static_cast<float*>(out), std::max(columns, 1));
}

void Fftw(const char* /*way*/, const char* /*dtype*/, const void* x, void* out, int64_t n) {
  auto* values = static_cast<fftwf_complex*>(out);
  std::copy_n(static_cast<const float*>(x), 2 * n, static_cast<float*>(out));
  fftwf_plan plan =
      fftwf_plan_dft_1d(static_cast<int>(n), values, values, FFTW_FORWARD, FFTW_ESTIMATE);
  fftwf_execute(plan);
  fftwf_destroy_plan(plan);
}
