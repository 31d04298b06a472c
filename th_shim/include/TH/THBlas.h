// Functions over plain arrays. THOps.h has the unary THVector functions.

#ifndef THAW_TH_SHIM_THBLAS_H_
#define THAW_TH_SHIM_THBLAS_H_

#include "THGeneral.h"

#define THBlas_(NAME) TH_CONCAT_3(TH, Real, Blas_##NAME)
#define THVector_(NAME) TH_CONCAT_3(TH, Real, Vector_##NAME)

#define TH_GENERIC_FILE "generic/THBlas.h"
#include "THEachType.h"

#endif  // THAW_TH_SHIM_THBLAS_H_
