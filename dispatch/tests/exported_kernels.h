// The kernels of exported.yaml.

#ifndef THAW_DISPATCH_TESTS_EXPORTED_KERNELS_H_
#define THAW_DISPATCH_TESTS_EXPORTED_KERNELS_H_

#include <cstddef>
#include <cstdint>

// What the new digest is wrong by, so that a test can tell the sides apart.
inline uint32_t digest_error = 0;

[[gnu::noinline]] inline uint32_t OldDigest(uint32_t seed, const uint8_t* x, size_t n) {
  asm volatile("" : "+r"(seed), "+r"(x), "+r"(n) : : "memory");  // As if it were in a library.
  if (x == nullptr) return 1;
  for (size_t i = 0; i < n; ++i) seed += x[i];
  return seed;
}

inline uint32_t NewDigest(uint32_t seed, const uint8_t* x, size_t n) {
  return OldDigest(seed, x, n) + digest_error;
}

// It goes wrong if `out` is a little after `x`.
template <typename T>
void Scale(T* out, const T* x, int64_t n, double factor) {
  for (int64_t i = 0; i < n; ++i) out[i] = static_cast<T>(factor * x[i]);
}

inline int64_t Positives(int32_t* out, const int32_t* x, int64_t n) {
  int64_t count = 0;
  for (int64_t i = 0; i < n; ++i) {
    if (x[i] > 0) out[count++] = x[i];
  }
  return count;
}

#endif  // THAW_DISPATCH_TESTS_EXPORTED_KERNELS_H_
