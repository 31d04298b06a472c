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

// A tensor with the elements of t, to be changed and then given to `finish`. It is r if that is t,
// and otherwise a new one, since r may be another operand.
static THTensor* THTensor_(start)(THTensor* r, THTensor* t, THTensor* a, THTensor* b) {
  THShape_commonCount(&t->shape, &a->shape);
  THShape_commonCount(&t->shape, &b->shape);
  THTensor_(resizeAs)(r, t);
  return r == t ? THTensor_(newWithTensor)(r) : THTensor_(newClone)(t);
}

static void THTensor_(finish)(THTensor* r, THTensor* sum) {
  if (sum->storage != r->storage) THTensor_(copy)(r, sum);
  THTensor_(free)(sum);
}

void THTensor_(addcmul)(THTensor* r, THTensor* t, scalar_t value, THTensor* a, THTensor* b) {
  THTensor* const sum = THTensor_(start)(r, t, a, b);
  TH_TENSOR_APPLY3(scalar_t, sum, scalar_t, a, scalar_t, b,
                   *sum_data = (scalar_t)(*sum_data + value * *a_data * *b_data));
  THTensor_(finish)(r, sum);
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
  if (r != t) {
    THArgCheck(r != a && r != b, 1, "the result must not be one of the batches");
    THTensor_(resizeAs)(r, t);
    THTensor_(copy)(r, t);
  }
  for (int64_t i = 0; i < r->size[0]; ++i) {
    THBorrowed memory[3];
    THTensor* const result = THBorrowed_(member)(&memory[0], r, i);
    THTensor_(addmm)(result, beta, result, alpha, THBorrowed_(member)(&memory[1], a, i),
                     THBorrowed_(member)(&memory[2], b, i));
  }
}

void THTensor_(cat)(THTensor* r, THTensor* a, THTensor* b, int dimension) {
  THTensor* inputs[] = {a, b};
  THTensor_(catArray)(r, inputs, 2, dimension);
}

#endif

#ifdef TH_REAL_IS_FLOATING

void THTensor_(addcdiv)(THTensor* r, THTensor* t, scalar_t value, THTensor* a, THTensor* b) {
  THTensor* const sum = THTensor_(start)(r, t, a, b);
  TH_TENSOR_APPLY3(scalar_t, sum, scalar_t, a, scalar_t, b, *sum_data += value * *a_data / *b_data);
  THTensor_(finish)(r, sum);
}

#endif
