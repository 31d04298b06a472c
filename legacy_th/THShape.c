#include "THShape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Returns a * b + c, which must fit.
static int64_t multiplyAdd(int64_t a, int64_t b, int64_t c) {
  int64_t result;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)) {
    THError("the tensor's extent does not fit in 64 bits");
  }
  return result;
}

static void checkRank(int nDimension) {
  THArgCheck(nDimension >= 0 && nDimension <= TH_MAX_DIMS, 2,
             "a tensor has 0 to %d dimensions, not %d", TH_MAX_DIMS, nDimension);
}

static void checkIndex(const THShape* self, int dimension, int64_t index, int argNumber) {
  THArgCheck(index >= 0 && index < self->size[dimension], argNumber,
             "index %" PRId64 " out of range for size %" PRId64, index, self->size[dimension]);
}

void THShape_checkDimension(const THShape* self, int dimension, int argNumber) {
  THArgCheck(dimension >= 0 && dimension < self->nDimension, argNumber,
             "dimension %d out of range of %dD tensor", dimension, self->nDimension);
}

void THShape_checkAxis(const THShape* self, int dimension, int argNumber) {
  if (self->nDimension > 0 || dimension != 0) THShape_checkDimension(self, dimension, argNumber);
}

void THShape_checkSlicesAgree(const THShape* self, const THShape* other, int dimension) {
  const int rank = self->nDimension > 1 ? self->nDimension : 1;
  int agree = rank == (other->nDimension > 1 ? other->nDimension : 1);
  for (int d = 0; agree && d < rank; ++d) agree = d == dimension || self->size[d] == other->size[d];
  if (agree) return;
  THError("inconsistent tensor size: %s and %s may differ only in dimension %d",
          THShape_describe(self).str, THShape_describe(other).str, dimension);
}

THDescBuff THShape_describe(const THShape* self) {
  THDescBuff text = {"["};
  const size_t room = sizeof text.str;
  size_t length = 1;
  for (int d = 0; d < self->nDimension && length < room; ++d) {
    length += (size_t)snprintf(text.str + length, room - length, "%s%" PRId64, d > 0 ? " x " : "",
                               self->size[d]);
  }
  const char* const end = length + 1 < room ? "]" : "...]";
  const size_t bytes = strlen(end) + 1;
  memcpy(text.str + (length + 1 < room ? length : room - bytes), end, bytes);
  return text;
}

void THShape_checkRenorm(const THShape* self, double p, int dimension) {
  const int rank = self->nDimension > 0 ? self->nDimension : 1;
  THArgCheck(dimension >= 0 && dimension < rank, 3, "invalid dimension %d", dimension);
  THArgCheck(p > 0, 2, "non-positive-norm not supported");
  THArgCheck(rank > 1, 1, "need at least 2 dimensions, got %d dimensions", rank);
}

void THShape_init(THShape* self, ptrdiff_t storageOffset, int nDimension, const int64_t* size,
                  const int64_t* stride) {
  checkRank(nDimension);
  THArgCheck(storageOffset >= 0, 2, "negative storage offset %td", storageOffset);
  self->nDimension = nDimension;
  self->storageOffset = storageOffset;
  int64_t count = 1;
  int64_t packed = 1;
  for (int d = nDimension - 1; d >= 0; --d) {
    THArgCheck(size[d] >= 0, 3, "negative size %" PRId64, size[d]);
    count = multiplyAdd(count, size[d], 0);
    self->size[d] = size[d];
    self->stride[d] = stride && stride[d] >= 0 ? stride[d] : packed;
    packed = multiplyAdd(self->stride[d], size[d] > 0 ? size[d] : 1, 0);
  }
}

void THShape_copy(THShape* self, const THShape* src) {
  self->nDimension = src->nDimension;
  self->storageOffset = src->storageOffset;
  for (int d = 0; d < src->nDimension; ++d) {
    self->size[d] = src->size[d];
    self->stride[d] = src->stride[d];
  }
}

int THShape_matches(const THShape* self, int nDimension, const int64_t* size,
                    const int64_t* stride) {
  if (self->nDimension != nDimension) return 0;
  for (int d = 0; d < nDimension; ++d) {
    if (self->size[d] != size[d]) return 0;
    if (stride && stride[d] >= 0 && self->stride[d] != stride[d]) return 0;
  }
  return 1;
}

