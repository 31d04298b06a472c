#ifndef THAW_CORE_POINT_H_
#define THAW_CORE_POINT_H_

#include <cmath>

#include "thaw/core/dtype_info.h"

namespace thaw::internal {

// The value of an element of any dtype, or a true value: a real number or a complex one.
struct Point {
  constexpr Point(Number real = 0) : real(real) {}
  constexpr Point(Number real, Number imag) : real(real), imag(imag), is_complex(true) {}

  // The first is of both parts, and the other two are of either.
  bool is_finite() const { return std::isfinite(real) && std::isfinite(imag); }
  bool is_infinite() const { return std::isinf(real) || std::isinf(imag); }
  bool is_nan() const { return std::isnan(real) || std::isnan(imag); }
  // C takes a number with an infinite part for an infinity, even if its other part is NaN.
  bool is_only_nan() const { return is_nan() && !is_infinite(); }

  Number modulus() const { return is_complex ? std::hypot(real, imag) : std::fabs(real); }

  friend Point operator-(Point a, Point b) {
    return a.is_complex || b.is_complex ? Point(a.real - b.real, a.imag - b.imag) : a.real - b.real;
  }
  friend bool operator==(Point a, Point b) { return a.real == b.real && a.imag == b.imag; }

  Number real;
  Number imag = 0;
  bool is_complex = false;
};

// The value of element `index` of an array.
inline Point LoadPoint(const void* data, Dtype dtype, int64_t index) {
  if (!is_complex(dtype)) return Load(data, dtype, index);
  return {Load(data, PartDtype(dtype), 2 * index), Load(data, PartDtype(dtype), 2 * index + 1)};
}

// `value` must be one of the dtype's.
inline void StorePoint(void* data, Dtype dtype, int64_t index, Point value) {
  if (!is_complex(dtype)) return Store(data, dtype, index, value.real);
  Store(data, PartDtype(dtype), 2 * index, value.real);
  Store(data, PartDtype(dtype), 2 * index + 1, value.imag);
}

}  // namespace thaw::internal

#endif  // THAW_CORE_POINT_H_
