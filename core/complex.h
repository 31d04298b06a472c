// The complex types, as storage. They leave <complex> out, which every user of a tensor would then
// wait for, and yet convert to and from std::complex.

#ifndef THAW_CORE_COMPLEX_H_
#define THAW_CORE_COMPLEX_H_

#include <concepts>
#include <string>
#include <type_traits>

#include "thaw/core/error.h"

namespace thaw {
namespace internal {

// std::complex<T>, or another library's class like it.
template <typename C>
concept ComplexClass = requires(const C& z) {
  { z.real() } -> std::same_as<typename C::value_type>;
  { z.imag() } -> std::same_as<typename C::value_type>;
} && std::floating_point<typename C::value_type> && sizeof(C) == 2 * sizeof(typename C::value_type);

// Laid out as C, C++, Fortran and CUDA lay out theirs.
template <typename T>
struct Complex {
  using Part = T;

  Complex() = default;
  constexpr Complex(T real, T imag) : real(real), imag(imag) {}
  template <ComplexClass C>
  constexpr Complex(const C& z) : Complex(static_cast<T>(z.real()), static_cast<T>(z.imag())) {}

  template <ComplexClass C>
  constexpr operator C() const {
    return C(static_cast<typename C::value_type>(real), static_cast<typename C::value_type>(imag));
  }

  friend constexpr bool operator==(const Complex&, const Complex&) = default;

  // "1.5-2i".
  friend std::string to_string(const Complex& z) {
    const std::string imag = Concat({z.imag});
    return Concat({z.real, imag.starts_with('-') ? "" : "+", imag, "i"});
  }

  T real;
  T imag;
};

template <typename T>
inline constexpr bool kIsComplex = false;
template <typename T>
inline constexpr bool kIsComplex<Complex<T>> = true;

}  // namespace internal

using Complex64 = internal::Complex<float>;
using Complex128 = internal::Complex<double>;

}  // namespace thaw

#endif  // THAW_CORE_COMPLEX_H_
