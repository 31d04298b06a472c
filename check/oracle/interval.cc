#include "thaw/check/oracle/interval.h"

#include <bit>
#include <cmath>

namespace thaw::check {
namespace {

using internal::DtypeInfo;
using enum Primitive;

template <typename Real>
struct Rules : Arithmetic<Real> {
  using Value = Interval<Real>;
  using Arithmetic<Real>::Exactly;
  using Arithmetic<Real>::Hull;
  using Arithmetic<Real>::Unknown;

  static bool Below(const Real& a, const Real& b) {
    return a < b || (IsZero(a) && IsZero(b) && SignBit(a) && !SignBit(b));
  }
  static bool IsPoint(const Value& x) { return !Below(x.low, x.high); }
  static bool IsUnknown(const Value& x) { return IsInf(x.low) && IsInf(x.high) && x.low < x.high; }
  static bool HasBothSigns(const Value& x) {
    return !IsPoint(x) && SignBit(x.low) != SignBit(x.high);
  }

  static Value Boolean(bool surely, bool possibly) {
    return {surely ? Number{1} : Number{0}, possibly ? Number{1} : Number{0}};
  }

  static Value Negate(const Value& x) { return {-x.high, -x.low}; }

  static Value Abs(const Value& x) {
    if (HasBothSigns(x)) return {Number{0}, x.high < -x.low ? -x.low : x.high};
    return SignBit(x.low) ? Negate(x) : x;
  }

  // For an operation that is monotone in each argument over the box.
  static Value Corners(Primitive operation, const Value& a, const Value& b) {
    const auto along_b = [&](const Real& x) {
      Value edge = Enclose(operation, x, b.low);
      const bool unary = operation < kPow;
      return unary || IsPoint(b) ? edge : Hull(edge, Enclose(operation, x, b.high));
    };
    if (IsPoint(a)) return along_b(a.low);
    Value hull = Hull(along_b(a.low), along_b(a.high));
    // Both ends may be outside a domain that lies between them.
    return IsNan(hull.low) && HasBothSigns(a) && !IsNan(b.low) ? Unknown() : hull;
  }
  static Value Corners(Primitive operation, const Value& x) { return Corners(operation, x, x); }

  // For an operation that rises in both arguments.
  static Value Rising(Primitive operation, const Value& a, const Value& b) {
    if (IsPoint(a) && IsPoint(b)) return Enclose(operation, a.low, b.low);
    Value result = {Enclose(operation, a.low, b.low).low, Enclose(operation, a.high, b.high).high};
    return IsNan(result.low) == IsNan(result.high) ? result : Unknown();
  }

  static Value Add(const Value& a, const Value& b) { return Rising(kAdd, a, b); }

  static Value Multiply(const Value& a, const Value& b) {
    if (HasBothSigns(a) || HasBothSigns(b)) return Corners(kMultiply, a, b);
    Value magnitude = Rising(kMultiply, Abs(a), Abs(b));
    return SignBit(a.low) == SignBit(b.low) ? magnitude : Negate(magnitude);
  }

  static Value Divide(const Value& a, const Value& b) {
    return HasBothSigns(b) && !IsNan(a.low) ? Unknown() : Corners(kDivide, a, b);
  }

  // [-w, w], where w is the width of `x`.
  static Value Spread(const Value& x) {
    const Real width = Enclose(kAdd, x.high, -x.low).high;
    return {-width, width};
  }

  static bool HoldsInteger(const Value& x) { return !(x.high < Enclose(kCeil, x.low, x.low).low); }

  static Value Pow(const Value& a, const Value& b) {
    if (SignBit(a.low) && !IsPoint(b) && HoldsInteger(b)) return Unknown();
    if (!HasBothSigns(a)) return Corners(kPow, a, b);
    return Hull(Corners(kPow, {a.low, -Number{0}}, b), Corners(kPow, {Number{0}, a.high}, b));
  }

  // Between poles, and over a narrow interval, the excess at a turning point is of second order.
  static Value Gamma(Primitive operation, const Value& x) {
    const Value spread = Spread(x);
    if ((SignBit(x.low) && HoldsInteger(x)) || !(spread.high < 0x1p-30L)) return Unknown();
    Value ends = Corners(operation, x);
    if (IsUnknown(ends)) return ends;
    return operation == kLgamma ? Add(ends, spread) : Multiply(ends, Add(Exactly(1), spread));
  }

