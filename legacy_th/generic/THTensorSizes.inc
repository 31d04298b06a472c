// Sizes as storages, and views of a storage. It comes after THTensor.inc.

int THTensor_(isSameSizeAs)(const THTensor* self, const THTensor* src) {
  return THShape_matches(&self->shape, src->shape.nDimension, src->shape.size, NULL);
}

int THTensor_(isSize)(const THTensor* self, const THLongStorage* size) {
  return size->size == self->shape.nDimension &&
         THShape_matches(&self->shape, (int)size->size, size->data, NULL);
}

int THTensor_(isSetTo)(const THTensor* self, const THTensor* src) {
  return self->storage == src->storage && self->shape.storageOffset == src->shape.storageOffset &&
         THShape_matches(&self->shape, src->shape.nDimension, src->shape.size, src->shape.stride);
}

THDescBuff THTensor_(sizeDesc)(const THTensor* self) { return THShape_describe(&self->shape); }

static THLongStorage* THTensor_(newList)(const int64_t* numbers, int count) {
  THLongStorage* list = THLongStorage_newWithSize(count);
  for (int d = 0; d < count; ++d) list->data[d] = numbers[d];
  return list;
}

THLongStorage* THTensor_(newSizeOf)(THTensor* self) {
  return THTensor_(newList)(self->shape.size, self->shape.nDimension);
}

THLongStorage* THTensor_(newStrideOf)(THTensor* self) {
  return THTensor_(newList)(self->shape.stride, self->shape.nDimension);
}

static int THTensor_(rankOf)(const THLongStorage* size, const THLongStorage* stride) {
  THArgCheck(size != NULL, 2, "invalid size");
  THArgCheck(size->size <= TH_MAX_DIMS, 2, "a tensor has at most %d dimensions", TH_MAX_DIMS);
  THArgCheck(!stride || stride->size == size->size, 3, "inconsistent size/stride sizes");
  return (int)size->size;
}

THTensor* THTensor_(newWithSize)(THLongStorage* size, THLongStorage* stride) {
  return THTensor_(newWithStorage)(NULL, 0, size, stride);
}

THTensor* THTensor_(newWithStorage)(THStorage* storage, ptrdiff_t storageOffset,
                                    THLongStorage* size, THLongStorage* stride) {
  const int rank = THTensor_(rankOf)(size, stride);
  return THTensor_(newWithStorageNd)(storage, storageOffset, rank, size->data,
                                     stride ? stride->data : NULL);
}

THTensor* THTensor_(newView)(THTensor* src, THLongStorage* size) {
  THArgCheck(THShape_isContiguous(&src->shape), 1, "input is not contiguous");
  const int rank = THTensor_(rankOf)(size, NULL);
  const ptrdiff_t count = THShape_nElement(&src->shape);
  int64_t sizes[TH_MAX_DIMS];
  int unknown = -1;
  for (int d = 0; d < rank; ++d) {
    if (size->data[d] == -1 && unknown < 0) unknown = d;
    sizes[d] = d == unknown ? 1 : size->data[d];
  }
  THShape shape;
  THShape_init(&shape, src->shape.storageOffset, rank, sizes, NULL);
  if (unknown >= 0 && THShape_nElement(&shape) > 0) {
    sizes[unknown] = count / THShape_nElement(&shape);
    THShape_init(&shape, src->shape.storageOffset, rank, sizes, NULL);
  }
  THArgCheck(THShape_nElement(&shape) == count, 2, "size is invalid for input with %td elements",
             count);
  return THTensor_(newSharing)(src->storage, &shape);
}

THTensor* THTensor_(newUnfold)(THTensor* src, int dimension, int64_t size, int64_t step) {
  THShape shape;
  THShape_unfold(&shape, &src->shape, dimension, size, step);
  return THTensor_(newSharing)(src->storage, &shape);
}

void THTensor_(resize)(THTensor* self, THLongStorage* size, THLongStorage* stride) {
  const int rank = THTensor_(rankOf)(size, stride);
  THTensor_(resizeNd)(self, rank, size->data, stride ? stride->data : NULL);
}

void THTensor_(squeeze)(THTensor* self, THTensor* src) {
  THTensor_(set)(self, src);
  for (int d = self->shape.nDimension - 1; d >= 0; --d)
    THShape_squeeze1d(&self->shape, &self->shape, d);
}

void THTensor_(setStorageNd)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                             int nDimension, const int64_t* size, const int64_t* stride) {
  THTensor* view = THTensor_(newWithStorageNd)(storage, storageOffset, nDimension, size, stride);
  THTensor_(set)(self, view);
  THTensor_(free)(view);
}

void THTensor_(setStorage)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                           THLongStorage* size, THLongStorage* stride) {
  const int rank = THTensor_(rankOf)(size, stride);
  THTensor_(setStorageNd)(self, storage, storageOffset, rank, size->data,
                          stride ? stride->data : NULL);
}

void THTensor_(setStorage1d)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                             int64_t size0, int64_t stride0) {
  const int64_t size[] = {size0};
  const int64_t stride[] = {stride0};
  THTensor_(setStorageNd)(self, storage, storageOffset, 1, size, stride);
}

void THTensor_(setStorage2d)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                             int64_t size0, int64_t stride0, int64_t size1, int64_t stride1) {
  const int64_t size[] = {size0, size1};
  const int64_t stride[] = {stride0, stride1};
  THTensor_(setStorageNd)(self, storage, storageOffset, 2, size, stride);
}

void THTensor_(setStorage3d)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                             int64_t size0, int64_t stride0, int64_t size1, int64_t stride1,
                             int64_t size2, int64_t stride2) {
  const int64_t size[] = {size0, size1, size2};
  const int64_t stride[] = {stride0, stride1, stride2};
  THTensor_(setStorageNd)(self, storage, storageOffset, 3, size, stride);
}

void THTensor_(setStorage4d)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                             int64_t size0, int64_t stride0, int64_t size1, int64_t stride1,
                             int64_t size2, int64_t stride2, int64_t size3, int64_t stride3) {
  const int64_t size[] = {size0, size1, size2, size3};
  const int64_t stride[] = {stride0, stride1, stride2, stride3};
  THTensor_(setStorageNd)(self, storage, storageOffset, 4, size, stride);
}
