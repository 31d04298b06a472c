#include <math.h>

#include "THOps.h"
#include "THTensorApply.h"

// A contiguous normal fill works on blocks of this many uniforms, which it pairs across the halves.
enum { kNormalBlock = 16 };

#define TH_GENERIC_FILE "generic/THTensorRandom.inc"
#include "THEachType.h"
