// Libraries have types of their own for bytes, halves and complex numbers. These say which of them
// can stand for one of thaw's, and convert between the two.

#ifndef THAW_DISPATCH_LOOK_ALIKE_H_
#define THAW_DISPATCH_LOOK_ALIKE_H_

#include <bit>
#include <concepts>
#include <cstring>
#include <type_traits>

#include "thaw/core/dtype.h"

namespace thaw::internal {

// A half, an 8-bit float or a complex number: an element that C++ has no type for.
template <typename T>
concept StorageType = std::is_class_v<T> && requires { DtypeOf<T>::value; };

template <typename T>
inline constexpr bool kIsBuiltInHalf = false;
#if defined(__FLT16_MAX__) && !defined(__CUDACC__) && (defined(__clang__) || __GNUC__ >= 12)
template <>
inline constexpr bool kIsBuiltInHalf<_Float16> = true;
#endif

template <typename U, typename T>
constexpr bool HasSameBits() {
  if constexpr (sizeof(U) != sizeof(T) || std::is_pointer_v<U> || std::same_as<U, bool>) {
    return false;
  } else if constexpr (std::integral<T>) {
    // The sign of a byte is a matter of taste. That of a wider integer is part of the dtype.
    if (sizeof(T) == 1) return std::integral<U> || std::is_enum_v<U>;
    return std::integral<U> && std::is_signed_v<U> == std::is_signed_v<T>;
  } else if constexpr (kIsComplex<T>) {
    return !std::is_arithmetic_v<U> && !std::is_enum_v<U>;
  } else {
    return StorageType<T> && !StorageType<U> && (!kIsBuiltInHalf<U> || std::same_as<T, Float16>);
  }
}

// Whether a U can hold the bits of a T, and mean the same.
template <typename U, typename T>
concept LooksLike = requires { sizeof(U); } && HasSameBits<std::remove_cv_t<U>, T>();

// Whether a kernel that takes a U* can be given an array of T.
template <typename U, typename T>
concept CanPointAt = std::convertible_to<T*, U*> || LooksLike<U, T> ||
                     (kIsComplex<T> && std::same_as<std::remove_cv_t<U>, typename T::Part>);

// What a kernel has returned, as an element.
template <typename T, typename V>
constexpr T ElementFrom(const V& value) {
  if constexpr (kIsComplex<T> && !std::is_convertible_v<V, T>) {
    if constexpr (std::is_arithmetic_v<V> || kIsComplex<V>) {
      using Part = typename T::Part;
      if constexpr (kIsComplex<V>) {
        return T(static_cast<Part>(value.real), static_cast<Part>(value.imag));
      } else {
        return T(static_cast<Part>(value), 0);
      }
    } else {
      static_assert(LooksLike<V, Complex64> || LooksLike<V, Complex128>,
                    "a complex result must be given as a pair of floats or of doubles");
      using Pair = std::conditional_t<sizeof(V) == sizeof(Complex64), Complex64, Complex128>;
      Pair pair;  // GCC 12 crashes on a std::bit_cast of a _Complex here.
      std::memcpy(static_cast<void*>(&pair), &value, sizeof pair);
      return ElementFrom<T>(pair);
    }
  } else if constexpr (requires { static_cast<T>(value); }) {
    return static_cast<T>(value);
  } else if constexpr (requires { static_cast<float>(value); }) {
    return static_cast<T>(static_cast<float>(value));  // CUDA's halves convert to too many types.
  } else {
    static_assert(LooksLike<V, T>, "the call's value cannot be stored in a tensor of this dtype");
    return std::bit_cast<T>(value);
  }
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_LOOK_ALIKE_H_
