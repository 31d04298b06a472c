#ifndef TH_REAL_IS_INTEGER

void THCTensorOp_(addmv)(THCState* state, THCTensor* r, scalar_t beta, THCTensor* t, scalar_t alpha,
                         THCTensor* a, THCTensor* b) {
  THShape_checkProduct(&t->shape, &a->shape, &b->shape, 1);
  THCTensor_(resizeAs)(state, r, t);
  legacy_thc::addProduct(state, r, beta, t, alpha, a, b);
}

void THCTensorOp_(addmm)(THCState* state, THCTensor* r, scalar_t beta, THCTensor* t, scalar_t alpha,
                         THCTensor* a, THCTensor* b) {
  THShape_checkProduct(&t->shape, &a->shape, &b->shape, 2);
  THCTensor_(resizeAs)(state, r, t);
  legacy_thc::addProduct(state, r, beta, t, alpha, a, b);
}

void THCTensorOp_(baddbmm)(THCState* state, THCTensor* r, scalar_t beta, THCTensor* t,
                           scalar_t alpha, THCTensor* a, THCTensor* b) {
  THShape_checkProduct(&t->shape, &a->shape, &b->shape, 3);
  THCTensor_(resizeAs)(state, r, t);
  legacy_thc::addProduct(state, r, beta, t, alpha, a, b);
}

THCAccreal THCTensorOp_(dot)(THCState* state, THCTensor* t, THCTensor* src) {
  return legacy_thc::dot<scalar_t>(state, t, src);
}

#endif
