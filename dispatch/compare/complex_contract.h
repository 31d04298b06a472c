// Whether a computed complex value is close enough to the true one. docs/dtypes.md gives the rules.

#ifndef THAW_DISPATCH_COMPARE_COMPLEX_CONTRACT_H_
#define THAW_DISPATCH_COMPARE_COMPLEX_CONTRACT_H_

#include "thaw/core/point.h"
#include "thaw/dispatch/compare/contract.h"

namespace thaw::contract {

using internal::Point;

// A rectangle that holds a complex number.
struct Box {
  static Box Exactly(Point z) { return {Bounds::Exactly(z.real), Bounds::Exactly(z.imag)}; }

  Bounds real;
  Bounds imag;
};

// Under kExact, each part is judged as a real number is. Otherwise the error is the modulus of the
// difference, an ULP is that of the true value's modulus, zeros have no sign, and all the values
// with an infinite or NaN part are alike.
Judgement Judge(Point got, const Box& truth, const Criterion& rule, const DtypeInfo& format);

}  // namespace thaw::contract

#endif  // THAW_DISPATCH_COMPARE_COMPLEX_CONTRACT_H_
