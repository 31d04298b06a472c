// From a dtype to the C++ type that a kernel is compiled for.

#ifndef THAW_ATEN_NATIVE_DTYPES_H_
#define THAW_ATEN_NATIVE_DTYPES_H_

#include <cstdint>
#include <type_traits>

#include "thaw/core/dtype.h"
#include "thaw/core/error.h"

namespace thaw::native {

template <class T>
inline constexpr bool kIsHalf = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

// The dtypes that the bundled ops have no kernel for, on any backend.
template <class T>
inline constexpr bool kIsUnsupported =
    internal::kIsComplex<T> || std::is_same_v<T, Float8E4M3Fn> || std::is_same_v<T, Float8E5M2>;

// The type in which the elementwise loops hand elements of type T to a formula.
template <class T>
using Computed = std::conditional_t<kIsHalf<T>, float, T>;

// Calls f(T()), with T the C++ type of a floating-point `dtype`.
template <class F>
void VisitFloating(Dtype dtype, const F& f) {
  switch (dtype) {
    case Dtype::kFloat16:
      return f(Float16());
    case Dtype::kBFloat16:
      return f(BFloat16());
    case Dtype::kFloat32:
      return f(float{});
    case Dtype::kFloat64:
      return f(double{});
    default:
      internal::Fail({"expected a floating-point dtype, got ", dtype});
  }
}

// Calls f(Word()), with Word the unsigned integer of that many bytes. An op on bit patterns is then
// compiled once for each width, and not once for each dtype.
template <class F>
void VisitWord(int64_t bytes, const F& f) {
  if (bytes == 4) return f(uint32_t{});
  if (bytes == 8) return f(uint64_t{});
  return bytes == 2 ? f(uint16_t{}) : f(uint8_t{});
}

// Calls f(T()), with T the type of uint8 or of a signed integer `dtype`.
template <class F>
void VisitInteger(Dtype dtype, const F& f) {
  switch (dtype) {
    case Dtype::kUInt8:
      return f(uint8_t{});
    case Dtype::kInt8:
      return f(int8_t{});
    case Dtype::kInt16:
      return f(int16_t{});
    case Dtype::kInt32:
      return f(int32_t{});
    case Dtype::kInt64:
      return f(int64_t{});
    default:
      internal::Fail({"expected uint8 or a signed integer dtype, got ", dtype});
  }
}

// Calls f(T()), with T the C++ type of a `dtype` that has arithmetic. A bool counts as a byte.
template <class F>
void VisitNumber(Dtype dtype, const F& f) {
  if (is_floating_point(dtype)) return VisitFloating(dtype, f);
  VisitInteger(dtype == Dtype::kBool ? Dtype::kUInt8 : dtype, f);
}

constexpr bool IsHalf(Dtype dtype) { return dtype == Dtype::kFloat16 || dtype == Dtype::kBFloat16; }

// A float that rounds to either half as `x` does: its last bit is set if it is not `x` itself.
constexpr float RoundToOdd(double x) {
  const auto nearest = static_cast<float>(x);
  const uint32_t bits = __builtin_bit_cast(uint32_t, nearest);
  const uint32_t is_beyond = __builtin_fabs(nearest) > __builtin_fabs(x) ? 1 : 0;
  return __builtin_bit_cast(float, (bits - is_beyond) | (nearest != x ? 1 : 0));
}

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_DTYPES_H_
