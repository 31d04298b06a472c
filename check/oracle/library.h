// The C library's functions, in double and in long double.

#ifndef THAW_CHECK_ORACLE_LIBRARY_H_
#define THAW_CHECK_ORACLE_LIBRARY_H_

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "thaw/check/oracle/primitive.h"
#include "thaw/dispatch/special.h"

namespace thaw::check {

// They are trusted to this many epsilons, which is at least as many ULP. The tests of the evaluator
// hold them to it.
inline constexpr int kLibraryError = 8;

template <typename T>
using LibraryFunction = T (*)(T, T);

// A unary one ignores its second argument. Null for a special function.
template <typename T>
LibraryFunction<T> FindFunction(Primitive operation) {
  constexpr bool kWide = std::is_same_v<T, long double>;
  // On x86, glibc's powl(-inf, -2^63) is inf. So large a power is even, and needs no sign.
  if (kWide && operation == Primitive::kPow) {
    return [](T a, T b) -> T { return powl(b == -0x1p63L ? std::fabs(a) : a, b); };
  }
  switch (operation) {
#define THAW_X(enumerator, name, mpfr) \
  case Primitive::enumerator:          \
    return [](T a, T) -> T { return kWide ? name##l(a) : name(a); };
    THAW_FOR_EACH_UNARY_PRIMITIVE(THAW_X)
#undef THAW_X
#define THAW_X(enumerator, name, mpfr) \
  case Primitive::enumerator:          \
    return [](T a, T b) -> T { return kWide ? name##l(a, b) : name(a, b); };
    THAW_FOR_EACH_BINARY_PRIMITIVE(THAW_X)
#undef THAW_X
    case Primitive::kSinPi:
      return [](T a, T) { return internal::SinPi(a); };
    case Primitive::kCosPi:
      return [](T a, T) { return internal::CosPi(a); };
    default:
      return nullptr;
  }
}

template <typename T>
constexpr bool IsSingular(T x) {
  return x == 0 || !std::isfinite(x);
}

template <typename T>
constexpr bool IsNormal(T x) {
  return std::fabs(x) >= std::numeric_limits<T>::min() &&
         std::fabs(x) <= std::numeric_limits<T>::max();
}

// Whether the function gave `result` without rounding.
template <typename T>
constexpr bool IsExact(Primitive operation, T a, T b, T result) {
  using enum Primitive;
  if (std::isnan(result)) return true;
  const bool limit = IsSingular(result) || std::fabs(result) == 1;
  switch (operation) {
    case kFloor:
    case kCeil:
    case kTrunc:
    case kRound:
    case kRint:
    case kFmod:
    case kRemainder:
      return true;
    case kLog:
    case kLog2:
    case kLog10:
    case kLog1p:
    case kAcos:
    case kAcosh:
    case kAtanh:
      return IsSingular(result);
    case kSinPi:
    case kCosPi:
      return 2 * a == std::rint(2 * a);
    case kExp2:
      return IsSingular(a) || (IsNormal(result) && a == std::rint(a));
    case kPow:
      return limit && (IsSingular(a) || IsSingular(b) || std::fabs(a) == 1);
    case kAtan2:
      return result == 0 && (a == 0 || std::isinf(b));
    case kHypot:
      return IsSingular(a) || IsSingular(b);
    default:
      return limit && IsSingular(a);
  }
}

// a + b - sum, exactly (Knuth).
template <typename T>
constexpr T SumError(T a, T b, T sum) {
  const T b_part = sum - a;
  return (a - (sum - b_part)) + (b - b_part);
}

// a * b - product, exactly (Dekker), unless something overflows or underflows.
template <typename T>
T ProductError(T a, T b, T product) {
  constexpr T kSplitter = (uint64_t{1} << (std::numeric_limits<T>::digits + 1) / 2) + 1;
  const auto upper_half = [](T x) { return x * kSplitter - (x * kSplitter - x); };
  const T a1 = upper_half(a);
  const T b1 = upper_half(b);
  return ((a1 * b1 - product) + a1 * (b - b1) + (a - a1) * b1) + (a - a1) * (b - b1);
}

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_LIBRARY_H_