  // A function over `x`, from its value at the lower end and a bound on its slope.
  static Value Sloping(const Value& first, const Value& slope, const Value& x) {
    if (IsInf(x.low) || IsInf(x.high) || IsUnknown(slope) || IsUnknown(first)) return Unknown();
    return Add(first, Multiply(slope, Spread(x)));
  }

  // The slope is half the difference of the orders on each side. J is at most 1, and the modulus of
  // J and Y rises with the order and falls with x (DLMF 10.6.1, 10.9.30).
  static Value Bessel(Primitive operation, const Real& order, const Value& x) {
    const Value first = Enclose(operation, order, x.low);
    if (operation == kJn) return Sloping(first, Exactly(1), x);
    if (!(Real(0) < x.low)) return x.high < Real(0) ? first : Unknown();
    const Real next = Add(Abs({order, order}), Exactly(1)).high;
    return Sloping(first, Add(Abs(Enclose(kYn, next, x.low)), Exactly(1)), x);
  }

  static Value Modulo(Primitive operation, const Value& a, const Value& b) {
    if (IsPoint(b) && (IsInf(b.low) || IsZero(b.low) || IsNan(b.low))) {
      return Corners(operation, a, b);
    }
    const Value quotient = Corners(operation == kFmod ? kTrunc : kRint, Divide(a, b));
    if (quotient.low < quotient.high) return Unknown();
    return Add(a, Negate(Multiply(quotient, b)));
  }

  // An operation up to kDivide, where an argument is not a point.
  static Value Spanning(Primitive operation, const Value& a, const Value& b) {
    switch (operation) {
      case kAdd:
        return Add(a, b);
      case kMultiply:
        return Multiply(a, b);
      case kDivide:
        return Divide(a, b);
      case kPow:
        return Pow(a, b);
      case kCosh:
      case kI0:
      case kHypot:
        return Corners(operation, Abs(a), Abs(b));
      case kSin:
      case kCos:  // Their slope is at most 1.
        if (IsInf(a.low) || IsInf(a.high)) return Unknown();
        return Add(Enclose(operation, a.low, a.low), Spread(a));
      case kSinPi:
      case kCosPi:
        return Sloping(Enclose(operation, a.low, a.low), Exactly(4), a);
      case kJn:
      case kYn:
        return IsPoint(a) ? Bessel(operation, a.low, b) : Unknown();
      case kDigamma:  // It rises between its poles.
        return SignBit(a.low) && HoldsInteger(a) ? Unknown() : Corners(operation, a);
      case kTan: {  // It falls only across a pole.
        if (!(Spread(a).high < Number{1})) return Unknown();
        const Value first = Enclose(kTan, a.low, a.low);
        const Value last = Enclose(kTan, a.high, a.high);
        return last.high < first.low ? Unknown() : Hull(first, last);
      }
      case kTgamma:
      case kLgamma:
        return Gamma(operation, a);
      case kAtan2:
        return HasBothSigns(a) && SignBit(b.low) ? Unknown() : Corners(operation, a, b);
      case kFmod:
      case kRemainder:
        return Modulo(operation, a, b);
      default:
        return Corners(operation, a, b);
    }
  }

  // C leaves the sign open when two zeros tie.
  static Value Max(const Value& a, const Value& b) {
    if (IsNan(a.low) || IsNan(b.low)) return IsNan(a.low) ? a : b;
    const bool tie = a.low == b.low;
    return {(tie ? Below(b.low, a.low) : a.low < b.low) ? b.low : a.low,
            Below(a.high, b.high) ? b.high : a.high};
  }

  static Value Compare(Primitive operation, const Value& a, const Value& b) {
    if (IsNan(a.low) || IsNan(b.low)) return Boolean(false, false);
    if (operation == kLess) return Boolean(a.high < b.low, a.low < b.high);
    if (operation == kLessOrEqual) return Boolean(!(b.low < a.high), !(b.high < a.low));
    return Boolean(a.low == b.high && a.high == b.low, !(a.high < b.low || b.high < a.low));
  }

  static Value Bitwise(Primitive operation, const Bounds& a, const Bounds& b) {
    for (const Bounds& x : {a, b}) {
      if (x.low != x.high || x.low != std::rint(x.low) || std::fabs(x.low) > 0x1p126L) {
        return Unknown();
      }
    }
    const auto x = static_cast<__int128>(a.low);
    const auto y = static_cast<__int128>(b.low);
    const __int128 bits = operation == kAnd ? x & y : operation == kOr ? x | y : x ^ y;
    return Add(Exactly(static_cast<Number>(bits >> 64) * 0x1p64L),
               Exactly(static_cast<Number>(static_cast<uint64_t>(bits))));
  }

