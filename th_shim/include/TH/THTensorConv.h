// The convolutions that THNN calls. They are plain loops, and have no routes.

#ifndef THAW_TH_SHIM_THTENSORCONV_H_
#define THAW_TH_SHIM_THTENSORCONV_H_

#include "THTensor.h"

#define TH_GENERIC_FILE "generic/THTensorConv.h"
#include "THEachType.h"

#endif  // THAW_TH_SHIM_THTENSORCONV_H_