int THShape_isContiguous(const THShape* self) {
  if (THShape_nElement(self) == 0) return 1;
  int64_t packed = 1;
  for (int d = self->nDimension - 1; d >= 0; --d) {
    if (self->size[d] != 1 && self->stride[d] != packed) return 0;
    packed *= self->size[d];
  }
  return 1;
}

ptrdiff_t THShape_commonCount(const THShape* self, const THShape* other) {
  const ptrdiff_t count = THShape_nElement(self);
  if (count != THShape_nElement(other)) {
    THError("inconsistent tensor sizes: %td and %td elements", count, THShape_nElement(other));
  }
  return count;
}

ptrdiff_t THShape_storageSize(const THShape* self) {
  if (THShape_nElement(self) == 0) return self->storageOffset;
  int64_t end = multiplyAdd(self->storageOffset, 1, 1);
  for (int d = 0; d < self->nDimension; ++d) {
    end = multiplyAdd(self->size[d] - 1, self->stride[d], end);
  }
  return end;
}

ptrdiff_t THShape_locate(const THShape* self, int nIndex, const int64_t* index) {
  // TH's older callers know a scalar as a vector of one element.
  if (self->nDimension == 0 && nIndex == 1 && index[0] == 0) nIndex = 0;
  THArgCheck(self->nDimension == nIndex, 1, "%d indices for a %dD tensor", nIndex,
             self->nDimension);
  ptrdiff_t position = self->storageOffset;
  for (int d = 0; d < nIndex; ++d) {
    checkIndex(self, d, index[d], 2);
    position += index[d] * self->stride[d];
  }
  return position;
}

int THShape_reducedSize(const THShape* self, int dimension, int keepdim,
                        int64_t size[TH_MAX_DIMS]) {
  if (self->nDimension == 0 && dimension == 0) {
    size[0] = 1;
    return keepdim ? 1 : 0;
  }
  THShape_checkDimension(self, dimension, 3);
  int rank = 0;
  for (int d = 0; d < self->nDimension; ++d) {
    if (d != dimension) {
      size[rank++] = self->size[d];
    } else if (keepdim) {
      size[rank++] = 1;
    }
  }
  return rank;
}

void THShape_slices(THSlices* self, const THShape* src, int dimension) {
  const int isScalar = src->nDimension == 0;
  self->length = isScalar ? 1 : src->size[dimension];
  self->stride = isScalar ? 1 : src->stride[dimension];
  THShape_copy(&self->starts, src);
  self->starts.size[dimension] = 1;
}

void THShape_spread(THShape* self, const THShape* index, const THShape* model, int dimension) {
  THArgCheck(index->nDimension <= 1, 3, "Index is supposed to be a vector");
  THShape_checkAxis(model, dimension, 4);
  *self = (THShape){model->nDimension > 0 ? model->nDimension : 1, index->storageOffset, {0}, {0}};
  for (int d = 0; d < model->nDimension; ++d) self->size[d] = model->size[d];
  self->size[dimension] = THShape_nElement(index);
  self->stride[dimension] = index->nDimension > 0 ? index->stride[0] : 1;
}

void THShape_join(THShape* self, const THShape* part, int dimension) {
  if (part->nDimension == 1 && part->size[0] == 0) return;
  THShape_checkDimension(part, dimension, 4);
  if (self->nDimension == 1 && self->size[0] == 0) {
    THShape_copy(self, part);
    return;
  }
  THShape_checkSlicesAgree(self, part, dimension);
  self->size[dimension] = multiplyAdd(self->size[dimension], 1, part->size[dimension]);
}

void THShape_asBatch(THShape* self, const THShape* src) {
  THShape_copy(self, src);
  if (self->nDimension == 1) THShape_unsqueeze1d(self, self, 1);
  if (self->nDimension == 2) THShape_unsqueeze1d(self, self, 0);
}

