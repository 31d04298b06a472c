// A layer, written as code for Torch7 was: once for all types, on the tensors' own fields.

#include "thaw/th_shim/old_client/client.h"

#define Layer_(NAME) TH_CONCAT_3(Real, Layer_, NAME)

#define TH_GENERIC_FILE "thaw/th_shim/old_client/layers.inc"
#include <THGenerateFloatTypes.h>
