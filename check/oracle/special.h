// Bounds on the special functions. Beside their zeros they are not accurate relative to their
// values, so each has an account of its own of the hardware's error.

#ifndef THAW_CHECK_ORACLE_SPECIAL_H_
#define THAW_CHECK_ORACLE_SPECIAL_H_

#include "thaw/check/oracle/real.h"

namespace thaw::check {

constexpr bool IsSpecial(Primitive operation) {
  return (operation >= Primitive::kI0 && operation <= Primitive::kErfInv) ||
         operation == Primitive::kJn || operation == Primitive::kYn;
}

// As Enclose, for those.
Interval<Number> EncloseSpecial(Primitive operation, Number a, Number b);
Interval<Big> EncloseSpecial(Primitive operation, const Big& a, const Big& b);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_SPECIAL_H_
