// The oracle takes as many digits as it needs, so most formulas here are the plain ones. Those with
// a branch cut follow C, where the sign of a zero says which side of the cut a number is on. The
// inverse functions are from Kahan's "Branch Cuts for Complex Elementary Functions" (1987).

#include "thaw/spec/complex_algebra.h"

#include <algorithm>
#include <utility>

#include "thaw/spec/expr_build.h"

namespace thaw::spec {
namespace algebra {
namespace {

using enum Operation;

Expr Whole(uint64_t value) { return WholeNumber(value, {}); }
Expr Of(Operation operation, const Expr& a) { return Build(operation, {a}); }
Expr Of(Operation operation, const Expr& a, const Expr& b) { return Build(operation, {a, b}); }
Expr If(const Expr& test, const Expr& a, const Expr& b) { return Build(kSelect, {test, a, b}); }
Expr operator-(const Expr& a) { return Of(kNegate, a); }
Expr operator+(const Expr& a, const Expr& b) { return Of(kAdd, a, b); }
Expr operator-(const Expr& a, const Expr& b) { return Of(kSubtract, a, b); }
Expr operator*(const Expr& a, const Expr& b) { return Of(kMultiply, a, b); }
Expr operator/(const Expr& a, const Expr& b) { return Of(kDivide, a, b); }

Parts Negated(const Parts& z) { return {-z.real, z.imag ? std::optional(-*z.imag) : std::nullopt}; }
Parts Conjugate(const Parts& z) { return z.imag ? Parts{z.real, -*z.imag} : z; }
Parts TimesI(const Parts& z) { return {-*z.imag, z.real}; }
Parts OverI(const Parts& z) { return {*z.imag, -z.real}; }
Expr Modulus(const Parts& z) { return Of(kHypot, z.real, *z.imag); }
Expr Phase(const Parts& z) { return Of(kAtan2, z.ImagOrZero(), z.real); }

// A real operand leaves the other's imaginary part as it is, as in C.
Parts Sum(const Parts& z, const Parts& w) {
  return {z.real + w.real, z.imag && w.imag ? *z.imag + *w.imag : z.imag ? z.imag : w.imag};
}

Expr Equal(const Parts& z, const Parts& w) {
  return Of(kAnd, Of(kEqual, z.real, w.real), Of(kEqual, z.ImagOrZero(), w.ImagOrZero()));
}

Expr IsNonzero(const Parts& z) { return z.imag ? Of(kOr, z.real, *z.imag) : z.real; }

// The functions that repeat their operands. Each shares what it repeats.
class Functions {
 public:
  explicit Functions(const Share& share) : share_(share) {}

  Parts Shared(const Parts& z) const {
    return {share_(z.real), z.imag ? std::optional(share_(*z.imag)) : std::nullopt};
  }

  Parts Product(const Parts& left, const Parts& right) const {
    if (!left.imag && !right.imag) return {left.real * right.real};
    if (!left.imag) return Product(right, left);
    const Expr c = share_(right.real);
    if (!right.imag) return {left.real * c, *left.imag * c};
    const Expr d = share_(*right.imag);
    const auto [a, b] = Shared(left);
    return {a * c - *b * d, a * d + *b * c};
  }

  Parts Quotient(const Parts& z, const Parts& divisor) const {
    const Parts w = Shared(divisor);
    if (!w.imag) return {z.real / w.real, *z.imag / w.real};
    return Quotient(Product(z, Conjugate(w)), {w.real * w.real + *w.imag * *w.imag});
  }

  Parts Polar(const Expr& modulus, const Expr& phase) const {
    const Expr angle = share_(phase);
    return Product({Of(kCos, angle), Of(kSin, angle)}, {modulus});
  }

  Parts Power(const Parts& base, const Parts& exponent) const {
    const Parts z = Shared({base.real, base.ImagOrZero()});
    const auto [c, d] = Shared(exponent);
    // The commonest powers keep an exact part exact.
    if (!d && c.operation == kLiteral && c.literal.as_double == 2) return Product(z, z);
    const Expr r = share_(Modulus(z));
    if (!d) return Polar(Of(kPow, r, c), c * Phase(z));
    return Polar(Of(kPow, r, c) * Of(kExp, -(*d * Phase(z))),
                 If(r, c * Phase(z) + *d * Of(kLog, r), Whole(0)));
  }

