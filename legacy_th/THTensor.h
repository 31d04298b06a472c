// Reference-counted, strided views of a storage: THByteTensor to THDoubleTensor.
#ifndef THAW_LEGACY_TH_THTENSOR_H_
#define THAW_LEGACY_TH_THTENSOR_H_

#include "THShape.h"
#include "THStorage.h"

#define THTensor TH_CONCAT_3(TH, Real, Tensor)
#define THTensor_(NAME) TH_CONCAT(THTensor, _##NAME)

#define TH_GENERIC_FILE "generic/THTensorType.h"
#include "THEachType.h"

#define TH_GENERIC_FILE "generic/THTensor.h"
#include "THEachType.h"

#endif  // THAW_LEGACY_TH_THTENSOR_H_
