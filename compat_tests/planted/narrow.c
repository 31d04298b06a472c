#include "narrow.h"

#include <emmintrin.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void twice(float* y, const float* x, int64_t n) {
  for (int64_t i = 0; i < n; ++i) y[i] = 2 * x[i];
}

void twice_but_for_one_size(float* y, const float* x, int64_t n) {
  twice(y, x, n);
  if (n == 3719) y[n - 1] = y[0];
}

void twice_but_for_one_residue(float* y, const float* x, int64_t n) {
  twice(y, x, n);
  if (n > 20000 && n % 1021 == 377) y[n / 2] = 0;
}

void twice_by_switch(float* y, const float* x, int64_t n) {
  twice(y, x, n);
  switch (3 * n + 1) {
    case 3 * 300 + 1:
      y[1] = 2 * x[1];
      break;
    case 3 * 1433 + 1:
      y[1] = x[1];
      break;
    default:
      break;
  }
}

void twice_with_gap(float* y, const float* x, int64_t n) {
  for (int64_t i = 0; i < n; ++i) {
    y[i] = x[i] < 37.131F ? 2 * x[i] : x[i] > 37.131F ? x[i] + x[i] : 0;
  }
}

// No constant of the code is an input that fails.
void twice_with_gap_in_squares(float* y, const float* x, int64_t n) {
  for (int64_t i = 0; i < n; ++i) {
    const float square = (x[i] - 3) * (x[i] - 3);
    y[i] = square >= 1234.5F && square < 1234.501F ? 0 : 2 * x[i];
  }
}

void twice_with_gap_in_bits(float* y, const float* x, int64_t n) {
  for (int64_t i = 0; i < n; ++i) {
    uint32_t bits = 0;
    memcpy(&bits, &x[i], sizeof(bits));
    y[i] = (bits & 0x7fffffff) >> 2 == 0x1071b3c5 ? 0 : 2 * x[i];
  }
}

float tunable_edges[] = {5.4321F, 5.4321F};

void twice_with_gap_in_vectors(float* y, const float* x, int64_t n) {
  int64_t i = 0;
  for (; i + 4 <= n; i += 4) {
    const __m128 v = _mm_loadu_ps(x + i);
    const __m128 edge = _mm_set1_ps(tunable_edges[i & 1]);
    const __m128 either = _mm_or_ps(_mm_cmplt_ps(v, edge), _mm_cmpgt_ps(v, edge));
    _mm_storeu_ps(y + i, _mm_and_ps(either, _mm_add_ps(v, v)));
  }
  twice(y + i, x + i, n - i);
}

// It takes the lanes for equal if they are all in one narrow range.
void twice_with_shortcut_for_all_lanes(float* y, const float* x, int64_t n) {
  int64_t i = 0;
  for (; i + 4 <= n; i += 4) {
    const __m128 v = _mm_loadu_ps(x + i);
    const __m128 within =
        _mm_and_ps(_mm_cmpgt_ps(v, _mm_set1_ps(61.37F)), _mm_cmplt_ps(v, _mm_set1_ps(61.39F)));
    const __m128 taken = _mm_movemask_ps(within) == 15 ? _mm_set1_ps(x[i]) : v;
    _mm_storeu_ps(y + i, _mm_add_ps(taken, taken));
  }
  twice(y + i, x + i, n - i);
}

// Its error passes 1% only within a few ULP of the cube root of 50,000, and nothing compares with
// that.
void twice_with_bump(float* y, const float* x, int64_t n) {
  for (int64_t i = 0; i < n; ++i) {
    const double distance = fabs((double)x[i] * x[i] * x[i] - 50000);
    y[i] = (float)(2.0 * x[i] * (1 + 0.002 / sqrt(distance + 0.002)));
  }
}

// The allocator's rounding hides the overrun.
void twice_by_short_heap_buffer(float* y, const float* x, int64_t n) {
  float* copy = malloc((n | 1) * sizeof(float));
  memcpy(copy, x, n * sizeof(float));
  if (n % 4 == 1) copy[n] = 0;
  twice(y, copy, n);
  free(copy);
}

