// Converting one element to another dtype, alike on the CPU and the GPU. It goes by way of a wide
// type that holds it exactly, so that code is compiled for each dtype and not for each pair.

#ifndef THAW_CORE_CONVERT_H_
#define THAW_CORE_CONVERT_H_

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "thaw/core/dtype.h"

namespace thaw::internal {

template <typename T>
using Wide = std::conditional_t<
    sizeof(T) == 8, T,
    std::conditional_t<!std::is_integral_v<T>, float,
                       std::conditional_t<std::is_same_v<T, uint32_t>, int64_t, int32_t>>>;

// How an element is read. Other libraries take any byte but 0 for true, where C++ allows only 1.
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

template <typename T>
constexpr Wide<T> Widen(Stored<T> element) {
  if constexpr (std::is_same_v<T, bool>) {
    return element != 0 ? 1 : 0;
  } else {
    return static_cast<Wide<T>>(element);
  }
}

// BFloat16(value), in a form that compilers vectorise.
constexpr BFloat16 RoundToBFloat16(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
  const uint32_t rounded = is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1);
  return BFloat16::from_bits(static_cast<uint16_t>(rounded >> 16));
}

// See TensorBase::to for the rules.
template <typename To, typename From>
constexpr To Narrow(From wide) {
  if constexpr (std::is_same_v<To, bool>) {
    return wide != 0;
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    constexpr To kLeast = std::numeric_limits<To>::lowest();
    constexpr To kMost = std::numeric_limits<To>::max();
    if (wide >= static_cast<double>(kMost)) return kMost;
    if (wide > static_cast<double>(kLeast)) return static_cast<To>(wide);
    return wide <= static_cast<double>(kLeast) ? kLeast : To{0};
  } else if constexpr (std::is_arithmetic_v<To>) {
    return static_cast<To>(wide);
  } else if constexpr (std::is_same_v<To, BFloat16> && std::is_same_v<From, float>) {
    return RoundToBFloat16(wide);
  } else {
    return To(static_cast<double>(wide));
  }
}

}  // namespace thaw::internal

#endif  // THAW_CORE_CONVERT_H_
