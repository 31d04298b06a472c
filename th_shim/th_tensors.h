// TH's tensor types, as operands.

#ifndef THAW_TH_SHIM_TH_TENSORS_H_
#define THAW_TH_SHIM_TH_TENSORS_H_

#include "thaw/legacy_th/THTensor.h"
#include "thaw/th_shim/operand.h"

#define TH_GENERIC_FILE "thaw/th_shim/generic/th_tensors.inc"
#include "thaw/legacy_th/THEachType.h"

#endif  // THAW_TH_SHIM_TH_TENSORS_H_
