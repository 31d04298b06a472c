// TH's API, for programs that were written against it. Storages, tensors, generators and error
// handlers are TH's own; the ops go through thaw's dispatcher.

#ifndef THAW_TH_SHIM_TH_H_
#define THAW_TH_SHIM_TH_H_

// Such programs count on TH.h for these.
// NOLINTBEGIN(modernize-deprecated-headers): this is C.
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
// NOLINTEND(modernize-deprecated-headers)

#include "THBlas.h"
#include "THGeneral.h"
#include "THHelpers.h"
#include "THOps.h"
#include "THRandom.h"
#include "THStorage.h"
#include "THTensor.h"
#include "THTensorApply.h"
#include "THTensorConv.h"
#include "THTensorDimApply.h"
#include "THTensorMath.h"

#endif  // THAW_TH_SHIM_TH_H_