void THShape_checkProduct(const THShape* t, const THShape* a, const THShape* b, int rank) {
  THShape batch[3];
  THShape_asBatch(&batch[0], t);
  THShape_asBatch(&batch[1], a);
  THShape_asBatch(&batch[2], b);
  if (t->nDimension == rank && a->nDimension == (rank > 2 ? rank : 2) && b->nDimension == rank &&
      batch[1].size[0] == batch[2].size[0] && batch[1].size[2] == batch[2].size[1] &&
      THShape_matches(&batch[0], 3,
                      (int64_t[]){batch[1].size[0], batch[1].size[1], batch[2].size[2]}, NULL)) {
    return;
  }
  THError("size mismatch, t: %s, m1: %s, m2: %s", THShape_describe(t).str, THShape_describe(a).str,
          THShape_describe(b).str);
}

static void eraseDimension(THShape* self, int dimension) {
  --self->nDimension;
  for (int d = dimension; d < self->nDimension; ++d) {
    self->size[d] = self->size[d + 1];
    self->stride[d] = self->stride[d + 1];
  }
}

static void insertDimension(THShape* self, int dimension, int64_t size, int64_t stride) {
  for (int d = self->nDimension++; d > dimension; --d) {
    self->size[d] = self->size[d - 1];
    self->stride[d] = self->stride[d - 1];
  }
  self->size[dimension] = size;
  self->stride[dimension] = stride;
}

void THShape_narrow(THShape* self, const THShape* src, int dimension, int64_t firstIndex,
                    int64_t size) {
  THShape_checkDimension(src, dimension, 2);
  THArgCheck(firstIndex >= 0, 3, "negative first index %" PRId64, firstIndex);
  THArgCheck(size >= 0 && firstIndex <= src->size[dimension] - size, 4,
             "%" PRId64 " elements from index %" PRId64 " out of range for size %" PRId64, size,
             firstIndex, src->size[dimension]);
  THShape_copy(self, src);
  self->storageOffset += firstIndex * self->stride[dimension];
  self->size[dimension] = size;
}

void THShape_select(THShape* self, const THShape* src, int dimension, int64_t index) {
  THShape_checkDimension(src, dimension, 2);
  checkIndex(src, dimension, index, 3);
  THShape_narrow(self, src, dimension, index, 1);
  eraseDimension(self, dimension);
}

void THShape_transpose(THShape* self, const THShape* src, int dimension1, int dimension2) {
  THShape_checkDimension(src, dimension1, 1);
  THShape_checkDimension(src, dimension2, 2);
  const int64_t size = src->size[dimension1];
  const int64_t stride = src->stride[dimension1];
  THShape_copy(self, src);
  self->size[dimension1] = self->size[dimension2];
  self->stride[dimension1] = self->stride[dimension2];
  self->size[dimension2] = size;
  self->stride[dimension2] = stride;
}

void THShape_unfold(THShape* self, const THShape* src, int dimension, int64_t size, int64_t step) {
  THShape_checkDimension(src, dimension, 2);
  checkRank(src->nDimension + 1);
  THArgCheck(size >= 0 && size <= src->size[dimension], 3,
             "window of %" PRId64 " out of range for size %" PRId64, size, src->size[dimension]);
  THArgCheck(step > 0, 4, "step %" PRId64 " is not positive", step);
  const int64_t windowStride = multiplyAdd(src->stride[dimension], step, 0);
  THShape_copy(self, src);
  insertDimension(self, self->nDimension, size, self->stride[dimension]);
  self->size[dimension] = (self->size[dimension] - size) / step + 1;
  self->stride[dimension] = windowStride;
}

void THShape_squeeze1d(THShape* self, const THShape* src, int dimension) {
  THShape_checkDimension(src, dimension, 2);
  THShape_copy(self, src);
  if (self->size[dimension] == 1) eraseDimension(self, dimension);
}

void THShape_unsqueeze1d(THShape* self, const THShape* src, int dimension) {
  if (dimension != src->nDimension) THShape_checkDimension(src, dimension, 2);
  checkRank(src->nDimension + 1);
  const int64_t stride =
      dimension < src->nDimension ? src->size[dimension] * src->stride[dimension] : 1;
  THShape_copy(self, src);
  insertDimension(self, dimension, 1, stride);
}
