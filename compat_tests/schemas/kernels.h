// Kernels for each type that a schema may have. Those that take `is_new` have a fault when FAULT is
// set, or after a test has set `faulty`.

#ifndef THAW_COMPAT_TESTS_SCHEMAS_KERNELS_H_
#define THAW_COMPAT_TESTS_SCHEMAS_KERNELS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace kernels {

inline bool faulty = std::getenv("FAULT") != nullptr;

// Its fault is to take an absent bias for ones.
inline void Biased(bool is_new, const float* x, const float* bias, float* out, int rows, int n) {
  const float otherwise = is_new && faulty ? 1 : 0;
  for (int i = 0; i < rows * n; ++i) out[i] = x[i] + (bias != nullptr ? bias[i % n] : otherwise);
}

inline void Limit(const float* x, int x_step, const float* high, int high_step, float* out,
                  int out_step, int n) {
  for (int64_t i = 0; i < n; ++i) {
    const float value = x[i * x_step];
    out[i * out_step] =
        high != nullptr && high[i * high_step] < value ? high[i * high_step] : value;
  }
}

inline void Count(const int32_t* x, int n, int32_t* out, int32_t* seen) {
  std::copy_n(x, n, out);
  if (seen != nullptr) *seen += n;
}

// It forgets every list after the fourth.
inline void AddEach(bool is_new, int32_t** xs, const int32_t* const* ys, const int64_t* lengths,
                    int count) {
  for (int t = 0; t < (is_new && faulty ? std::min(count, 4) : count); ++t) {
    for (int64_t i = 0; i < lengths[t]; ++i) xs[t][i] += ys[t][i];
  }
}

inline void ScaleEach(float** xs, const int64_t* lengths, const double* factors, int count) {
  for (int t = 0; t < count; ++t) {
    for (int64_t i = 0; i < lengths[t]; ++i) xs[t][i] = static_cast<float>(xs[t][i] * factors[t]);
  }
}

// It stops at an empty member.
inline void Join(bool is_new, const float** xs, const int64_t* lengths, int count, float* out) {
  for (int t = 0; t < count && !(is_new && faulty && lengths[t] == 0); ++t) {
    out = std::copy_n(xs[t], lengths[t], out);
  }
}

// It takes "max" for "min".
inline int64_t Fold(bool is_new, const int32_t* x, int n, const char* mode) {
  int64_t total = x[0];
  for (int i = 1; i < n; ++i) {
    if (std::strcmp(mode, "sum") == 0) {
      total += x[i];
    } else if (std::strcmp(mode, "min") == 0 || (is_new && faulty)) {
      total = std::min<int64_t>(total, x[i]);
    } else {
      total = std::max<int64_t>(total, x[i]);
    }
  }
  return total;
}

// It goes by way of float.
inline void Widen(bool is_new, const int32_t* x, int n, void* out, bool to_double) {
  for (int i = 0; i < n; ++i) {
    if (to_double) {
      static_cast<double*>(out)[i] = is_new && faulty ? static_cast<float>(x[i]) : 1.0 * x[i];
    } else {
      static_cast<int64_t*>(out)[i] = x[i];
    }
  }
}

template <typename T>
void Ramp(T* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = static_cast<T>(i);
}

// It does not look at the last element.
inline bool Same(bool is_new, const int8_t* x, const int8_t* y, int n) {
  return std::equal(x, x + std::max(n - (is_new && faulty ? 1 : 0), 0), y);
}

// These serve as their own references.
template <typename T>
void Difference(bool is_new, const T* x, const T* y, T* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = is_new && faulty ? y[i] - x[i] : x[i] - y[i];
}

template <typename T>
T Greatest(bool is_new, const T* x, int n) {
  return *std::max_element(x + (is_new && faulty && n > 1 ? 1 : 0), x + n);
}

// The faulty one draws the greater of two.
template <typename T, typename Words>
void Throw(bool is_new, T* out, int n, const Words& rng) {
  const auto die = [&] { return static_cast<T>(1 + rng.next(rng.state) % 6); };
  for (int i = 0; i < n; ++i) out[i] = is_new && faulty ? std::max(die(), die()) : die();
}

}  // namespace kernels

#endif  // THAW_COMPAT_TESTS_SCHEMAS_KERNELS_H_
