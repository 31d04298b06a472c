// What each operation does to complex numbers, written in their real and imaginary parts.

#ifndef THAW_SPEC_COMPLEX_ALGEBRA_H_
#define THAW_SPEC_COMPLEX_ALGEBRA_H_

#include <functional>
#include <optional>
#include <vector>

#include "thaw/spec/expr.h"

namespace thaw::spec {

// A number, as expressions over the reals.
struct Parts {
  // The imaginary part, which of a real number is 0.
  Expr ImagOrZero() const;

  Expr real;
  std::optional<Expr> imag = std::nullopt;  // Absent for a real number.
};

// Gives an expression of the same value that is cheap to repeat.
using Share = std::function<Expr(Expr)>;

// The value of `node` for these operands, of which it ignores its own. Throws DeclarationError if
// the operation has no meaning for an operand that is complex.
Parts ApplyToParts(const Expr& node, std::vector<Parts> operands, const Share& share);

}  // namespace thaw::spec

#endif  // THAW_SPEC_COMPLEX_ALGEBRA_H_
