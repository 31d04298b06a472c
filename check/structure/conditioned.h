#ifndef THAW_CHECK_STRUCTURE_CONDITIONED_H_
#define THAW_CHECK_STRUCTURE_CONDITIONED_H_

#include "thaw/check/structure/impose.h"

namespace thaw::check {

// The ratio of a well-conditioned matrix's greatest singular value to its least, before rounding.
inline constexpr double kWellConditioned = 8;

// Overwrites one contiguous matrix with one that is positive definite, well conditioned or
// diagonally dominant, as the mould asks. Its greatest element is that of the old matrix, unless
// that is extreme. It is symmetric or hermitian only up to rounding.
void WriteConditioned(const Mould& mould, const TensorBase& matrix, Random& random);

}  // namespace thaw::check

#endif  // THAW_CHECK_STRUCTURE_CONDITIONED_H_
