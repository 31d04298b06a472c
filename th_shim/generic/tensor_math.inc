#ifndef TH_REAL_IS_HALF

#define TH_CONVERTING_COPY(NAME, TYPE)                                               \
  void THTensor_(copy##NAME)(THTensor * self, TH##NAME##Tensor * src) {              \
    TH_TENSOR_APPLY2(scalar_t, self, TYPE, src, *self_data = (scalar_t) * src_data); \
  }
TH_CONVERTING_COPY(Byte, uint8_t)
TH_CONVERTING_COPY(Char, int8_t)
TH_CONVERTING_COPY(Short, int16_t)
TH_CONVERTING_COPY(Int, int32_t)
TH_CONVERTING_COPY(Long, int64_t)
TH_CONVERTING_COPY(Float, float)
TH_CONVERTING_COPY(Double, double)
#undef TH_CONVERTING_COPY

// The elements of `source`, where a write to r cannot reach them.
static THTensor* THTensor_(newApart)(THTensor* source, THTensor* r) {
  return source->storage == r->storage ? THTensor_(newClone)(source)
                                       : THTensor_(newWithTensor)(source);
}

// Gives r the sizes of t. Returns a copy of that, to be changed and then moved to r, which may
// overlap any operand.
static THTensor* THTensor_(newSum)(THTensor* r, THTensor* t, THTensor* a, THTensor* b) {
  THShape_commonCount(&t->shape, &a->shape);
  THShape_commonCount(&t->shape, &b->shape);
  THTensor_(resizeAs)(r, t);
  return THTensor_(newClone)(t);
}

void THTensor_(addcmul)(THTensor* r, THTensor* t, scalar_t value, THTensor* a, THTensor* b) {
  THTensor* const sum = THTensor_(newSum)(r, t, a, b);
  TH_TENSOR_APPLY3(scalar_t, sum, scalar_t, a, scalar_t, b,
                   *sum_data = (scalar_t)(*sum_data + value * *a_data * *b_data));
  THTensor_(freeCopyTo)(sum, r);
}

void THTensor_(addr)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                     THTensor* b) {
  if (a->nDimension != 1 || b->nDimension != 1) {
    THError("vector and vector expected, got %dD, %dD tensors", a->nDimension, b->nDimension);
  }
  THBorrowed column;
  THBorrowed row;
  THTensor_(addmm)(r, beta, t, alpha,
                   THBorrowed_(matrix)(&column, THTensor_(data)(a), a->size[0], a->stride[0], 1, 1),
                   THBorrowed_(matrix)(&row, THTensor_(data)(b), 1, 1, b->size[0], b->stride[0]));
}

static THTensor* THBorrowed_(member)(THBorrowed* self, THTensor* batch, int64_t index) {
  const scalar_t* const data =
      THTensor_(nElement)(batch) == 0 ? NULL : THTensor_(data)(batch) + index * batch->stride[0];
  return THBorrowed_(matrix)(self, data, batch->size[1], batch->stride[1], batch->size[2],
                             batch->stride[2]);
}

void THTensor_(baddbmm)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                        THTensor* b) {
  THShape_checkProduct(&t->shape, &a->shape, &b->shape, 3);
  a = THTensor_(newApart)(a, r);
  b = THTensor_(newApart)(b, r);
  if (r != t) {
    THTensor_(resizeAs)(r, t);
    THTensor_(copy)(r, t);
  }
  for (int64_t i = 0; i < r->size[0]; ++i) {
    THBorrowed memory[3];
    THTensor* const result = THBorrowed_(member)(&memory[0], r, i);
    THTensor_(addmm)(result, beta, result, alpha, THBorrowed_(member)(&memory[1], a, i),
                     THBorrowed_(member)(&memory[2], b, i));
  }
  THTensor_(free)(b);
  THTensor_(free)(a);
}

void THTensor_(cat)(THTensor* r, THTensor* a, THTensor* b, int dimension) {
  THTensor* inputs[] = {a, b};
  THTensor_(catArray)(r, inputs, 2, dimension);
}

#endif

#ifdef TH_REAL_IS_FLOATING

void THTensor_(addcdiv)(THTensor* r, THTensor* t, scalar_t value, THTensor* a, THTensor* b) {
  THTensor* const sum = THTensor_(newSum)(r, t, a, b);
  TH_TENSOR_APPLY3(scalar_t, sum, scalar_t, a, scalar_t, b, *sum_data += value * *a_data / *b_data);
  THTensor_(freeCopyTo)(sum, r);
}

#endif
