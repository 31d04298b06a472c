// What the random fills of both backends share.
//
// A generator's offset counts Philox blocks of 128 bits. A fill starts on a block of its own, and
// its elements take the bits in row-major order, 16, 32 or 64 each, low word first. That is the
// order of curand() after curand_init(seed, 0, 4 * offset).

#ifndef THAW_ATEN_NATIVE_RANDOM_H_
#define THAW_ATEN_NATIVE_RANDOM_H_

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/dtypes.h"
#include "thaw/core/dtype.h"
#include "thaw/core/error.h"
#include "thaw/core/generator.h"

namespace thaw::native {

// The unsigned integer as wide as T.
template <class T>
using WordOf = std::conditional_t<sizeof(T) == 2, uint16_t,
                                  std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;

// An element that is computed as a Real takes as many random bits as a Real has.
template <class Real>
inline constexpr int kDrawsPerBlock = 16 / sizeof(Real);

template <class Real>
Generator::Reservation ReserveDraws(const Generator& generator, int64_t count) {
  return generator.reserve(CeilDiv(count, kDrawsPerBlock<Real>));
}

// The floating-point number before `x`, which is neither NaN nor -inf.
template <class T>
constexpr T Previous(T x) {
  using Word = WordOf<T>;
  constexpr Word kSign = Word{1} << (8 * sizeof(T) - 1);
  const auto bits = std::bit_cast<Word>(x);
  return std::bit_cast<T>(static_cast<Word>(x > 0 ? bits - 1 : (bits | kSign) + 1));
}

// Calls f(T()), with T the C++ type of any `dtype` of integers or of floats from 16 bits up.
template <class F>
void VisitNumeric(Dtype dtype, const F& f) {
  internal::VisitDtype(dtype, [&]<class T>(std::type_identity<T>) {
    if constexpr (std::is_same_v<T, bool> || kIsUnsupported<T>) {
      internal::Fail({"expected a dtype of integers or of floats from 16 bits up, got ", dtype});
    } else {
      f(T());
    }
  });
}

// A 64-bit integer's rounds up, to the first double beyond it; FromDraw takes that back.
inline double LargestFinite(Dtype dtype) {
  double largest = 0;
  VisitNumeric(dtype, [&]<class T>(T) {
    if constexpr (kIsHalf<T>) {
      largest = Previous(T(std::numeric_limits<double>::infinity()));
    } else {
      largest = static_cast<double>(std::numeric_limits<T>::max());
    }
  });
  return largest;
}

// Rounds once to a floating-point T. For an integer, `value` is whole and in range, where the range
// of a 64-bit one ends at LargestFinite.
template <class T, class Real>
constexpr T FromDraw(Real value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    constexpr T kMax = std::numeric_limits<T>::max();
    return value < static_cast<Real>(kMax) ? static_cast<T>(value) : kMax;
  } else {
    return static_cast<T>(value);
  }
}

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_RANDOM_H_
