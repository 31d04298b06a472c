// All that thaw knows of a dtype, as data. Code asks this table, and names no dtype.

#ifndef THAW_CORE_DTYPE_INFO_H_
#define THAW_CORE_DTYPE_INFO_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include "thaw/core/dtype.h"

namespace thaw::internal {

// A point on the real line: a bound, an error, or the value of an element. It is exact for every
// value of every dtype, int64 included, and for the midpoints between floats.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

inline constexpr Number kInfinity = std::numeric_limits<Number>::infinity();
inline constexpr Number kNaN = std::numeric_limits<Number>::quiet_NaN();

// The numbers that a dtype can hold.
struct ValueSet {
  int digits;      // Significant bits.
  Number epsilon;  // Ulp(1).
  Number min_normal;
  Number lowest;
  Number max;
  std::span<const Number> specials;  // Its values that are no real number, up to sign.
};

struct DtypeInfo : ValueSet {
  static const DtypeInfo& Of(Dtype dtype);

  // Every dtype is one or the other: it is made of whole numbers, bool included, or of floats.
  // A complex one is made of two floats, and its values, ULP and rounding are those of each.
  bool is_integral() const { return category <= Category::kInteger; }
  bool is_floating() const { return !is_integral(); }
  bool is_complex() const { return category == Category::kComplex; }

  // A float without one has NaN where Round gives infinity, and `store` makes it so.
  bool has_infinity() const { return !specials.empty() && specials.front() == kInfinity; }

  // The spacing of the values around `x`, away from zero. Beyond the finite range it is that of
  // the last binade, and for integers it is 1.
  Number Ulp(Number x) const;

  // The nearest value, with ties to even. A float overflows to infinity; an integer is unbounded.
  Number Round(Number x) const;

  // The neighbours of the finite value `x`, overflowing as Round does.
  Number Next(Number x) const;
  Number Previous(Number x) const { return -Next(-x); }

  // Where the value after `max` would be.
  Number limit() const { return max + Ulp(max); }

  // Whether every value of `other` is one of this dtype's.
  bool Holds(const DtypeInfo& other) const;

  Dtype dtype;
  std::string_view name;   // It ends in a zero byte.
  std::string_view alias;  // Empty for none.
  Category category;
  const char* buffer_code;  // As NumPy gives it. Empty where NumPy needs ml_dtypes.
  int64_t size;             // Of an element, in bytes.

  // A bool is read as its byte, so that a 2 does not pass for true. These two throw for a complex
  // dtype, so that no imaginary part is overlooked: see parts.h.
  Number (*load)(const void* element);
  // `value` must be one of the dtype's.
  void (*store)(void* element, Number value);
};

// The value of element `index` of an array.
inline Number Load(const void* data, Dtype dtype, int64_t index) {
  const DtypeInfo& info = DtypeInfo::Of(dtype);
  return info.load(static_cast<const std::byte*>(data) + index * info.size);
}

inline void Store(void* data, Dtype dtype, int64_t index, Number value) {
  const DtypeInfo& info = DtypeInfo::Of(dtype);
  info.store(static_cast<std::byte*>(data) + index * info.size, value);
}

}  // namespace thaw::internal

#endif  // THAW_CORE_DTYPE_INFO_H_
