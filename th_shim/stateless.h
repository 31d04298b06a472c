// THC's tensor functions less their state, which are TH's own code over THC's storages.

#ifndef THAW_TH_SHIM_STATELESS_H_
#define THAW_TH_SHIM_STATELESS_H_

#include <THC/THCTensor.h>

#define THC_STATELESS(NAME) TH_CONCAT(stateless_, TH_CONCAT(THCTensor, _##NAME))

#endif  // THAW_TH_SHIM_STATELESS_H_
