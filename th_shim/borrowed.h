// Tensors on the stack, over memory that is someone else's. An error leaves nothing to free.

#ifndef THAW_TH_SHIM_BORROWED_H_
#define THAW_TH_SHIM_BORROWED_H_

#include <TH/THTensor.h>

#define THBorrowed TH_CONCAT_3(TH, Real, Borrowed)
#define THBorrowed_(NAME) TH_CONCAT(THBorrowed, _##NAME)

#define TH_GENERIC_FILE "thaw/th_shim/generic/borrowed.inc"
#include <TH/THEachType.h>

#endif  // THAW_TH_SHIM_BORROWED_H_
