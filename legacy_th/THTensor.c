#include "THTensor.h"

#include <stdlib.h>

#define TH_GENERIC_FILE "generic/THTensor.inc"
#include "THEachType.h"

#define TH_GENERIC_FILE "generic/THTensorSizes.inc"
#include "THEachType.h"
