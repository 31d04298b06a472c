// Complex values, made from the real ones that `Values` gives for each part.

#ifndef THAW_CHECK_CASES_COMPLEX_VALUES_H_
#define THAW_CHECK_CASES_COMPLEX_VALUES_H_

#include <functional>

#include "thaw/check/cases/values.h"
#include "thaw/dispatch/value.h"

namespace thaw::check {

// Fills a contiguous complex tensor. `write` fills a real one, which holds all the real parts and
// then all the imaginary ones. The two are then set against each other in the ways that suit
// `fill`: on an axis, on a diagonal, on the unit circle, or of very unequal sizes.
void WriteComplex(const Values& parts, Fill fill, const TensorBase& tensor, Random& random,
                  const std::function<void(const TensorBase&)>& write);

// A complex Scalar, given what was drawn for it as a real one. Some stay real, since kernels have
// short cuts for 0 and 1. A `plain` one has two ordinary parts.
Value WithImaginaryPart(const Value& real, const Values& parts, bool plain, Random& random);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_COMPLEX_VALUES_H_
