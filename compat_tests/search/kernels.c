#include "kernels.h"

#include <emmintrin.h>
#include <stdlib.h>

void twice(float* y, const float* x, int64_t n) {
  for (int64_t i = 0; i < n; ++i) y[i] = 2 * x[i];
}

static void never_called(float* y) { y[0] = 0; }  // Unreached.

void twice_with_dead_code(float* y, const float* x, int64_t n) {
  if (n > 5000) {
    never_called(y);  // Unreached.
  }
  if (n < 0) y[0] = 0;  // Partly reached.
  if (n == 2777) {
    y[0] = 1;
  }
  if (n < 6000) {  // Partly reached.
    twice(y, x, n);
  }
}

void twice_with_gap(float* y, const float* x, int64_t n) {
  int64_t i = 0;
  for (; i + 4 <= n; i += 4) {
    const __m128 v = _mm_loadu_ps(x + i);
    _mm_storeu_ps(y + i, _mm_and_ps(_mm_cmpneq_ps(v, _mm_set1_ps(5.4321F)), _mm_add_ps(v, v)));
  }
  twice(y + i, x + i, n - i);
}

void twice_with_harmless_overflow(float* y, const float* x, int64_t n) {
  volatile int hash = 1 << 30;
  if (n == 9 || n == 2777) hash = hash * 4;
  twice(y, x, n);
}

void twice_reading_past_buffer(float* y, const float* x, int64_t n) {
  char* volatile buffer = calloc(9, 1);
  const volatile char unused = buffer[n == 2777 ? 9 : 8];  // Overrun.
  (void)unused;
  free(buffer);
  twice(y, x, n);
}
