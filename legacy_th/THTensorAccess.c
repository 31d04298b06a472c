#include "THTensor.h"
#include "THTensorApply.h"

#define TH_GENERIC_FILE "generic/THTensorAccess.inc"
#include "THEachType.h"

#define TH_GENERIC_FILE "generic/THTensorCopy.inc"
#include "THEachType.h"
