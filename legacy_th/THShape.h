// Where a tensor's elements lie in its storage. None of this depends on the
// element type or the device, so every TH and THC tensor shares it.
#ifndef THAW_LEGACY_TH_THSHAPE_H_
#define THAW_LEGACY_TH_THSHAPE_H_

#include "THGeneral.h"

#define TH_MAX_DIMS 64

// All in elements. Only the first nDimension sizes and strides are initialised.
typedef struct THShape {
  int nDimension;
  ptrdiff_t storageOffset;
  int64_t size[TH_MAX_DIMS];
  int64_t stride[TH_MAX_DIMS];
} THShape;

// A tensor's shape, whose fields old code names directly, as in `tensor->size[0]`.
#define TH_SHAPE_MEMBERS           \
  __extension__ union {            \
    THShape shape;                 \
    __extension__ struct {         \
      int nDimension;              \
      ptrdiff_t storageOffset;     \
      int64_t size[TH_MAX_DIMS];   \
      int64_t stride[TH_MAX_DIMS]; \
    };                             \
  }

// A negative stride, or a NULL `stride`, stands for the row-major one.
TH_API void THShape_init(THShape* self, ptrdiff_t storageOffset, int nDimension,
                         const int64_t* size, const int64_t* stride);
TH_API void THShape_copy(THShape* self, const THShape* src);

// Whether self has these sizes, and these strides where they are given.
TH_API int THShape_matches(const THShape* self, int nDimension, const int64_t* size,
                           const int64_t* stride);
TH_API int THShape_isContiguous(const THShape* self);

static inline ptrdiff_t THShape_nElement(const THShape* self) {
  // Unsigned, since the sizes in front of a zero may have any product.
  uint64_t count = 1;
  for (int d = 0; d < self->nDimension; ++d) count *= (uint64_t)self->size[d];
  return (ptrdiff_t)count;
}

// The number of elements, which must be the same in both.
TH_API ptrdiff_t THShape_commonCount(const THShape* self, const THShape* other);

// The size that a storage needs for a shape made by THShape_init.
TH_API ptrdiff_t THShape_storageSize(const THShape* self);

// The position in the storage of one element; the indices are checked.
TH_API ptrdiff_t THShape_locate(const THShape* self, int nIndex, const int64_t* index);

TH_API void THShape_checkDimension(const THShape* self, int dimension, int argNumber);

// The same, where a 0-dim shape counts as [1].
TH_API void THShape_checkAxis(const THShape* self, int dimension, int argNumber);

// The sizes must agree in every dimension but that one.
TH_API void THShape_checkSlicesAgree(const THShape* self, const THShape* other, int dimension);

// "[2 x 3]", cut short if it is too long.
typedef struct THDescBuff {
  char str[64];
} THDescBuff;
TH_API THDescBuff THShape_describe(const THShape* self);

TH_API void THShape_checkRenorm(const THShape* self, double p, int dimension);

// Writes the sizes of a reduction along `dimension`, and returns how many there
// are. A 0-dim shape counts as [1].
TH_API int THShape_reducedSize(const THShape* self, int dimension, int keepdim,
                               int64_t size[TH_MAX_DIMS]);

// The lines of elements that such a reduction folds, one for each result.
typedef struct THSlices {
  THShape starts;
  int64_t length;
  int64_t stride;
} THSlices;
TH_API void THShape_slices(THSlices* self, const THShape* src, int dimension);

// The vector `index` as it lies along `dimension` of a tensor like `model`, repeated along the
// others.
TH_API void THShape_spread(THShape* self, const THShape* index, const THShape* model,
                           int dimension);

// Grows self, which starts as [0], by one more input of a concatenation. One that is [0] is left
// out.
TH_API void THShape_join(THShape* self, const THShape* part, int dimension);

// t must have the sizes of a @ b, which is a vector, a matrix or a batch of them, by its `rank`.
TH_API void THShape_checkProduct(const THShape* t, const THShape* a, const THShape* b, int rank);
// With three dimensions: a matrix is a batch of one, and a vector is a column.
TH_API void THShape_asBatch(THShape* self, const THShape* src);

// Views. Each checks its arguments before it writes to self, which may be src.
TH_API void THShape_narrow(THShape* self, const THShape* src, int dimension, int64_t firstIndex,
                           int64_t size);
TH_API void THShape_select(THShape* self, const THShape* src, int dimension, int64_t index);
TH_API void THShape_transpose(THShape* self, const THShape* src, int dimension1, int dimension2);
TH_API void THShape_unfold(THShape* self, const THShape* src, int dimension, int64_t size,
                           int64_t step);
TH_API void THShape_squeeze1d(THShape* self, const THShape* src, int dimension);
TH_API void THShape_unsqueeze1d(THShape* self, const THShape* src, int dimension);

#endif  // THAW_LEGACY_TH_THSHAPE_H_