  // Nothing if the function has no complex meaning here.
  std::optional<Parts> Unary(Operation function, const Parts& operand) const {
    const Parts z = Shared(operand);
    const Expr& a = z.real;
    const Expr& b = *z.imag;
    const Expr one = Whole(1);
    const Expr two = Whole(2);
    const auto root = [&](const Parts& w) { return Shared(*Unary(kSqrt, w)); };
    const auto rotated = [&](Operation twin) { return OverI(*Unary(twin, TimesI(z))); };
    switch (function) {
      case kSqrt: {
        const Expr large = share_(Of(kSqrt, (Modulus(z) + Of(kAbs, a)) / two));
        const Expr small = share_(If(IsNonzero(z), b / (two * large), b));
        const Expr left = Of(kLess, a, Whole(0));
        return Parts{If(left, Of(kAbs, small), large), If(left, Of(kCopysign, large, b), small)};
      }
      case kExp:
        return Polar(Of(kExp, a), b);
      case kExp2:
      case kExp10:
        return Polar(Of(function, a), b * Of(kLog, Whole(function == kExp2 ? 2 : 10)));
      case kExpm1: {
        const Expr half = Of(kSin, b / two);
        return Parts{Of(kExpm1, a) * Of(kCos, b) - two * half * half, Of(kExp, a) * Of(kSin, b)};
      }
      case kLog:
        return Parts{Of(kLog, Modulus(z)), Phase(z)};
      case kLog2:
      case kLog10:
        return Quotient(*Unary(kLog, z), {Of(kLog, Whole(function == kLog2 ? 2 : 10))});
      case kLog1p:
        return Parts{Of(kLog1p, a * (two + a) + b * b) / two, Of(kAtan2, b, one + a)};
      case kSinh:
        return Parts{Of(kSinh, a) * Of(kCos, b), Of(kCosh, a) * Of(kSin, b)};
      case kCosh:
        return Parts{Of(kCosh, a) * Of(kCos, b), Of(kSinh, a) * Of(kSin, b)};
      case kTanh: {  // By the sum of two arguments, in which nothing overflows.
        const Expr t = Of(kTanh, a);
        const Expr u = Of(kTan, b);
        return Quotient({t * (one + u * u), u * (one - t * t)}, {one + t * u * (t * u)});
      }
      case kSin:
        return rotated(kSinh);
      case kCos:
        return Unary(kCosh, TimesI(z));
      case kTan:
        return rotated(kTanh);
      case kAsin: {
        const Parts p = root({one - a, -b});
        const Parts q = root({one + a, b});
        return Parts{Of(kAtan2, a, Product(p, q).real), Of(kAsinh, *Product(Conjugate(p), q).imag)};
      }
      case kAcos: {
        const Parts p = root({one - a, -b});
        const Parts q = root({one + a, b});
        return Parts{two * Of(kAtan2, p.real, q.real), Of(kAsinh, *Product(Conjugate(q), p).imag)};
      }
      case kAcosh: {
        const Parts p = root({a - one, b});
        const Parts q = root({a + one, b});
        return Parts{Of(kAsinh, Product(Conjugate(p), q).real), two * Of(kAtan2, *p.imag, q.real)};
      }
      case kAtanh: {  // Its real part is odd, and for |a| nothing in it cancels.
        const Expr gap = one - Of(kAbs, a);
        const Expr size = Of(kLog1p, Whole(4) * Of(kAbs, a) / (gap * gap + b * b)) / Whole(4);
        return Parts{Of(kCopysign, size, a),
                     Of(kAtan2, two * b, (one - a) * (one + a) - b * b) / two};
      }
      case kAsinh:
        return rotated(kAsin);
      case kAtan:
        return rotated(kAtanh);
      default:
        return std::nullopt;
    }
  }

