// THC's storages and tensors, which are as TH's, with the elements on a GPU. Include THShape.h
// first.

#ifndef THAW_LEGACY_THC_THCTYPES_H_
#define THAW_LEGACY_THC_THCTYPES_H_

// Each type's part of a name; float has none.
#define THC_NAME_Byte THCudaByte
#define THC_NAME_Char THCudaChar
#define THC_NAME_Short THCudaShort
#define THC_NAME_Int THCudaInt
#define THC_NAME_Long THCudaLong
#define THC_NAME_Half THCudaHalf
#define THC_NAME_Float THCuda
#define THC_NAME_Double THCudaDouble

// What a sum is held in. Unlike TH, THC sums float in float.
#define THC_ACCREAL_Byte int64_t
#define THC_ACCREAL_Char int64_t
#define THC_ACCREAL_Short int64_t
#define THC_ACCREAL_Int int64_t
#define THC_ACCREAL_Long int64_t
#define THC_ACCREAL_Half float
#define THC_ACCREAL_Float float
#define THC_ACCREAL_Double double
#define THCAccreal TH_CONCAT(THC_ACCREAL_, Real)

#define THCStorage TH_CONCAT(TH_CONCAT(THC_NAME_, Real), Storage)
#define THCTensor TH_CONCAT(TH_CONCAT(THC_NAME_, Real), Tensor)

#define THC_DEFINE_TYPES(PREFIX, ELEMENT)                                            \
  typedef struct PREFIX##Storage {                                                   \
    ELEMENT* data;                                                                   \
    ptrdiff_t size;                                                                  \
    int refcount;                                                                    \
    int borrowed; /* data is someone else's, so THC neither resizes nor frees it. */ \
    void* handle; /* From the allocator. */                                          \
    int device;                                                                      \
  } PREFIX##Storage;                                                                 \
  typedef struct PREFIX##Tensor {                                                    \
    PREFIX##Storage* storage; /* Never NULL. */                                      \
    int refcount;                                                                    \
    TH_SHAPE_MEMBERS;                                                                \
  } PREFIX##Tensor;
THC_DEFINE_TYPES(THCudaByte, uint8_t)
THC_DEFINE_TYPES(THCudaChar, int8_t)
THC_DEFINE_TYPES(THCudaShort, int16_t)
THC_DEFINE_TYPES(THCudaInt, int32_t)
THC_DEFINE_TYPES(THCudaLong, int64_t)
THC_DEFINE_TYPES(THCudaHalf, THHalf)
THC_DEFINE_TYPES(THCuda, float)
THC_DEFINE_TYPES(THCudaDouble, double)
#undef THC_DEFINE_TYPES

#endif  // THAW_LEGACY_THC_THCTYPES_H_
