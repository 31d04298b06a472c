#define THC_COMPARISON(NAME, WHICH)                                                             \
  void THCTensorOp_(NAME##Value)(THCState * state, THCudaByteTensor * r, THCTensor * t,         \
                                 scalar_t value) {                                              \
    legacy_thc::compare<THCTensor>(state, r, t, nullptr, value, legacy_thc::Comparison::WHICH); \
  }                                                                                             \
  void THCTensorOp_(NAME##Tensor)(THCState * state, THCudaByteTensor * r, THCTensor * t,        \
                                  THCTensor * src) {                                            \
    legacy_thc::compare(state, r, t, src, scalar_t(), legacy_thc::Comparison::WHICH);           \
  }
THC_COMPARISON(eq, kEq)
THC_COMPARISON(ne, kNe)
THC_COMPARISON(lt, kLt)
THC_COMPARISON(le, kLe)
THC_COMPARISON(gt, kGt)
THC_COMPARISON(ge, kGe)
#undef THC_COMPARISON

void THCTensorOp_(clamp)(THCState* state, THCTensor* r, THCTensor* t, scalar_t low, scalar_t high) {
  THCTensor_(resizeAs)(state, r, t);
  legacy_thc::pointwiseApply(state, r, t, legacy_thc::Clamp<scalar_t>{low, high});
}

void THCTensorOp_(maskedFill)(THCState* state, THCTensor* self, THCudaByteTensor* mask,
                              scalar_t value) {
  legacy_thc::fillMasked(state, self, mask, value);
}

void THCTensorOp_(maskedSelect)(THCState* state, THCTensor* r, THCTensor* t,
                                THCudaByteTensor* mask) {
  const legacy_thc::Ranks ranks(state, mask);
  const int64_t size = ranks.total();
  THCTensor_(resizeNd)(state, r, 1, &size, nullptr);
  legacy_thc::copyMasked(state, r, t, mask, ranks.data());
}

void THCTensorOp_(nonzero)(THCState* state, THCudaLongTensor* r, THCTensor* t) {
  legacy_thc::listIndices(state, r, t->shape, legacy_thc::Ranks(state, t));
}

#if THC_HAS_SUM

void THCTensorOp_(cumsum)(THCState* state, THCTensor* r, THCTensor* t, int dimension) {
  THShape_checkAxis(&t->shape, dimension, 3);
  THCTensor_(resizeAs)(state, r, t);
  legacy_thc::scan(state, legacy_thc::dataOf(r), r->shape, legacy_thc::dataOf(t), t->shape,
                   dimension, /*multiplies=*/false);
}

void THCTensorOp_(cumprod)(THCState* state, THCTensor* r, THCTensor* t, int dimension) {
  THShape_checkAxis(&t->shape, dimension, 3);
  THCTensor_(resizeAs)(state, r, t);
  legacy_thc::scan(state, legacy_thc::dataOf(r), r->shape, legacy_thc::dataOf(t), t->shape,
                   dimension, /*multiplies=*/true);
}

#endif
