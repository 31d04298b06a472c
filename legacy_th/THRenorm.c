#include <math.h>

#include "THOps.h"
#include "THTensorApply.h"

#define TH_GENERIC_FILE "generic/THRenorm.inc"
#include "THEachType.h"
