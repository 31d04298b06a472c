// Lifetime, resizing and views. Each function works out and checks the shape
// before it takes a resource, so an error leaves nothing behind.

// Takes over the caller's reference to `storage`.
static THTensor* THTensor_(newOwning)(THStorage* storage, const THShape* shape) {
  THTensor* self = malloc(sizeof *self);
  if (!self) {
    THStorage_(free)(storage);
    THError("not enough memory for a tensor");
  }
  self->storage = storage;
  self->refcount = 1;
  THShape_copy(&self->shape, shape);
  return self;
}

static THTensor* THTensor_(newSharing)(THStorage* storage, const THShape* shape) {
  THStorage_(retain)(storage);
  return THTensor_(newOwning)(storage, shape);
}

static void THTensor_(reserve)(THStorage* storage, const THShape* shape) {
  const ptrdiff_t needed = THShape_storageSize(shape);
  if (needed > storage->size) THStorage_(resize)(storage, needed);
}

static THTensor* THTensor_(newWithStorageNd)(THStorage* storage, ptrdiff_t storageOffset,
                                             int nDimension, const int64_t* size,
                                             const int64_t* stride) {
  THShape shape;
  THShape_init(&shape, storageOffset, nDimension, size, stride);
  if (!storage) {
    storage = THStorage_(newWithSize)(THShape_storageSize(&shape));
    return THTensor_(newOwning)(storage, &shape);
  }
  THTensor_(reserve)(storage, &shape);
  return THTensor_(newSharing)(storage, &shape);
}

THTensor* THTensor_(new)(void) { return THTensor_(newWithSize1d)(0); }

THTensor* THTensor_(newWithSize1d)(int64_t size0) {
  const int64_t size[] = {size0};
  return THTensor_(newWithStorageNd)(NULL, 0, 1, size, NULL);
}

THTensor* THTensor_(newWithSize2d)(int64_t size0, int64_t size1) {
  const int64_t size[] = {size0, size1};
  return THTensor_(newWithStorageNd)(NULL, 0, 2, size, NULL);
}

THTensor* THTensor_(newWithSize3d)(int64_t size0, int64_t size1, int64_t size2) {
  const int64_t size[] = {size0, size1, size2};
  return THTensor_(newWithStorageNd)(NULL, 0, 3, size, NULL);
}

THTensor* THTensor_(newWithSize4d)(int64_t size0, int64_t size1, int64_t size2, int64_t size3) {
  const int64_t size[] = {size0, size1, size2, size3};
  return THTensor_(newWithStorageNd)(NULL, 0, 4, size, NULL);
}

THTensor* THTensor_(newWithStorage1d)(THStorage* storage, ptrdiff_t storageOffset, int64_t size0,
                                      int64_t stride0) {
  const int64_t size[] = {size0};
  const int64_t stride[] = {stride0};
  return THTensor_(newWithStorageNd)(storage, storageOffset, 1, size, stride);
}

THTensor* THTensor_(newWithStorage2d)(THStorage* storage, ptrdiff_t storageOffset, int64_t size0,
                                      int64_t stride0, int64_t size1, int64_t stride1) {
  const int64_t size[] = {size0, size1};
  const int64_t stride[] = {stride0, stride1};
  return THTensor_(newWithStorageNd)(storage, storageOffset, 2, size, stride);
}

THTensor* THTensor_(newWithStorage3d)(THStorage* storage, ptrdiff_t storageOffset, int64_t size0,
                                      int64_t stride0, int64_t size1, int64_t stride1,
                                      int64_t size2, int64_t stride2) {
  const int64_t size[] = {size0, size1, size2};
  const int64_t stride[] = {stride0, stride1, stride2};
  return THTensor_(newWithStorageNd)(storage, storageOffset, 3, size, stride);
}

THTensor* THTensor_(newWithStorage4d)(THStorage* storage, ptrdiff_t storageOffset, int64_t size0,
                                      int64_t stride0, int64_t size1, int64_t stride1,
                                      int64_t size2, int64_t stride2, int64_t size3,
                                      int64_t stride3) {
  const int64_t size[] = {size0, size1, size2, size3};
  const int64_t stride[] = {stride0, stride1, stride2, stride3};
  return THTensor_(newWithStorageNd)(storage, storageOffset, 4, size, stride);
}

THTensor* THTensor_(newWithTensor)(THTensor* src) {
  return THTensor_(newSharing)(src->storage, &src->shape);
}

THTensor* THTensor_(newClone)(THTensor* src) {
  THTensor* self =
      THTensor_(newWithStorageNd)(NULL, 0, src->shape.nDimension, src->shape.size, NULL);
  THTensor_(copy)(self, src);
  return self;
}

THTensor* THTensor_(newContiguous)(THTensor* src) {
  if (!THShape_isContiguous(&src->shape)) return THTensor_(newClone)(src);
  THTensor_(retain)(src);
  return src;
}

void THTensor_(retain)(THTensor* self) { THRefcount_retain(&self->refcount); }

