// The ops. THTensorOp_(neg) is linked as legacy_THFloatTensor_neg, and so on.
#ifndef THAW_LEGACY_TH_THOPS_H_
#define THAW_LEGACY_TH_THOPS_H_

#include "THRandom.h"
#include "THTensor.h"

#define THTensorOp_(NAME) TH_OP(TH_CONCAT(THTensor, _##NAME))
#define THArrayOp_(NAME) TH_OP(TH_CONCAT_3(TH, Real, _##NAME))

// libm's function for the element type: log2f or log2.
#define TH_MATH_NAME(NAME) TH_CONCAT(TH_MATH_NAME_, Real)(NAME)
#define TH_MATH_NAME_Float(NAME) NAME##f
#define TH_MATH_NAME_Double(NAME) NAME

// A number to compute with. Unsigned arithmetic wraps, where signed would be undefined.
#define TH_WRAPPING(X) _Generic((X), float: (X), double: (X), default: (uint64_t)(X))

#define TH_GENERIC_FILE "generic/THOps.h"
#include "THEachType.h"

#endif  // THAW_LEGACY_TH_THOPS_H_
