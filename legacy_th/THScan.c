#include "THOps.h"
#include "THTensorDimApply.h"

#define TH_GENERIC_FILE "generic/THScan.inc"
#include "THEachType.h"
