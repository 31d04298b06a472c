#include <math.h>
#include <stdlib.h>

#include "THOps.h"
#include "THTensorDimApply.h"

// A part with no more elements than this is left to the insertion sort.
enum { kShortPart = 10 };

typedef enum Order {
  kAscending,
  kDescending,
  kBlindToNan,  // Ascending, by the operators alone.
} Order;

// The elements from `first` to `last`, both included.
typedef struct Part {
  int64_t first;
  int64_t last;
} Part;

#define TH_GENERIC_FILE "generic/THSort.inc"
#include "THEachType.h"
