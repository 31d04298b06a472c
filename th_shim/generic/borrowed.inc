typedef struct THBorrowed {
  THStorage storage;
  THTensor tensor;
} THBorrowed;

static inline THTensor* THBorrowed_(vector)(THBorrowed* self, const scalar_t* data, int64_t size,
                                            int64_t stride) {
  self->storage.data = (scalar_t*)data;
  self->storage.size = 0;
  self->storage.refcount = 1;
  self->storage.borrowed = 1;
  self->tensor.storage = &self->storage;
  self->tensor.refcount = 1;
  self->tensor.nDimension = 1;
  self->tensor.storageOffset = 0;
  self->tensor.size[0] = size;
  self->tensor.stride[0] = stride;
  return &self->tensor;
}

static inline THTensor* THBorrowed_(matrix)(THBorrowed* self, const scalar_t* data, int64_t rows,
                                            int64_t rowStride, int64_t columns,
                                            int64_t columnStride) {
  THTensor* const tensor = THBorrowed_(vector)(self, data, rows, rowStride);
  tensor->nDimension = 2;
  tensor->size[1] = columns;
  tensor->stride[1] = columnStride;
  return tensor;
}
