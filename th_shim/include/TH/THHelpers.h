// The small things that programs took from TH.

#ifndef THAW_TH_SHIM_THHELPERS_H_
#define THAW_TH_SHIM_THHELPERS_H_

#include "THStorage.h"

#define TH_CONCAT_2(a, b) TH_CONCAT(a, b)
#define TH_CONCAT_4(a, b, c, d) TH_CONCAT(TH_CONCAT_3(a, b, c), d)
#define TH_QUOTE(text) #text
#define TH_QUOTE_EXPANDED(text) TH_QUOTE(text)
#define TH_CONCAT_STRING_2(a, b) TH_QUOTE_EXPANDED(TH_CONCAT(a, b))
#define TH_CONCAT_STRING_3(a, b, c) TH_QUOTE_EXPANDED(TH_CONCAT_3(a, b, c))

// What the program's own code takes the first index to be. The shim's functions count from 0.
#ifndef TH_INDEX_BASE
#define TH_INDEX_BASE 0
#endif

#define THMin(a, b) ((a) < (b) ? (a) : (b))
#define THMax(a, b) ((a) > (b) ? (a) : (b))
#define THLog1p log1p

// These are never compiled out. The second takes a printf format.
#define THAssert(condition) ((condition) ? (void)0 : THError("Assertion `%s' failed.", #condition))
#define THAssertMsg(condition, ...) \
  ((condition) ? (void)0 : THRaiseAssertion(__FILE__, __LINE__, #condition, __VA_ARGS__))
TH_API void THRaiseAssertion(const char* file, int line, const char* condition, const char* format,
                             ...) __attribute__((noreturn, cold));

// As malloc, realloc and free, but that a failure is an error, and a size of 0 gives NULL.
TH_API void* THAlloc(ptrdiff_t size);
TH_API void* THRealloc(void* memory, ptrdiff_t size);
TH_API void THFree(void* memory);

// Lists of sizes.
TH_API THLongStorage* THLongStorage_newWithSize1(int64_t x0);
TH_API THLongStorage* THLongStorage_newWithSize2(int64_t x0, int64_t x1);
TH_API THLongStorage* THLongStorage_newWithSize3(int64_t x0, int64_t x1, int64_t x2);
TH_API THLongStorage* THLongStorage_newWithSize4(int64_t x0, int64_t x1, int64_t x2, int64_t x3);

// An element, with no check of the indices.
#define TH_ELEMENT(t, position) ((t)->storage->data[(t)->storageOffset + (position)])
#define TH_STEPS(t, d, x) ((x) * (t)->stride[d])
#define THTensor_fastGet1d(t, x0) TH_ELEMENT(t, TH_STEPS(t, 0, x0))
#define THTensor_fastGet2d(t, x0, x1) TH_ELEMENT(t, TH_STEPS(t, 0, x0) + TH_STEPS(t, 1, x1))
#define THTensor_fastGet3d(t, x0, x1, x2) \
  TH_ELEMENT(t, TH_STEPS(t, 0, x0) + TH_STEPS(t, 1, x1) + TH_STEPS(t, 2, x2))
#define THTensor_fastGet4d(t, x0, x1, x2, x3) \
  TH_ELEMENT(t, TH_STEPS(t, 0, x0) + TH_STEPS(t, 1, x1) + TH_STEPS(t, 2, x2) + TH_STEPS(t, 3, x3))
#define THTensor_fastSet1d(t, x0, value) (THTensor_fastGet1d(t, x0) = (value))
#define THTensor_fastSet2d(t, x0, x1, value) (THTensor_fastGet2d(t, x0, x1) = (value))
#define THTensor_fastSet3d(t, x0, x1, x2, value) (THTensor_fastGet3d(t, x0, x1, x2) = (value))
#define THTensor_fastSet4d(t, x0, x1, x2, x3, value) \
  (THTensor_fastGet4d(t, x0, x1, x2, x3) = (value))

#endif  // THAW_TH_SHIM_THHELPERS_H_
