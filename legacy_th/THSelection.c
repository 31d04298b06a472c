#include "THOps.h"
#include "THTensorDimApply.h"

// Returns how many are 1.
static int64_t checkMask(THByteTensor* mask, const THShape* shape) {
  THShape_commonCount(shape, &mask->shape);
  int64_t count = 0;
  int all = 0;
  TH_TENSOR_APPLY(uint8_t, mask, count += *mask_data; all |= *mask_data);
  if (all > 1) THError("Mask tensor can take 0 and 1 values only");
  return count;
}

#define TH_COMPARISON(NAME, OPERATOR)                                              \
  void THTensorOp_(NAME##Value)(THByteTensor * r, THTensor * t, scalar_t value) {  \
    THByteTensor_resizeNd(r, t->shape.nDimension, t->shape.size, NULL);            \
    TH_TENSOR_APPLY2(uint8_t, r, scalar_t, t, *r_data = *t_data OPERATOR value);   \
  }                                                                                \
  void THTensorOp_(NAME##Tensor)(THByteTensor * r, THTensor * t, THTensor * src) { \
    THShape_commonCount(&t->shape, &src->shape);                                   \
    THByteTensor_resizeNd(r, t->shape.nDimension, t->shape.size, NULL);            \
    TH_TENSOR_APPLY3(uint8_t, r, scalar_t, t, scalar_t, src,                       \
                     *r_data = *t_data OPERATOR * src_data);                       \
  }

#define TH_GENERIC_FILE "generic/THSelection.inc"
#include "THEachType.h"
