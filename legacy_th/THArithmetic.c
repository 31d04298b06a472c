#include <math.h>

#include "THOps.h"
#include "THParallel.h"
#include "THTensorApply.h"

// Refuses the two divisions on which the processor traps. Narrow integers divide as int.
static void checkDivision(int64_t x, int64_t y, size_t bytes) {
  if (y == 0) THError("integer division by zero");
  if (y == -1 && bytes >= sizeof(int32_t) &&
      x == (bytes == sizeof(int32_t) ? INT32_MIN : INT64_MIN)) {
    THError("integer division of the least value by -1 overflows");
  }
}

static void checkExponent(int64_t y) {
  THArgCheck(y >= 0, 1, "Integers to negative integer powers are not allowed");
}

static uint64_t integerPower(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent > 0; exponent >>= 1, base *= base) {
    if (exponent & 1) result *= base;
  }
  return result;
}

// Defines THTensor_(NAME)(r, t, value), which sets r to EXPRESSION of `value` and t's element x.
#define TH_VALUE_LOOP(NAME, EXPRESSION)                                           \
  static void THTensor_(NAME##Range)(void* context, int64_t begin, int64_t end) { \
    const THTensor_(Operands)* const operands = context;                          \
    THTensor* const r = operands->r;                                              \
    THTensor* const t = operands->t;                                              \
    const scalar_t value = operands->value;                                       \
    (void)value;                                                                  \
    TH_TENSOR_APPLY2_RANGE(scalar_t, r, scalar_t, t, begin, end, {                \
      const scalar_t x = *t_data;                                                 \
      *r_data = (scalar_t)(EXPRESSION);                                           \
    });                                                                           \
  }                                                                               \
  static void THTensor_(NAME)(THTensor * r, THTensor * t, scalar_t value) {       \
    THTensor_(run)(THTensor_(NAME##Range), r, t, value, t);                       \
  }

// Likewise THTensor_(NAME)(r, t, value, src), in which src's element is y.
#define TH_TENSOR_LOOP(NAME, EXPRESSION)                                                    \
  static void THTensor_(NAME##Range)(void* context, int64_t begin, int64_t end) {           \
    const THTensor_(Operands)* const operands = context;                                    \
    THTensor* const r = operands->r;                                                        \
    THTensor* const t = operands->t;                                                        \
    THTensor* const src = operands->src;                                                    \
    const scalar_t value = operands->value;                                                 \
    (void)value;                                                                            \
    TH_TENSOR_APPLY3_RANGE(scalar_t, r, scalar_t, t, scalar_t, src, begin, end, {           \
      const scalar_t x = *t_data;                                                           \
      const scalar_t y = *src_data;                                                         \
      *r_data = (scalar_t)(EXPRESSION);                                                     \
    });                                                                                     \
  }                                                                                         \
  static void THTensor_(NAME)(THTensor * r, THTensor * t, scalar_t value, THTensor * src) { \
    THTensor_(run)(THTensor_(NAME##Range), r, t, value, src);                               \
  }

#define TH_GENERIC_FILE "generic/THArithmetic.inc"
#include "THEachType.h"
