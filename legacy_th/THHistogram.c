#include <math.h>

#include "THOps.h"
#include "THTensorApply.h"

#define TH_GENERIC_FILE "generic/THHistogram.inc"
#include "THEachType.h"
