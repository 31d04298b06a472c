// All of TH: the CPU tensor library of Torch7 and early PyTorch, as it behaved
// in PyTorch 1.1.0, faults included. See docs/legacy.md.
#ifndef THAW_LEGACY_TH_TH_H_
#define THAW_LEGACY_TH_TH_H_

#include "THGeneral.h"
#include "THOps.h"
#include "THRandom.h"
#include "THStorage.h"
#include "THTensor.h"
#include "THTensorApply.h"
#include "THTensorDimApply.h"

#endif  // THAW_LEGACY_TH_TH_H_
