// Complex and 8-bit kernels. Legacy is right, and so is native unless FAULT names a fault of its.

#ifndef THAW_COMPAT_TESTS_DTYPES_KERNELS_H_
#define THAW_COMPAT_TESTS_DTYPES_KERNELS_H_

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "thaw/core/half.h"

namespace kernels {

using Single = float _Complex;
using Double = double _Complex;

inline bool Has(const char* fault) {
  const char* chosen = std::getenv("FAULT");
  return chosen != nullptr && std::strcmp(chosen, fault) == 0;
}

// C's division, which makes a number over an infinity 0.
inline void DivideInC(Single* out, const Single* a, const Single* b, int n) {
  for (int i = 0; i < n; ++i) out[i] = Single(Double(a[i]) / Double(b[i]));
}

// The usual formula, which makes that NaN.
inline void DivideByParts(float (*out)[2], const float* a, const float* b, int n) {
  const bool narrow = Has("narrow");
  const bool unwritten = Has("unwritten");
  // Each part is within the tolerance of 1e-4, but the two together are not.
  const double skew = Has("skew") ? 0.8e-4 : Has("slight_skew") ? 0.6e-4 : 0;
  for (int i = 0; i < n; ++i, a += 2, b += 2) {
    double norm = double{b[0]} * b[0] + double{b[1]} * b[1];
    if (narrow) norm = static_cast<float>(norm);
    const double real = (double{a[0]} * b[0] + double{a[1]} * b[1]) / norm;
    const double imag = (double{a[1]} * b[0] - double{a[0]} * b[1]) / norm;
    const double size = std::hypot(real, imag);
    const double error = size > 1e-30 && size < 1e30 ? skew * size : 0;
    out[i][0] = static_cast<float>(real + error);
    if (!unwritten || i != 2) out[i][1] = static_cast<float>(imag + error);
  }
}

inline Single Dot(int n, const void* alpha, const Single* x, const Single* y, bool is_native) {
  const bool conjugates = !is_native || !Has("unconjugated");
  Double total = 0;
  for (int i = 0; i < n; ++i) total += (conjugates ? ~Double(x[i]) : Double(x[i])) * Double(y[i]);
  Single factor = *static_cast<const Single*>(alpha);
  if (is_native && Has("real_alpha")) factor = __real__ factor;
  return Single(Double(factor) * total);
}

inline void Transform(float* out, const float* x, int n, bool is_native) {
  const double sign = is_native && Has("inverse") ? 1 : -1;
  for (int k = 0; k <= n / 2; ++k, out += 2) {
    double real = 0;
    double imag = 0;
    for (int i = 0; i < n; ++i) {
      const double angle = sign * 2 * M_PI * (k * i % n) / n;
      real += x[i] * std::cos(angle);
      imag += x[i] * std::sin(angle);
    }
    out[0] = static_cast<float>(real);
    out[1] = static_cast<float>(imag);
  }
}

inline void Smooth(Single* out, const Single* x, Single pole, int n, bool is_native) {
  const bool forgets = is_native && Has("forgetful");
  Double state = 0;
  for (int i = 0; i < n; ++i) {
    if (forgets && i == 8) __imag__ state = 0;
    state = Double(x[i]) + Double(pole) * state;
    out[i] = Single(state);
  }
}

template <typename T>
void Magnitude(T* out, const void* z, int n, bool is_native) {
  const bool squares = is_native && Has("squares");
  const T* parts = static_cast<const T*>(z);
  for (int i = 0; i < n; ++i, parts += 2) {
    out[i] = squares ? std::sqrt(parts[0] * parts[0] + parts[1] * parts[1])
                     : std::hypot(parts[0], parts[1]);
  }
}

// The product of two float8_e4m3fn numbers, in that format.
inline void Multiply8(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, bool is_native) {
  using thaw::Float8E4M3Fn;
  const bool clamps = is_native && Has("clamps");
  const bool slips = is_native && Has("one_pair");
  for (int i = 0; i < n; ++i) {
    float product = Float8E4M3Fn::from_bits(a[i]) * Float8E4M3Fn::from_bits(b[i]);
    if (clamps && product > 448) product = 448;
    if (slips && a[i] == 0x5b && b[i] == 0x83) product = 0;
    out[i] = Float8E4M3Fn(product).bits;
  }
}

}  // namespace kernels

#endif  // THAW_COMPAT_TESTS_DTYPES_KERNELS_H_
