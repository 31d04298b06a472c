#include <TH/THOps.h>
#include <TH/THTensorApply.h>
#include <TH/THTensorMath.h>

#include "thaw/th_shim/borrowed.h"

#define TH_GENERIC_FILE "thaw/th_shim/generic/tensor_math.inc"
#include <TH/THEachType.h>