  // A reduction over a range, of a complex body.
  std::optional<Parts> Ranged(Operation reduction, const std::vector<Parts>& x) const {
    const Expr low = share_(x[1].real);
    const Expr high = share_(x[2].real);
    const auto over = [&](Operation each, const Expr& body) {
      return Build(each, {x[0].real, low, high, body});
    };
    if (reduction == kSumOver) return Parts{over(kSumOver, x[3].real), over(kSumOver, *x[3].imag)};
    if (reduction == kAllOver || reduction == kAnyOver)
      return Parts{over(reduction, IsNonzero(x[3]))};
    if (reduction != kProductOver) return std::nullopt;
    const Parts z = Shared(x[3]);
    return Polar(over(kProductOver, Modulus(z)), over(kSumOver, Phase(z)));
  }

 private:
  const Share& share_;
};

// Some operand is complex, or the operation is of that class. Nothing if it has no such meaning.
std::optional<Parts> Apply(const Expr& node, const std::vector<Parts>& x, const Share& share) {
  const Operation operation = node.operation;
  const Functions functions(share);
  const Parts& z = x[0];
  const auto joined = [&](Operation join) {
    return Parts{Of(join, Of(operation, z.real), Of(operation, *z.imag))};
  };
  if (node.Is(OperationClass::kRanged)) {
    return x[1].imag || x[2].imag ? std::nullopt : functions.Ranged(operation, x);
  }
  switch (operation) {
    case kComplex:
      return z.imag || x[1].imag ? std::nullopt : std::optional(Parts{z.real, x[1].real});
    case kRealPart:
      return Parts{z.real};
    case kImagPart:
      return Parts{z.ImagOrZero()};
    case kConjugate:
      return Conjugate(z);
    case kPhase:
      return Parts{Phase(z)};
    case kAbs:
      return Parts{Modulus(z)};
    case kPlus:
    case kNegate:
    case kSum:
    case kMean:
    case kRoundToDtype:
    case kSaturate:
      return Parts{Of(operation, z.real), Of(operation, *z.imag)};
    case kAdd:
      return Sum(z, x[1]);
    case kSubtract:
      return Sum(z, Negated(x[1]));
    case kMultiply:
      return functions.Product(z, x[1]);
    case kFma:
      return Sum(functions.Product(z, x[1]), x[2]);
    case kDivide:
      return functions.Quotient(z, x[1]);
    case kPow:
      return functions.Power(z, x[1]);
    case kEqual:
      return Parts{Equal(z, x[1])};
    case kNotEqual:
      return Parts{Of(kNot, Equal(z, x[1]))};
    case kIsNan:
    case kIsInf:
      return joined(kOr);
    case kIsFinite:
      return joined(kAnd);
    case kNot:
      return Parts{Of(kNot, IsNonzero(z))};
    case kAnd:
    case kOr:
      return Parts{Of(operation, IsNonzero(z), IsNonzero(x[1]))};
    case kSelect: {
      if (!x[1].imag && !x[2].imag) return Parts{If(IsNonzero(z), x[1].real, x[2].real)};
      const Expr test = share(IsNonzero(z));
      return Parts{If(test, x[1].real, x[2].real), If(test, x[1].ImagOrZero(), x[2].ImagOrZero())};
    }
    default:
      return x.size() == 1 ? functions.Unary(operation, z) : std::nullopt;
  }
}

}  // namespace
}  // namespace algebra

Expr Parts::ImagOrZero() const { return imag ? *imag : algebra::Whole(0); }

Parts ApplyToParts(const Expr& node, std::vector<Parts> operands, const Share& share) {
  const auto is_complex = [](const Parts& operand) { return operand.imag.has_value(); };
  if (!node.Is(OperationClass::kComplex) && std::ranges::none_of(operands, is_complex)) {
    Expr same = {.text = node.text, .index = node.index, .at = node.at};
    for (Parts& operand : operands) same.operands.push_back(std::move(operand.real));
    return {Typed(std::move(same), node.operation)};
  }
  std::optional<Parts> result = algebra::Apply(node, operands, share);
  if (!result) {
    FailAt(node.at, {"\"", node.text, "\" takes real numbers, but is given a complex one; take ",
                     "real(...), imag(...) or abs(...) of it"});
  }
  return std::move(*result);
}

}  // namespace thaw::spec
