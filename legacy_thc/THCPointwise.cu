// The unary ops of a type share one kernel, which chooses among them at run time: nvcc takes long
// over each kernel, and these wait for memory in any case.

#include "thaw/legacy_thc/THCApply.cuh"

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCPointwise.inc"
#include "thaw/legacy_th/THEachType.h"
