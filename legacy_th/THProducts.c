#include "THOps.h"
#include "THTensorDimApply.h"

#define TH_GENERIC_FILE "generic/THProducts.inc"
#include "THEachType.h"
