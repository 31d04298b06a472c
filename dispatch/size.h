#ifndef THAW_DISPATCH_SIZE_H_
#define THAW_DISPATCH_SIZE_H_

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <string_view>
#include <utility>

#include "thaw/core/error.h"
#include "thaw/dispatch/real.h"

namespace thaw::internal {

// It takes values, so that a Size that fits need never be in memory.
[[noreturn, gnu::cold, gnu::noinline]] inline void FailToNarrow(std::string_view op, int64_t value,
                                                                size_t bits, bool is_signed) {
  Fail({op, ": ", value, " does not fit the kernel's ", bits, "-bit ",
        is_signed ? "signed" : "unsigned", " parameter"});
}

// An integer in a binding: a size, a stride or an `int` argument. It becomes whatever type the
// kernel's parameter has, and throws rather than lose a bit. So does arithmetic on it. A binding is
// C++, so `N / 2` truncates here, where in a shape it is a Real.
class Size {
 public:
  constexpr Size(std::string_view op, int64_t value) : op_(op), value_(value) {}

  template <typename T>
    requires std::is_arithmetic_v<T>
  operator T() const {
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      T narrow = 0;
      if (__builtin_add_overflow(value_, 0, &narrow))
        FailToNarrow(op_, value_, 8 * sizeof(T), std::is_signed_v<T>);
      return narrow;
    } else {
      return static_cast<T>(value_);
    }
  }

  // What subscripts and pointer arithmetic take.
  operator int64_t() const { return value_; }

  template <typename T>
    requires std::is_enum_v<T>
  explicit operator T() const {
    return static_cast<T>(static_cast<std::underlying_type_t<T>>(*this));
  }

  // `&n`, for Fortran, which takes integers by address. The copy lasts until the end of the call.
  class Address;
  Address operator&() const;

  // Arithmetic with an integer or a Size gives a Size, and with a real number gives a double.
  template <typename A, typename B>
  static constexpr bool kMix = (std::derived_from<A, Size> || std::derived_from<B, Size>) &&
                               (std::derived_from<A, Size> || std::is_arithmetic_v<A>) &&
                               (std::derived_from<B, Size> || std::is_arithmetic_v<B>);

  template <char kOperator, typename A, typename B>
  static auto Apply(const A& a, const B& b) {
    if constexpr (std::floating_point<A> || std::floating_point<B>) {
      static_assert(std::string_view("+-*/").find(kOperator) != std::string_view::npos,
                    "this operator needs integers");
      const double x = a;
      const double y = b;
      if (kOperator == '+') return x + y;
      if (kOperator == '-') return x - y;
      return kOperator == '*' ? x * y : x / y;
    } else if constexpr (std::derived_from<A, Size>) {
      return Compute(a.op_, a, kOperator, static_cast<int64_t>(b));
    } else {
      return Compute(b.op_, static_cast<int64_t>(a), kOperator, b);
    }
  }

  Size operator-() const { return Compute(op_, 0, '-', value_); }
  bool operator==(const Size& other) const { return value_ == other.value_; }
  auto operator<=>(const Size& other) const { return value_ <=> other.value_; }
  template <typename T>
    requires std::is_arithmetic_v<T>
  bool operator==(T other) const {
    return std::is_eq(*this <=> other);
  }
  template <typename T>
    requires std::is_arithmetic_v<T>
  std::partial_ordering operator<=>(T other) const {
    return Real(value_) <=>
           Real(static_cast<std::conditional_t<std::integral<T>, T, double>>(other));
  }

 private:
  static Size Compute(std::string_view op, int64_t a, char sign, int64_t b) {
    int64_t result = 0;
    bool failed = b == 0 || (b == -1 && a == std::numeric_limits<int64_t>::min());
    if (sign == '+') failed = __builtin_add_overflow(a, b, &result);
    if (sign == '-') failed = __builtin_sub_overflow(a, b, &result);
    if (sign == '<' || sign == '>') failed = b < 0 || b > 62;
    if (sign == '<' && !failed) failed = __builtin_mul_overflow(a, int64_t{1} << b, &result);
    if (sign == '&' || sign == '|' || sign == '^') {
      return {op, sign == '&' ? a & b : sign == '|' ? a | b : a ^ b};
    }
    if (sign == '*') failed = __builtin_mul_overflow(a, b, &result);
    THAW_CHECK(!failed, op, ": the binding cannot compute ", a, " ", std::string_view(&sign, 1),
               " ", b);
    if (sign == '/') result = a / b;
    if (sign == '%') result = a % b;
    if (sign == '>') result = a >> b;
    return {op, result};
  }

  std::string_view op_;
  int64_t value_;
};

class Size::Address {
 public:
  explicit Address(const Size& size) : size_(size) {}

  template <std::integral T>
  operator T*() {
    return new (bytes_) std::remove_cv_t<T>(static_cast<std::remove_cv_t<T>>(size_));
  }

 private:
  Size size_;
  alignas(int64_t) std::byte bytes_[sizeof(int64_t)] = {};
};

inline Size::Address Size::operator&() const { return Address(*this); }

template <typename T, std::derived_from<Size> S>
T* operator+(T* pointer, const S& offset) {
  return pointer + static_cast<int64_t>(offset);
}

#define THAW_SIZE_OPERATOR(sign)               \
  template <typename A, typename B>            \
    requires Size::kMix<A, B>                  \
  auto operator sign(const A& a, const B& b) { \
    return Size::Apply<#sign[0]>(a, b);        \
  }
THAW_SIZE_OPERATOR(+)
THAW_SIZE_OPERATOR(-)
THAW_SIZE_OPERATOR(*)
THAW_SIZE_OPERATOR(/)
THAW_SIZE_OPERATOR(%)
THAW_SIZE_OPERATOR(&)
THAW_SIZE_OPERATOR(|)
THAW_SIZE_OPERATOR(^)
THAW_SIZE_OPERATOR(<<)
THAW_SIZE_OPERATOR(>>)
#undef THAW_SIZE_OPERATOR

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_SIZE_H_
