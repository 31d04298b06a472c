#include "kernels.h"

#include <math.h>

int root_e(double x, Estimate* result) {
  result->val = sqrt(x);
  result->err = 0;
  return x < 0;
}

void split(float x, float y, float* sum, int* is_less) {
  *sum = x + y;
  *is_less = x < y;
}

int product(enum Fault fault, enum Transpose transpose, int m, int n, int k, const float* a,
            int lda, const float* b, int ldb, float* c, int ldc) {
  const int rows = transpose ? k : m;
  if (lda < 1 || lda < rows || ldb < 1 || ldb < k || ldc < 1 || ldc < m) return 1;
  if (fault == kIgnoresLda) lda = rows;
  if (fault == kIgnoresLdc) ldc = m;
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < m; ++i) {
      float sum = 0;
      for (int l = 0; l < k; ++l) sum += a[transpose ? l + i * lda : i + l * lda] * b[l + j * ldb];
      c[i + j * ldc] = sum;
    }
  }
  return 0;
}

void add_to(enum Fault fault, int n, const float* x, int incx, float* y, int incy) {
  if (incx < 0 && fault == (incy < 0 ? kBothBackward : kOnlyXBackward)) incx = -incx;
  if (incx < 0) x -= (n - 1) * incx;
  if (incy < 0) y -= (n - 1) * incy;
  for (int i = 0; i < n; ++i) y[i * incy] += x[i * incx];
}

void to_blocks(const int8_t* x, Block* blocks, int count) {
  const uint16_t kHalfOne = 0x3c00;
  for (int b = 0; b < count; ++b) {
    blocks[b].d = kHalfOne;
    for (int i = 0; i < 3; ++i) blocks[b].qs[i] = x[3 * b + i];
  }
}

void from_blocks(enum Fault fault, Block* blocks, unsigned char* out, int count) {
  for (int b = 0; b < count; ++b) {
    for (int i = 0; i < 3; ++i) out[3 * b + i] = (unsigned char)blocks[b].qs[i];
    if (fault == kSpoilsInput) blocks[b].d = 0;
  }
}
