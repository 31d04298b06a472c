// Doubles an array after a delay. With `skips` it misses the last of an odd number of elements.

#ifndef GROWN_KERNELS_H_
#define GROWN_KERNELS_H_

static inline void twice(const float* x, float* y, long n, long delay, int skips) {
  for (volatile long i = 0; i < delay;) i = i + 1;
  for (long i = 0; i < (skips ? n / 2 * 2 : n); ++i) y[i] = 2 * x[i];
}

#endif  // GROWN_KERNELS_H_
