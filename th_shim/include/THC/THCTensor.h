// Storages and tensors on a GPU: THCudaByteTensor to THCudaDoubleTensor. THCudaTensor is float's.

#ifndef THAW_TH_SHIM_THCTENSOR_H_
#define THAW_TH_SHIM_THCTENSOR_H_

#include <TH/THTensor.h>

#include "THCState.h"
#include "THCTypes.h"

#define THCStorage_(NAME) TH_CONCAT(THCStorage, _##NAME)
#define THCTensor_(NAME) TH_CONCAT(THCTensor, _##NAME)

#define TH_GENERIC_FILE "THC/generic/THCTensor.h"
#include <TH/THEachType.h>

#define TH_GENERIC_FILE "THC/generic/THCMemory.h"
#include <TH/THEachType.h>

#endif  // THAW_TH_SHIM_THCTENSOR_H_
