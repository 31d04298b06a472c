#include <math.h>

#include "THOps.h"
#include "THParallel.h"
#include "THTensorApply.h"

static double divisor(int64_t count, int biased) {
  return (double)(biased || count == 0 ? count : count - 1);
}

#define TH_GENERIC_FILE "generic/THReduce.inc"
#include "THEachType.h"

#define TH_GENERIC_FILE "generic/THMoments.inc"
#include "THEachType.h"