void THTensor_(free)(THTensor* self) {
  if (!self || !THRefcount_release(&self->refcount)) return;
  THStorage_(free)(self->storage);
  free(self);
}

void THTensor_(freeCopyTo)(THTensor* self, THTensor* dst) {
  if (self != dst) THTensor_(copy)(dst, self);
  THTensor_(free)(self);
}

void THTensor_(resizeNd)(THTensor* self, int nDimension, const int64_t* size,
                         const int64_t* stride) {
  if (THShape_matches(&self->shape, nDimension, size, stride)) return;
  THShape shape;
  THShape_init(&shape, self->shape.storageOffset, nDimension, size, stride);
  THTensor_(reserve)(self->storage, &shape);
  THShape_copy(&self->shape, &shape);
}

void THTensor_(resizeAs)(THTensor* self, THTensor* src) {
  THTensor_(resizeNd)(self, src->shape.nDimension, src->shape.size, NULL);
}

void THTensor_(resize0d)(THTensor* self) { THTensor_(resizeNd)(self, 0, NULL, NULL); }

void THTensor_(resize1d)(THTensor* self, int64_t size0) {
  const int64_t size[] = {size0};
  THTensor_(resizeNd)(self, 1, size, NULL);
}

void THTensor_(resize2d)(THTensor* self, int64_t size0, int64_t size1) {
  const int64_t size[] = {size0, size1};
  THTensor_(resizeNd)(self, 2, size, NULL);
}

void THTensor_(resize3d)(THTensor* self, int64_t size0, int64_t size1, int64_t size2) {
  const int64_t size[] = {size0, size1, size2};
  THTensor_(resizeNd)(self, 3, size, NULL);
}

void THTensor_(resize4d)(THTensor* self, int64_t size0, int64_t size1, int64_t size2,
                         int64_t size3) {
  const int64_t size[] = {size0, size1, size2, size3};
  THTensor_(resizeNd)(self, 4, size, NULL);
}

void THTensor_(resize5d)(THTensor* self, int64_t size0, int64_t size1, int64_t size2, int64_t size3,
                         int64_t size4) {
  const int64_t size[] = {size0, size1, size2, size3, size4};
  THTensor_(resizeNd)(self, 5, size, NULL);
}

static void THTensor_(shareStorage)(THTensor* self, THStorage* storage) {
  if (self->storage == storage) return;
  THStorage_(retain)(storage);
  THStorage_(free)(self->storage);
  self->storage = storage;
}

void THTensor_(set)(THTensor* self, THTensor* src) {
  if (!src) src = self;
  THShape_copy(&self->shape, &src->shape);
  THTensor_(shareStorage)(self, src->storage);
}

void THTensor_(narrow)(THTensor* self, THTensor* src, int dimension, int64_t firstIndex,
                       int64_t size) {
  if (!src) src = self;
  THShape_narrow(&self->shape, &src->shape, dimension, firstIndex, size);
  THTensor_(shareStorage)(self, src->storage);
}

void THTensor_(select)(THTensor* self, THTensor* src, int dimension, int64_t index) {
  if (!src) src = self;
  THShape_select(&self->shape, &src->shape, dimension, index);
  THTensor_(shareStorage)(self, src->storage);
}

void THTensor_(transpose)(THTensor* self, THTensor* src, int dimension1, int dimension2) {
  if (!src) src = self;
  THShape_transpose(&self->shape, &src->shape, dimension1, dimension2);
  THTensor_(shareStorage)(self, src->storage);
}

void THTensor_(unfold)(THTensor* self, THTensor* src, int dimension, int64_t size, int64_t step) {
  if (!src) src = self;
  THShape_unfold(&self->shape, &src->shape, dimension, size, step);
  THTensor_(shareStorage)(self, src->storage);
}

void THTensor_(squeeze1d)(THTensor* self, THTensor* src, int dimension) {
  if (!src) src = self;
  THShape_squeeze1d(&self->shape, &src->shape, dimension);
  THTensor_(shareStorage)(self, src->storage);
}

void THTensor_(unsqueeze1d)(THTensor* self, THTensor* src, int dimension) {
  if (!src) src = self;
  THShape_unsqueeze1d(&self->shape, &src->shape, dimension);
  THTensor_(shareStorage)(self, src->storage);
}

THTensor* THTensor_(newNarrow)(THTensor* src, int dimension, int64_t firstIndex, int64_t size) {
  THShape shape;
  THShape_narrow(&shape, &src->shape, dimension, firstIndex, size);
  return THTensor_(newSharing)(src->storage, &shape);
}

THTensor* THTensor_(newSelect)(THTensor* src, int dimension, int64_t index) {
  THShape shape;
  THShape_select(&shape, &src->shape, dimension, index);
  return THTensor_(newSharing)(src->storage, &shape);
}

THTensor* THTensor_(newTranspose)(THTensor* src, int dimension1, int dimension2) {
  THShape shape;
  THShape_transpose(&shape, &src->shape, dimension1, dimension2);
  return THTensor_(newSharing)(src->storage, &shape);
}
