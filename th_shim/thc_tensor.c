#include <stdlib.h>

#include "thaw/th_shim/stateless.h"

#undef THStorage
#undef THStorage_
#undef THTensor
#undef THTensor_
#define THStorage THCStorage
#define THC_WITH_NO_STATE(...) (NULL, __VA_ARGS__)
#define THStorage_(NAME) TH_CONCAT(THCStorage, _##NAME) THC_WITH_NO_STATE
#define THTensor THCTensor
#define THTensor_(NAME) THC_STATELESS(NAME)

#define TH_GENERIC_FILE "thaw/th_shim/generic/thc_tensor.inc"
#include <TH/THEachType.h>
