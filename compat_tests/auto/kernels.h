// Each kernel serves both sides. Legacy is plain, and native takes the way that it is given.

#ifndef THAW_COMPAT_TESTS_AUTO_KERNELS_H_
#define THAW_COMPAT_TESTS_AUTO_KERNELS_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "thaw/core/half.h"

namespace kernels {

inline std::string_view way = std::getenv("WAY") == nullptr ? "" : std::getenv("WAY");

// The sum of x[i] * y[i] in each row of x. Native adds from the other end.
template <typename In, typename Out>
void Dots(bool native, const In* x, const In* y, Out* out, int64_t rows, int64_t n) {
  const std::string_view how = native ? way : "";
  const bool cuts = how == "tf32";
  const bool narrows = how == "bfloat16";
  const auto operand = [&](float v) {
    return cuts && std::isfinite(v) ? std::bit_cast<float>(std::bit_cast<uint32_t>(v) & ~0x1fffU)
                                    : v;
  };
  const int64_t terms = n - (how == "short" && n > 1);
  static bool is_odd_call = false;
  if (how == "by_call") is_odd_call = !is_odd_call;
  for (int64_t row = 0; row < rows; ++row) {
    const bool turns = (how == "by_call" && is_odd_call) || (how == "by_row" && row % 2 == 1) ||
                       (how == "by_batch" && rows > 4) ||
                       (how == "by_address" && reinterpret_cast<uintptr_t>(y) % 16 != 0);
    Out sum = 0;
    for (int64_t step = 0; step < terms; ++step) {
      if (how == "seam" && terms - 1 - step == 64) continue;
      const int64_t i = native != turns ? terms - 1 - step : step;
      sum += static_cast<Out>(operand(x[row * n + i])) * operand(y[i]);
      if (narrows) sum = thaw::BFloat16(static_cast<float>(sum));
    }
    out[row] = sum;
  }
}

inline void Truth(const double* x, const double* y, double* out, int64_t rows, int64_t n) {
  for (int64_t row = 0; row < rows; ++row) {
    out[row] = 0;
    for (int64_t i = 0; i < n; ++i) out[row] += x[row * n + i] * y[i];
  }
}

inline float Product(bool native, const float* x, int64_t n) {
  float product = 1;
  for (int64_t i = 0; i < n; ++i) product *= x[native ? n - 1 - i : i];
  return native && way == "short" && n > 1 ? product / x[0] : product;
}

inline float Growth(bool native, float x) {
  return native && way == "as_written" ? std::exp(x) - 1 : std::expm1(x);
}

}  // namespace kernels

#endif  // THAW_COMPAT_TESTS_AUTO_KERNELS_H_
