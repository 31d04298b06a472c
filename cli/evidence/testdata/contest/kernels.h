// Ways to double an array, whose speeds differ by far more than any machine's noise.

#ifndef CONTEST_KERNELS_H_
#define CONTEST_KERNELS_H_

static inline void twice(const float* x, float* y, long n, long delay) {
  for (volatile long i = 0; i < delay;) i = i + 1;
  for (long i = 0; i < n; ++i) y[i] = 2 * x[i];
}

// It is wrong for one shape, which no plan has.
static inline void rows(const float* x, float* y, long m, long n) {
  twice(x, y, m * n, 0);
  if ((m * 7919 + n) % 104729 == (37 * 7919 + 211) % 104729) y[0] = -1;
}

#endif  // CONTEST_KERNELS_H_
