#include <TH/THBlas.h>
#include <TH/THOps.h>

#include "thaw/th_shim/borrowed.h"

static int isTransposed(char trans) {
  return trans == 't' || trans == 'T' || trans == 'c' || trans == 'C';
}

#define TH_GENERIC_FILE "thaw/th_shim/generic/blas.inc"
#include <TH/THEachType.h>
