#include <math.h>

#include "THOps.h"

#define TH_GENERIC_FILE "generic/THBoxCox.inc"
#include "THEachType.h"
