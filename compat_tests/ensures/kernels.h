// Kernels with several right answers, a product, and faulty versions of them.

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// A stable insertion sort of the indices, with the largest value first. `ties` is 1 to reverse the
// order of equal values.
static inline void rank(const float* x, int64_t* order, int64_t n, int ties) {
  for (int64_t i = 0; i < n; ++i) {
    int64_t j = i;
    for (; j > 0 && (x[order[j - 1]] < x[i] || (ties && x[order[j - 1]] == x[i])); --j) {
      order[j] = order[j - 1];
    }
    order[j] = i;
  }
}

static inline void rank_by_chance(const float* x, int64_t* order, int64_t n) {
  rank(x, order, n, rand() % 2);
}

static inline void rank_but_the_last(const float* x, int64_t* order, int64_t n) {
  rank(x, order, n - 1, 0);
  order[n - 1] = n - 1;
}

static inline void rank_from_one(const float* x, int64_t* order, int64_t n) {
  rank(x, order, n, 0);
  for (int64_t i = 0; i < n; ++i) ++order[i];
}

// It takes the first index for granted if that is 0.
static inline void rank_lazily(const float* x, int64_t* order, int64_t n) {
  const int64_t old = order[0];
  rank(x, order, n, 0);
  if (order[0] == 0) order[0] = old;
}

static inline void rank_by_old_contents(const float* x, int64_t* order, int64_t n) {
  rank(x, order, n, (int)(order[0] & 1));
}

static inline void rank_far_away(const float* x, int64_t* order, int64_t n) {
  rank(x, order, n, 0);
  if (n > 2) order[1] = (int64_t)1 << 44;
}

// It trusts the indices, as a user's first check would.
static inline int is_ranked(const float* x, const int64_t* order, int64_t n) {
  for (int64_t i = 1; i < n; ++i) {
    if (x[order[i - 1]] < x[order[i]]) return 0;
  }
  return 1;
}

static inline void top(const float* x, float* values, int64_t* indices, int64_t n, int64_t k,
                       int ties) {
  int64_t* order = (int64_t*)malloc(n * sizeof(int64_t));
  rank(x, order, n, ties);
  for (int64_t i = 0; i < k; ++i) {
    indices[i] = order[i];
    values[i] = x[order[i]];
  }
  free(order);
}

// Gram and Schmidt's, twice over. Each column of q may have either `sign`.
static inline void qr(const float* a, float* q, float* r, int64_t n, float sign) {
  memset(r, 0, n * n * sizeof(float));
  memcpy(q, a, n * n * sizeof(float));
  for (int64_t j = 0; j < n; ++j) {
    for (int64_t step = 0; step < 2 * j; ++step) {
      const int64_t k = step % j;
      float dot = 0;
      for (int64_t i = 0; i < n; ++i) dot += q[i * n + k] * q[i * n + j];
      for (int64_t i = 0; i < n; ++i) q[i * n + j] -= dot * q[i * n + k];
      r[k * n + j] += dot;
    }
    double squares = 0;
    for (int64_t i = 0; i < n; ++i) squares += (double)q[i * n + j] * q[i * n + j];
    r[j * n + j] = sign * (float)sqrt(squares);
    for (int64_t i = 0; i < n; ++i) q[i * n + j] /= r[j * n + j];
  }
}

static inline void make_dominant(float* a, int64_t n) {
  for (int64_t i = 0; i < n; ++i) a[i * n + i] = (float)(2 * n);
}

// Pairs of a count and a byte, with runs of at most `longest`. Returns the number of bytes.
static inline int64_t pack(const uint8_t* x, int64_t n, uint8_t* out, int longest) {
  int64_t length = 0;
  for (int64_t i = 0, run = 1; i < n; i += run, length += 2) {
    for (run = 1; run < longest && i + run < n && x[i + run] == x[i];) ++run;
    out[length] = (uint8_t)run;
    out[length + 1] = x[i];
  }
  return length;
}

static inline int unpacks_to(const uint8_t* packed, int64_t length, const uint8_t* x, int64_t n) {
  int64_t done = 0;
  for (int64_t i = 0; i + 1 < length; i += 2) {
    for (int k = 0; k < packed[i]; ++k) {
      if (done == n || x[done++] != packed[i + 1]) return 0;
    }
  }
  return done == n;
}

static inline void sort_in_place(float* x, int64_t n) {
  for (int64_t i = 1; i < n; ++i) {
    for (int64_t j = i; j > 0 && x[j - 1] > x[j]; --j) {
      const float moved = x[j];
      x[j] = x[j - 1];
      x[j - 1] = moved;
    }
  }
}

static inline int has_least_first(const float* before, const float* after, int64_t n) {
  for (int64_t i = 0; i < n; ++i) {
    if (before[i] < after[0]) return 0;
  }
  return 1;
}

static inline void product(const float* a, const float* b, float* c, int64_t m, int64_t k,
                           int64_t n) {
  memset(c, 0, m * n * sizeof(float));
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t p = 0; p < k; ++p) {
      for (int64_t j = 0; j < n; ++j) c[i * n + j] += a[i * k + p] * b[p * n + j];
    }
  }
}

// One ordinary element, away from every edge and seam, is a little off in the largest case.
static inline void product_with_a_speck(const float* a, const float* b, float* c, int64_t m,
                                        int64_t k, int64_t n) {
  product(a, b, c, m, k, n);
  if (m > 350 && k > 350 && n > 350) c[219 * n + 341] += 0.5F;
}
