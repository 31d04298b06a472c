#include "THOps.h"
#include "THTensorDimApply.h"

static void checkIndices(THLongTensor* index, const THShape* indexed, int dimension) {
  THShape_checkAxis(indexed, dimension, 2);
  const int64_t length = indexed->nDimension > 0 ? indexed->size[dimension] : 1;
  TH_TENSOR_APPLY(int64_t, index, {
    if (*index_data < 0 || *index_data >= length) {
      THError("index %td is out of range for a dimension of size %td", (ptrdiff_t)*index_data,
              (ptrdiff_t)length);
    }
  });
}

#define TH_GENERIC_FILE "generic/THIndexing.inc"
#include "THEachType.h"
