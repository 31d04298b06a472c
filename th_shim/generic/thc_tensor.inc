// It declares the functions that the others define, which depend on each other in this order.
// clang-format off
#include "thaw/th_shim/stateful.inc"
#include "thaw/legacy_th/generic/THTensor.inc"
#include "thaw/legacy_th/generic/THTensorSizes.inc"
#include "thaw/legacy_th/generic/THTensorAccess.inc"
// clang-format on
