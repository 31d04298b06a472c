// TH's functions that are no op of thaw's, and are made of those that are, or of a plain loop.

#ifndef THAW_TH_SHIM_THTENSORMATH_H_
#define THAW_TH_SHIM_THTENSORMATH_H_

#include "THTensor.h"

#define TH_GENERIC_FILE "generic/THTensorMath.h"
#include "THEachType.h"

#endif  // THAW_TH_SHIM_THTENSORMATH_H_