  static Value RoundToDtype(const Value& x, const DtypeInfo& format) {
    if (format.is_integral()) return Corners(kRint, x);
    return {format.Round(Narrow(x.low)), format.Round(Narrow(x.high))};
  }

  static Value Wrap(const Value& x, const DtypeInfo& format) {
    if (format.is_floating()) return x;
    Value whole = Corners(kRint, x);
    if (!(whole.low < format.lowest || Real(format.max) < whole.high)) return whole;
    if (whole.low < whole.high) return Unknown();
    const Number period = format.max - format.lowest + 1;
    const Number rest = Narrow(Enclose(kFmod, whole.low, period).low);
    return Exactly(rest < format.lowest ? rest + period : rest > format.max ? rest - period : rest);
  }
};

}  // namespace

Bounds WrapInWords(Primitive operation, const Bounds& a, const Bounds& b, const DtypeInfo& format) {
  for (const Bounds& x : {a, b}) {
    if (x.low != x.high || x.low < -0x1p63L || x.low >= 0x1p64L) return Bounds::Unknown();
  }
  const auto word = [](Number x) {
    return x < 0 ? static_cast<uint64_t>(static_cast<int64_t>(x)) : static_cast<uint64_t>(x);
  };
  const uint64_t x = word(a.low);
  const uint64_t y = word(b.low);
  uint64_t result = operation == kWrappedProduct ? x * y : 1;
  for (int bit = std::bit_width(y); operation == kWrappedPower && bit-- > 0;) {
    result *= (y >> bit & 1) != 0 ? result * x : result;
  }
  const Number span = format.max - format.lowest;
  const auto rest = static_cast<Number>(result & word(span));
  return Bounds::Exactly(rest > format.max ? rest - span - 1 : rest);
}

template <typename Real>
Interval<Real> Arithmetic<Real>::Apply(Primitive operation, const Value& a, const Value& b,
                                       const DtypeInfo& format) {
  using R = Rules<Real>;
  if (operation == kNoise || operation == kReach) {
    const Real most = IsNan(a.low) || R::IsUnknown(a) ? Real(internal::kInfinity) : R::Abs(a).high;
    return {operation == kNoise ? -most : most, most};
  }
  const bool points = R::IsPoint(a) && R::IsPoint(b);
  if (!points && (R::IsUnknown(a) || R::IsUnknown(b))) return Unknown();
  switch (operation) {
    case kNegate:
      return R::Negate(a);
    case kAbs:
      return R::Abs(a);
    case kIsNan:
      return R::Boolean(IsNan(a.low), IsNan(a.low));
    case kSignbit:
      return R::Boolean(SignBit(a.high), SignBit(a.low));
    case kLess:
    case kLessOrEqual:
    case kEqual:
      return R::Compare(operation, a, b);
    case kMin:
      return R::Negate(R::Max(R::Negate(a), R::Negate(b)));
    case kMax:
      return R::Max(a, b);
    case kAnd:
    case kOr:
    case kXor:
      return R::Bitwise(operation, ToBounds(a), ToBounds(b));
    case kWrappedProduct:
    case kWrappedPower: {
      const Bounds result = WrapInWords(operation, ToBounds(a), ToBounds(b), format);
      return {result.low, result.high};
    }
    case kRoundToDtype:
      return R::RoundToDtype(a, format);
    case kWrap:
      return R::Wrap(a, format);
    default:
      return points ? Enclose(operation, a.low, b.low) : R::Spanning(operation, a, b);
  }
}

template <typename Real>
Interval<Real> Arithmetic<Real>::Hull(const Value& a, const Value& b) {
  using R = Rules<Real>;
  if (IsNan(a.low) != IsNan(b.low)) return Unknown();
  return {R::Below(b.low, a.low) ? b.low : a.low, R::Below(a.high, b.high) ? b.high : a.high};
}

template <typename Real>
std::optional<bool> Arithmetic<Real>::Truth(const Value& x) {
  if (IsZero(x.low) && IsZero(x.high)) return false;
  if (IsZero(x.low) || IsZero(x.high) || Rules<Real>::HasBothSigns(x)) return std::nullopt;
  return true;
}

template struct Arithmetic<Number>;
template struct Arithmetic<Big>;

}  // namespace thaw::check