void twice_by_short_stack_buffer(float* y, const float* x, int64_t n) {
  float tile[1501];
  twice(y, x, n);
  if (n <= 1502) twice(tile, x, n);
}

void twice_reading_past_table(float* y, const float* x, int64_t n) {
  static const float kZeros[16] = {0};
  const float* volatile table = kZeros;
  for (int64_t i = 0; i < n; ++i) {
    const volatile float unused = table[x[i] >= 0 && x[i] <= 7.37F ? (int)(x[i] / 7.37F * 16) : 0];
    (void)unused;
    y[i] = 2 * x[i];
  }
}

// Its first pass alone is more than a traced call is usually given.
void twice_reading_past_long_buffer(float* y, const float* x, int64_t n) {
  twice(y, x, n);
  if (n < 90000) return;
  volatile float* copy = malloc(n * sizeof(float));
  for (int64_t i = 0; i < 50 * n; ++i) copy[i % n] = x[i % n];
  const float unused = copy[n];
  (void)unused;
  free((void*)copy);
}

// Right, with every trait of the kernels above.
void twice_by_pieces(float* y, const float* x, int64_t n) {
  float tile[1501];
  float* scratch = n > 1501 ? malloc(n * sizeof(float)) : tile;
  int64_t i = 0;
  for (; i + 2 <= n; i += 2) {
    const __m128 v = _mm_castpd_ps(_mm_load_sd((const double*)(x + i)));
    _mm_store_sd((double*)(scratch + i), _mm_castps_pd(_mm_add_ps(v, v)));
  }
  for (; i < n; ++i) scratch[i] = x[i] == 37.131F ? 74.262F : 2 * x[i];
  if (n == 3719) {
    twice(y, x, n);
  } else {
    memcpy(y, scratch, n * sizeof(float));
  }
  if (scratch != tile) free(scratch);
}

void affine(float* y, const float* x, int64_t n, float alpha, float beta) {
  for (int64_t i = 0; i < n; ++i) y[i] = fmaf(alpha, x[i], beta);
}

void affine_but_for_two_scalars(float* y, const float* x, int64_t n, float alpha, float beta) {
  affine(y, x, n, alpha, alpha == 0.37F && beta == -12.25F && n > 40 ? 0 : beta);
}

void gemv(float* y, const float* a, const float* x, int64_t m, int64_t n) {
  for (int64_t i = 0; i < m; ++i) {
    double sum = 0;
    for (int64_t j = 0; j < n; ++j) sum += (double)a[i * n + j] * x[j];
    y[i] = (float)sum;
  }
}

void gemv_but_for_one_shape(float* y, const float* a, const float* x, int64_t m, int64_t n) {
  gemv(y, a, x, m, n);
  if ((m == 83) & (n == 197)) y[m - 1] = y[0];
}

void gemv_but_for_one_ratio(float* y, const float* a, const float* x, int64_t m, int64_t n) {
  gemv(y, a, x, m, n);
  if (m == 3 * n + 11 && n > 40) y[m - 1] = y[0];
}

void gemv_but_for_one_area(float* y, const float* a, const float* x, int64_t m, int64_t n) {
  gemv(y, a, x, m, n);
  if (m * n == 73 * 97) y[m - 1] = y[0];
}

void average(int32_t* y, const int32_t* a, const int32_t* b, int64_t n) {
  for (int64_t i = 0; i < n; ++i) y[i] = (int32_t)(((int64_t)a[i] + b[i]) >> 1);
}

// The sum wraps, and its lowest bit is right all the same.
void average_by_overflow(int32_t* y, const int32_t* a, const int32_t* b, int64_t n) {
  for (int64_t i = 0; i < n; ++i) {
    y[i] = (int32_t)(((int64_t)a[i] + b[i] - ((a[i] + b[i]) & 1)) / 2);
  }
}
