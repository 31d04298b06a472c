// THC's tensor types, as operands.

#ifndef THAW_TH_SHIM_THC_TENSORS_H_
#define THAW_TH_SHIM_THC_TENSORS_H_

#include <THC/THCTensor.h>

#include "thaw/core/generator.h"
#include "thaw/th_shim/operand.h"

namespace thaw::th_shim {

// Where the elements of a storage are, or would be if it grew.
Device DeviceOf(const void* data, int device);

// That of the default state, if `state` is null.
Generator* GeneratorOf(THCState* state);

}  // namespace thaw::th_shim

#define TH_GENERIC_FILE "thaw/th_shim/generic/thc_tensors.inc"
#include <TH/THEachType.h>

#endif  // THAW_TH_SHIM_THC_TENSORS_H_
