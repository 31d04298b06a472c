void THCTensorOp_(indexSelect)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                               THCudaLongTensor* index) {
  THShape shape;
  THShape_spread(&shape, &index->shape, &t->shape, dimension);
  THCTensor_(resizeNd)(state, r, shape.nDimension, shape.size, nullptr);
  legacy_thc::transfer(state, legacy_thc::Transfer::kGather, t, dimension, index, shape, r,
                       scalar_t());
}

void THCTensorOp_(gather)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                          THCudaLongTensor* index) {
  THCTensor_(resizeNd)(state, r, index->shape.nDimension, index->shape.size, nullptr);
  legacy_thc::transfer(state, legacy_thc::Transfer::kGather, t, dimension, index, index->shape, r,
                       scalar_t());
}

void THCTensorOp_(indexAdd)(THCState* state, THCTensor* self, int dimension,
                            THCudaLongTensor* index, THCTensor* src) {
  THShape shape;
  THShape_spread(&shape, &index->shape, &self->shape, dimension);
  legacy_thc::transfer(state, legacy_thc::Transfer::kAdd, self, dimension, index, shape, src,
                       scalar_t());
}

void THCTensorOp_(scatter)(THCState* state, THCTensor* self, int dimension, THCudaLongTensor* index,
                           THCTensor* src) {
  legacy_thc::transfer(state, legacy_thc::Transfer::kScatter, self, dimension, index, index->shape,
                       src, scalar_t());
}

void THCTensorOp_(scatterAdd)(THCState* state, THCTensor* self, int dimension,
                              THCudaLongTensor* index, THCTensor* src) {
  legacy_thc::transfer(state, legacy_thc::Transfer::kAdd, self, dimension, index, index->shape, src,
                       scalar_t());
}

void THCTensorOp_(scatterFill)(THCState* state, THCTensor* self, int dimension,
                               THCudaLongTensor* index, scalar_t value) {
  legacy_thc::transfer<THCTensor>(state, legacy_thc::Transfer::kFill, self, dimension, index,
                                  index->shape, nullptr, value);
}

void THCTensorOp_(catArray)(THCState* state, THCTensor* r, THCTensor** inputs, int count,
                            int dimension) {
  THArgCheck(count > 0, 4, "invalid number of inputs %d", count);
  THShape shape = {.nDimension = 1};
  for (int i = 0; i < count; ++i) THShape_join(&shape, &inputs[i]->shape, dimension);
  THCTensor_(resizeNd)(state, r, shape.nDimension, shape.size, nullptr);
  int64_t start = 0;
  for (int i = 0; i < count; ++i) {
    if (THShape_nElement(&inputs[i]->shape) == 0) continue;
    THCTensor part = *r;
    THShape_narrow(&part.shape, &r->shape, dimension, start, inputs[i]->shape.size[dimension]);
    THCTensor_(copy)(state, &part, inputs[i]);
    start += part.shape.size[dimension];
  }
}
