#include <math.h>

#include "THOps.h"
#include "THParallel.h"
#include "THTensorApply.h"

// Defines the op NAME(r, t), whose value is EXPRESSION of the element x.
#define TH_UNARY_OP(NAME, EXPRESSION)                                                     \
  static void THTensor_(NAME##Range)(void* operands, int64_t begin, int64_t end) {        \
    THTensor* const r = ((THTensor**)operands)[0];                                        \
    THTensor* const t = ((THTensor**)operands)[1];                                        \
    TH_TENSOR_APPLY2_RANGE(scalar_t, r, scalar_t, t, begin, end, {                        \
      const scalar_t x = *t_data;                                                         \
      *r_data = (scalar_t)(EXPRESSION);                                                   \
    });                                                                                   \
  }                                                                                       \
  void THTensorOp_(NAME)(THTensor * r, THTensor * t) {                                    \
    THTensor_(resizeAs)(r, t);                                                            \
    THTensor* operands[] = {r, t};                                                        \
    THParallel_for(THShape_nElement(&t->shape), THTensor_(NAME##Range), (void*)operands); \
  }

#define TH_GENERIC_FILE "generic/THPointwise.inc"
#include "THEachType.h"
