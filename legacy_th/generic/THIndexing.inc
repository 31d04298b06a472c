#ifndef TH_REAL_IS_HALF

// Makes `slice` a view, with no reference, of one slice of t, which keeps the dimension.
static void THTensor_(slice)(THTensor* slice, const THTensor* t, int dimension, int64_t first,
                             int64_t count) {
  slice->storage = t->storage;
  THShape_copy(&slice->shape, &t->shape);
  if (t->shape.nDimension > 0) THShape_narrow(&slice->shape, &t->shape, dimension, first, count);
}

void THTensorOp_(indexSelect)(THTensor* r, THTensor* t, int dimension, THLongTensor* index) {
  THShape shape;
  THShape_spread(&shape, &index->shape, &t->shape, dimension);
  checkIndices(index, &t->shape, dimension);
  THTensor_(resizeNd)(r, shape.nDimension, shape.size, NULL);
  THTensor to;
  THTensor from;
  int64_t next = 0;
  TH_TENSOR_APPLY(int64_t, index, {
    THTensor_(slice)(&to, r, dimension, next++, 1);
    THTensor_(slice)(&from, t, dimension, *index_data, 1);
    THTensor_(copy)(&to, &from);
  });
}

static void THTensor_(addTo)(THTensor* self, THTensor* src) {
  TH_TENSOR_APPLY2(scalar_t, self, scalar_t, src,
                   *self_data = (scalar_t)(TH_WRAPPING(*self_data) + *src_data));
}

void THTensorOp_(indexAdd)(THTensor* self, int dimension, THLongTensor* index, THTensor* src) {
  THShape shape;
  THShape_spread(&shape, &index->shape, &self->shape, dimension);
  THShape_checkSlicesAgree(&self->shape, &src->shape, dimension);
  THArgCheck(shape.size[dimension] == (src->shape.nDimension > 0 ? src->shape.size[dimension] : 1),
             4, "Number of indices should be equal to source:size(dim)");
  checkIndices(index, &self->shape, dimension);
  THTensor to;
  THTensor from;
  int64_t next = 0;
  TH_TENSOR_APPLY(int64_t, index, {
    THTensor_(slice)(&to, self, dimension, *index_data, 1);
    THTensor_(slice)(&from, src, dimension, next++, 1);
    THTensor_(addTo)(&to, &from);
  });
}

void THTensorOp_(gather)(THTensor* r, THTensor* t, int dimension, THLongTensor* index) {
  checkIndices(index, &t->shape, dimension);
  THShape_checkSlicesAgree(&t->shape, &index->shape, dimension);
  THTensor_(resizeNd)(r, index->shape.nDimension, index->shape.size, NULL);
  TH_TENSOR_DIM_APPLY3(scalar_t, r, scalar_t, t, int64_t, index, dimension, {
    for (int64_t i = 0; i < index_size; ++i)
      r_data[i * r_stride] = t_data[index_data[i * index_stride] * t_stride];
  });
}

static void THTensor_(scatterOrAdd)(THTensor* self, int dimension, THLongTensor* index,
                                    THTensor* src, int adds) {
  checkIndices(index, &self->shape, dimension);
  TH_TENSOR_DIM_APPLY3(scalar_t, self, scalar_t, src, int64_t, index, dimension, {
    THArgCheck(index_size <= src_size, 4, "Expected index to be no larger than src");
    for (int64_t i = 0; i < index_size; ++i) {
      scalar_t* const to = self_data + index_data[i * index_stride] * self_stride;
      *to =
          adds ? (scalar_t)(TH_WRAPPING(*to) + src_data[i * src_stride]) : src_data[i * src_stride];
    }
  });
}

void THTensorOp_(scatter)(THTensor* self, int dimension, THLongTensor* index, THTensor* src) {
  THTensor_(scatterOrAdd)(self, dimension, index, src, /*adds=*/0);
}

void THTensorOp_(scatterAdd)(THTensor* self, int dimension, THLongTensor* index, THTensor* src) {
  THTensor_(scatterOrAdd)(self, dimension, index, src, /*adds=*/1);
}

void THTensorOp_(scatterFill)(THTensor* self, int dimension, THLongTensor* index, scalar_t value) {
  checkIndices(index, &self->shape, dimension);
  TH_TENSOR_DIM_APPLY2(scalar_t, self, int64_t, index, dimension, {
    for (int64_t i = 0; i < index_size; ++i)
      self_data[index_data[i * index_stride] * self_stride] = value;
  });
}

void THTensorOp_(catArray)(THTensor* r, THTensor** inputs, int count, int dimension) {
  THArgCheck(count > 0, 3, "invalid number of inputs %d", count);
  THShape shape = {.nDimension = 1};
  for (int i = 0; i < count; ++i) THShape_join(&shape, &inputs[i]->shape, dimension);
  THTensor_(resizeNd)(r, shape.nDimension, shape.size, NULL);
  int64_t start = 0;
  for (int i = 0; i < count; ++i) {
    if (THShape_nElement(&inputs[i]->shape) == 0) continue;
    THTensor part;
    THTensor_(slice)(&part, r, dimension, start, inputs[i]->shape.size[dimension]);
    THTensor_(copy)(&part, inputs[i]);
    start += part.shape.size[dimension];
  }
}

#endif
