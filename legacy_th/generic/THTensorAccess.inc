int THTensor_(nDimension)(const THTensor* self) { return self->shape.nDimension; }

int64_t THTensor_(size)(const THTensor* self, int dimension) {
  THShape_checkDimension(&self->shape, dimension, 2);
  return self->shape.size[dimension];
}

int64_t THTensor_(stride)(const THTensor* self, int dimension) {
  THShape_checkDimension(&self->shape, dimension, 2);
  return self->shape.stride[dimension];
}

ptrdiff_t THTensor_(nElement)(const THTensor* self) { return THShape_nElement(&self->shape); }

scalar_t* THTensor_(data)(const THTensor* self) {
  scalar_t* const data = self->storage->data;
  return data ? data + self->shape.storageOffset : NULL;
}

THStorage* THTensor_(storage)(const THTensor* self) { return self->storage; }

ptrdiff_t THTensor_(storageOffset)(const THTensor* self) { return self->shape.storageOffset; }

int THTensor_(isContiguous)(const THTensor* self) { return THShape_isContiguous(&self->shape); }

static scalar_t THTensor_(getNd)(const THTensor* self, int nIndex, const int64_t* index) {
  const ptrdiff_t position = THShape_locate(&self->shape, nIndex, index);
  return THStorage_(get)(self->storage, position);
}

static void THTensor_(setNd)(THTensor* self, int nIndex, const int64_t* index, scalar_t value) {
  const ptrdiff_t position = THShape_locate(&self->shape, nIndex, index);
  THStorage_(set)(self->storage, position, value);
}

scalar_t THTensor_(get0d)(const THTensor* self) { return THTensor_(getNd)(self, 0, NULL); }

scalar_t THTensor_(get1d)(const THTensor* self, int64_t x0) {
  return THTensor_(getNd)(self, 1, (int64_t[]){x0});
}

scalar_t THTensor_(get2d)(const THTensor* self, int64_t x0, int64_t x1) {
  return THTensor_(getNd)(self, 2, (int64_t[]){x0, x1});
}

scalar_t THTensor_(get3d)(const THTensor* self, int64_t x0, int64_t x1, int64_t x2) {
  return THTensor_(getNd)(self, 3, (int64_t[]){x0, x1, x2});
}

scalar_t THTensor_(get4d)(const THTensor* self, int64_t x0, int64_t x1, int64_t x2, int64_t x3) {
  return THTensor_(getNd)(self, 4, (int64_t[]){x0, x1, x2, x3});
}

void THTensor_(set0d)(THTensor* self, scalar_t value) { THTensor_(setNd)(self, 0, NULL, value); }

void THTensor_(set1d)(THTensor* self, int64_t x0, scalar_t value) {
  THTensor_(setNd)(self, 1, (int64_t[]){x0}, value);
}

void THTensor_(set2d)(THTensor* self, int64_t x0, int64_t x1, scalar_t value) {
  THTensor_(setNd)(self, 2, (int64_t[]){x0, x1}, value);
}

void THTensor_(set3d)(THTensor* self, int64_t x0, int64_t x1, int64_t x2, scalar_t value) {
  THTensor_(setNd)(self, 3, (int64_t[]){x0, x1, x2}, value);
}

void THTensor_(set4d)(THTensor* self, int64_t x0, int64_t x1, int64_t x2, int64_t x3,
                      scalar_t value) {
  THTensor_(setNd)(self, 4, (int64_t[]){x0, x1, x2, x3}, value);
}
