#ifndef THAW_CORE_SCALAR_H_
#define THAW_CORE_SCALAR_H_

#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "thaw/core/complex.h"
#include "thaw/core/error.h"

namespace thaw {

// A schema's `Scalar`: a bool, an integer, or a real or complex number, kept as it was given.
class Scalar {
 public:
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  constexpr Scalar(T value)
      : integer_(static_cast<int64_t>(value)),
        real_(static_cast<double>(value)),
        is_integral_(true) {
    if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof(int64_t)) {
      THAW_CHECK(integer_ >= 0, "a Scalar integer must be below 2^63, got ", value,
                 "; cast it to int64_t to wrap it, or to double");
    }
  }
  template <std::floating_point T>
  constexpr Scalar(T value) : real_(static_cast<double>(value)) {}
  template <typename T>
  constexpr Scalar(internal::Complex<T> value)
      : real_(value.real), imag_(value.imag), is_complex_(true) {}
  template <internal::ComplexClass C>
  constexpr Scalar(const C& value) : Scalar(Complex128(value)) {}
  // Explicit, so that in var(x, dim, true) the flag is not taken for a correction.
  template <std::same_as<bool> T>
  constexpr explicit Scalar(T value)
      : integer_(value), real_(value), is_integral_(true), is_bool_(true) {}

  // True for a bool too.
  constexpr bool is_integral() const { return is_integral_; }
  constexpr bool is_bool() const { return is_bool_; }
  constexpr bool is_complex() const { return is_complex_; }

  // Throws if it is complex. An integer beyond 2^53 is rounded; see to_int64.
  constexpr operator double() const {
    THAW_CHECK(!is_complex_, "expected a real number, got ", *this);
    return real_;
  }

  constexpr Complex128 to_complex() const { return {real_, imag_}; }

  // The value, which must be an integer.
  int64_t to_int64() const {
    THAW_CHECK(is_integral_, "expected an integer, got ", *this);
    return integer_;
  }

  // The value as an element. A floating-point T rounds it. An integral T needs an integer that
  // it can hold, except that a bool is true for any but 0.
  template <typename T>
  T to() const {
    if constexpr (std::is_integral_v<T>) {
      const auto element = static_cast<T>(to_int64());
      THAW_CHECK((std::same_as<T, bool> || (static_cast<int64_t>(element) == integer_ &&
                                            (std::is_signed_v<T> || integer_ >= 0))),
                 "expected an integer from ", std::numeric_limits<T>::lowest(), " to ",
                 std::numeric_limits<T>::max(), ", got ", integer_);
      return element;
    } else if constexpr (internal::ComplexClass<T>) {
      return to<internal::Complex<typename T::value_type>>();
    } else if constexpr (internal::kIsComplex<T>) {
      using Part = typename T::Part;
      return {is_integral_ ? to<Part>() : static_cast<Part>(real_), static_cast<Part>(imag_)};
    } else if constexpr (std::is_floating_point_v<T>) {
      return is_integral_ ? static_cast<T>(integer_) : static_cast<T>(static_cast<double>(*this));
    } else {
      return T(static_cast<double>(*this));
    }
  }

  friend std::string to_string(const Scalar& scalar) {
    if (scalar.is_complex_) return to_string(scalar.to_complex());
    return scalar.is_integral_ ? internal::Concat({scalar.integer_})
                               : internal::Concat({scalar.real_});
  }

 private:
  int64_t integer_ = 0;
  double real_;
  double imag_ = 0;
  bool is_integral_ = false;
  bool is_bool_ = false;
  bool is_complex_ = false;
};

}  // namespace thaw

#endif  // THAW_CORE_SCALAR_H_
