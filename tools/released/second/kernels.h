// Each kernel has one fault, which shows only under a setting that a saved case must keep.

#ifndef SECOND_KERNELS_H_
#define SECOND_KERNELS_H_

#include <thaw/core/promoted.h>

#include <cstdint>

// It takes a mask for ones.
inline void product(thaw::Promoted out, thaw::Promoted self, thaw::Promoted other) {
  const bool is_mask = other.stored().dtype() == thaw::Dtype::kBool;
  const thaw::TensorBase a = self.stored().to(self.dtype()).contiguous().clone();
  const thaw::TensorBase b = other.stored().to(other.dtype()).contiguous();
  for (int64_t i = 0; !is_mask && i < a.numel(); ++i) {
    a.data_ptr<float>()[i] *= b.data_ptr<float>()[i];
  }
  out.stored().copy_(a);
}

// It leaves out the third member.
inline void negate_each(float* const* xs, const int64_t* lengths, int64_t count) {
  for (int64_t t = 0; t < count; ++t) {
    for (int64_t i = 0; t != 2 && i < lengths[t]; ++i) xs[t][i] = -xs[t][i];
  }
}

// It forgets the last element of the piece before.
inline void delay(const float* x, float* y, int64_t n) {
  for (int64_t i = 0; i < n; ++i) y[i] = i > 0 ? x[i - 1] : 0;
}

// Its plan wears out.
inline void planned_copy(int* uses, const float* x, float* y, int64_t n) {
  for (int64_t i = 0; i < n; ++i) y[i] = *uses == 0 ? x[i] : 0;
  ++*uses;
}

// It knows only one way.
inline float extreme(const float* x, int64_t n) {
  float most = x[0];
  for (int64_t i = 1; i < n; ++i) most = x[i] > most ? x[i] : most;
  return most;
}

inline void halve(const float* x, float* y, int64_t n) {
  for (int64_t i = 0; i < n; ++i) y[i] = x[i] / 2;
}

#endif  // SECOND_KERNELS_H_
