// Includes TH_GENERIC_FILE once per element type, and so has no include guard.
// Each time, these are defined:
//
//   Real      the type's part of a name: THTensor_(new) is THFloatTensor_new
//   scalar_t  the element
//   accreal   what a sum of elements is held in
//   one of TH_REAL_IS_INTEGER, TH_REAL_IS_HALF and TH_REAL_IS_FLOATING

#define Real Byte
#define scalar_t uint8_t
#define accreal int64_t
#define TH_REAL_IS_INTEGER
#include "THOneType.h"

#define Real Char
#define scalar_t int8_t
#define accreal int64_t
#define TH_REAL_IS_INTEGER
#include "THOneType.h"

#define Real Short
#define scalar_t int16_t
#define accreal int64_t
#define TH_REAL_IS_INTEGER
#include "THOneType.h"

#define Real Int
#define scalar_t int32_t
#define accreal int64_t
#define TH_REAL_IS_INTEGER
#include "THOneType.h"

#define Real Long
#define scalar_t int64_t
#define accreal int64_t
#define TH_REAL_IS_INTEGER
#include "THOneType.h"

#define Real Half
#define scalar_t THHalf
#define accreal float
#define TH_REAL_IS_HALF
#include "THOneType.h"

#define Real Float
#define scalar_t float
#define accreal double
#define TH_REAL_IS_FLOATING
#include "THOneType.h"

#define Real Double
#define scalar_t double
#define accreal double
#define TH_REAL_IS_FLOATING
#include "THOneType.h"

#undef TH_GENERIC_FILE
