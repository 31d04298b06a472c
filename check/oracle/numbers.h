// The arithmetic of a Machine: balls of double or long double, or intervals of Number or Big.

#ifndef THAW_CHECK_ORACLE_NUMBERS_H_
#define THAW_CHECK_ORACLE_NUMBERS_H_

#include <cmath>
#include <optional>
#include <type_traits>

#include "thaw/check/oracle/batch.h"
#include "thaw/check/oracle/interval.h"

namespace thaw::check {

// Thrown when MPFR has done all the work that its Budget allows.
struct Overdrawn {};

template <typename Value>
class Numbers;

template <typename T>
class Numbers<Ball<T>> {
 public:
  using Value = Ball<T>;
  static constexpr bool kAreBalls = true;

  Numbers(Budget& /*budget*/, int /*tier*/) {}

  static Value Unknown() { return Value::Unknown(); }
  static Value Of(double x) { return {x, 0}; }
  static Value Of(Number x) { return Value::Of(Bounds::Exactly(x)); }
  static Value Of(int64_t x) {
    const auto mid = static_cast<T>(x);
    return std::fabs(mid) < Value::kLastWhole ? Value{mid, 0} : Value::Rounded(mid, 0);
  }
  static Value Literal(const std::string& text) {
    const Big::Precision precision(kTierBits[1]);
    return Value::Of(ToBounds(EncloseLiteral(text)));
  }
  // What a sum starts from.
  static Value Zero() { return {0, 0}; }

  static Bounds BoundsOf(const Value& x) { return x.bounds(); }
  static bool IsNan(const Value& x) { return x.is_nan(); }
  static std::optional<bool> Truth(const Value& x) {
    return x.has_sign() ? std::optional(x.mid != 0) : std::nullopt;
  }
  // If it is exactly a whole number that is far from overflowing.
  static std::optional<int64_t> Whole(const Value& x) {
    if (!x.exact() || !(std::fabs(x.mid) < 0x1p52)) return std::nullopt;
    const auto whole = static_cast<int64_t>(static_cast<double>(x.mid));
    return static_cast<T>(whole) == x.mid ? std::optional(whole) : std::nullopt;
  }

  // An exact number near a finite `x`, and how far `x` may be from it.
  static Value Centre(const Value& x) { return {x.mid, 0}; }
  static Number Radius(const Value& x) { return x.radius; }
  static Value Around(const Value& centre, Number radius) {
    return Value::Rounded(centre.mid, static_cast<T>(radius));
  }

  // Indices, integers and ties need to know when a product or a quotient is exact.
  Value Apply(Primitive operation, const Value& a, const Value& b) {
    if (operation == Primitive::kAdd) return a + b;
    if (operation == Primitive::kMultiply) {
      const T product = a.mid * b.mid;
      return a.exact() && b.exact() && IsProduct(a.mid, b.mid, product) ? Value{product, 0} : a * b;
    }
    if (operation == Primitive::kDivide) {
      const T quotient = a.mid / b.mid;
      return a.exact() && b.exact() && IsProduct(quotient, b.mid, a.mid) ? Value{quotient, 0}
                                                                         : a / b;
    }
    Value result;
    Batch<T>::Map(operation, {&a}, {&b}, internal::DtypeInfo::Of(Dtype::kFloat64), 1, &result);
    return result;
  }

  void Map(Primitive operation, Column<Value> a, Column<Value> b, const internal::DtypeInfo& format,
           int64_t count, Value* to) {
    if (operation == Primitive::kMultiply) {
      for (int64_t i = 0; i < count; ++i) to[i] = Apply(Primitive::kMultiply, a[i], b[i]);
    } else if (operation == Primitive::kDivide) {
      for (int64_t i = 0; i < count; ++i) to[i] = Apply(Primitive::kDivide, a[i], b[i]);
    } else {
      Batch<T>::Map(operation, a, b, format, count, to);
    }
  }

 private:
  // An overflow in ProductError makes it NaN or infinite, and a product of this size keeps each
  // of its parts from underflowing.
  static bool IsProduct(T a, T b, T product) {
    return a * b == product && std::fabs(product) > Value::kTiny * Value::kLastWhole &&
           ProductError(a, b, product) == 0;
  }
};

template <typename Real>
class Numbers<Interval<Real>> {
 public:
  using Value = Interval<Real>;
  using Math = Arithmetic<Real>;
  static constexpr bool kAreBalls = false;

  Numbers(Budget& budget, int tier) : budget_(budget), tier_(tier) {}

  static Value Unknown() { return Math::Unknown(); }
  template <typename From>
  static Value Of(From x) {
    return Math::Exactly(static_cast<Number>(x));
  }
  static Value Literal(const std::string& text) {
    if constexpr (std::is_same_v<Real, Big>) {
      return EncloseLiteral(text);
    } else {
      const Big::Precision precision(kTierBits[1]);
      const Bounds bounds = ToBounds(EncloseLiteral(text));
      return {bounds.low, bounds.high};
    }
  }
  // A sum of negative zeros is -0 if it starts from its first term, and +0 if from zero.
  static Value Zero() { return {-Number{0}, Number{0}}; }

  static Bounds BoundsOf(const Value& x) { return ToBounds(x); }
  static bool IsNan(const Value& x) { return check::IsNan(x.low); }
  static std::optional<bool> Truth(const Value& x) { return Math::Truth(x); }
  static std::optional<int64_t> Whole(const Value& x) {
    const Bounds bounds = ToBounds(x);
    return bounds.low == bounds.high ? Numbers<Ball<Number>>::Whole({bounds.low, 0}) : std::nullopt;
  }

  static Value Centre(const Value& x) { return {x.low, x.low}; }
  static Number Radius(const Value& x) {
    return ToBounds(Enclose(Primitive::kAdd, x.high, -x.low)).high;
  }
  Value Around(const Value& centre, Number radius) {
    return Apply(Primitive::kAdd, centre, {-radius, radius});
  }

  Value Apply(Primitive operation, const Value& a, const Value& b,
              const internal::DtypeInfo& format = internal::DtypeInfo::Of(Dtype::kFloat64)) {
    if constexpr (std::is_same_v<Real, Big>) {
      if (budget_.IsOverdrawn(tier_)) throw Overdrawn();
      budget_.Spend(tier_, operation, /*at_a_point=*/a.low == a.high && b.low == b.high);
    }
    // A NaN decides these, even beside an unknown.
    const bool absorbs = (operation >= Primitive::kAdd && operation <= Primitive::kDivide) ||
                         operation == Primitive::kMin || operation == Primitive::kMax;
    if (absorbs && (IsNan(a) || IsNan(b))) return IsNan(a) ? a : b;
    return Math::Apply(operation, a, b, format);
  }

  void Map(Primitive operation, Column<Value> a, Column<Value> b, const internal::DtypeInfo& format,
           int64_t count, Value* to) {
    for (int64_t i = 0; i < count; ++i) to[i] = Apply(operation, a[i], b[i], format);
  }

 private:
  Budget& budget_;
  int tier_;
};

// X(type) for each kind of value that a Machine can have.
#define THAW_FOR_EACH_MACHINE_VALUE(X) \
  X(Ball<double>) X(Ball<Number>) X(Interval<Number>) X(Interval<Big>)

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_NUMBERS_H_
