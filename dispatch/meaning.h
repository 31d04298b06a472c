// What each operation of dispatch/operation.h does to numbers. The generated front, the generated
// terms of shadow and the case generator all call these, and so cannot disagree.

#ifndef THAW_DISPATCH_MEANING_H_
#define THAW_DISPATCH_MEANING_H_

#include <cmath>
#include <cstdint>
#include <numbers>
#include <type_traits>

#include "thaw/core/dtype_info.h"
#include "thaw/dispatch/operation.h"
#include "thaw/dispatch/real.h"
#include "thaw/dispatch/special.h"

namespace thaw::internal {

// A static function for each function, property and conversion, such as Less(a, b) and
// Saturate(dtype, a). Those that yield a truth return a bool.
template <typename N, typename F>
class Meaning {
  template <OperationInfo::Yields kYields>
  using Yield = std::conditional_t<kYields == OperationInfo::Yields::kTruth, bool, N>;

 public:
#define THAW_FUNCTION_0
#define THAW_FUNCTION_1 N a
#define THAW_FUNCTION_2 N a, N b
#define THAW_FUNCTION_3 N a, N b, N c
#define THAW_DEFINE(name, yields, meaning, ...)                                          \
  [[gnu::always_inline]] static auto name(__VA_ARGS__) {                                 \
    using std::abs, std::ceil, std::floor, std::fmod, std::rint, std::round, std::trunc; \
    return Yield<OperationInfo::Yields::k##yields>(meaning);                             \
  }
#define THAW_X(operation_class, name, spelling, arity, yields, meaning) \
  THAW_DEFINE(name, yields, meaning, THAW_FUNCTION_##arity)
  THAW_INTERNAL_FOR_EACH_FUNCTION(THAW_X)
#undef THAW_X
#define THAW_X(operation_class, name, spelling, arity, yields, meaning) \
  THAW_DEFINE(name, yields, meaning, const DtypeInfo& dtype)
  THAW_INTERNAL_FOR_EACH_PROPERTY(THAW_X)
#undef THAW_X
#define THAW_X(operation_class, name, spelling, arity, yields, meaning) \
  THAW_DEFINE(name, yields, meaning, const DtypeInfo& dtype, N a)
  THAW_INTERNAL_FOR_EACH_CONVERSION(THAW_X)
#undef THAW_X
#undef THAW_DEFINE
#undef THAW_FUNCTION_0
#undef THAW_FUNCTION_1
#undef THAW_FUNCTION_2
#undef THAW_FUNCTION_3

 private:
  // A value of an integer dtype stays exact.
  static N ValueOf(const DtypeInfo& dtype, Number x) {
    return dtype.is_floating() ? N(static_cast<F>(x)) : N(static_cast<__int128_t>(x));
  }

  // On two's complement without end. NaN unless both operands are integers.
  static N Bitwise(N a, char symbol, N b) {
    for (const N x : {a, b}) {
      if (x != Floor(x) || std::fabs(F(x)) >= 0x1p126) return Nan();
    }
    const auto x = static_cast<__int128_t>(a);
    const auto y = static_cast<__int128_t>(b);
    return N(symbol == '&' ? x & y : symbol == '|' ? x | y : x ^ y);
  }

  // a * 2^b, rounded down.
  static N Shift(N a, N b) {
    const bool fits_a_word = b == Floor(b) && Abs(b) < N(64);
    if (!fits_a_word) return Floor(a * Exp2(b));
    const N power(uint64_t{1} << static_cast<int>(F(Abs(b))));
    return Floor(b < N(0) ? a / power : a * power);
  }

  static N Saturated(const DtypeInfo& dtype, N x) {
    const N clamped = Min(Max(x, dtype.lowest), dtype.max);
    return dtype.is_floating() ? clamped : Rint(clamped);
  }

  static N Wrapped(const DtypeInfo& dtype, N x) {
    if (dtype.is_floating()) return x;
    const N period = dtype.max - dtype.lowest + 1;
    const N residue = Fmod(Rint(x), period);
    if (residue > dtype.max) return residue - period;
    return residue < dtype.lowest ? residue + period : residue;
  }
};

// For shapes and requirements, which are exact where they can be. It has no conversions.
using OnReals = Meaning<Real, double>;
// For shadow.
using OnNumbers = Meaning<Number, Number>;

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_MEANING_H_
