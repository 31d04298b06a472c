template <typename Reducer>
static void THCTensor_(reduceAlong)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                                    int keepdim, Reducer reducer) {
  int64_t size[TH_MAX_DIMS];
  const int rank = THShape_reducedSize(&t->shape, dimension, keepdim, size);
  THCTensor_(resizeNd)(state, r, rank, size, nullptr);
  legacy_thc::reduceDim(state, r, t, dimension, reducer);
}

using THCTensor_(Extreme) = legacy_thc::Extreme<legacy_thc::Widened<scalar_t>>;

static scalar_t THCTensor_(extremeOfAll)(THCState* state, THCTensor* t, bool greatest) {
  THArgCheck(THShape_nElement(&t->shape) > 0, 1, "tensor must have one dimension");
  return legacy_thc::narrow<scalar_t>(
      legacy_thc::reduceAll(state, t, THCTensor_(Extreme){greatest}));
}

static void THCTensor_(extremeAlong)(THCState* state, THCTensor* r, THCudaLongTensor* indices,
                                     THCTensor* t, int dimension, int keepdim, bool greatest) {
  THArgCheck(THShape_nElement(&t->shape) > 0, 2, "dimension %d out of range", dimension);
  THCTensor_(reduceAlong)(state, r, t, dimension, keepdim, THCTensor_(Extreme){greatest});
  if (indices == nullptr) return;
  legacy_THCudaLongTensor_resizeNd(state, indices, r->shape.nDimension, r->shape.size, nullptr);
  legacy_thc::locate(state, r, indices, t, dimension);
}

scalar_t THCTensorOp_(maxall)(THCState* state, THCTensor* t) {
  return THCTensor_(extremeOfAll)(state, t, /*greatest=*/true);
}

scalar_t THCTensorOp_(minall)(THCState* state, THCTensor* t) {
  return THCTensor_(extremeOfAll)(state, t, /*greatest=*/false);
}

void THCTensorOp_(max)(THCState* state, THCTensor* r, THCudaLongTensor* indices, THCTensor* t,
                       int dimension, int keepdim) {
  THCTensor_(extremeAlong)(state, r, indices, t, dimension, keepdim, /*greatest=*/true);
}

void THCTensorOp_(min)(THCState* state, THCTensor* r, THCudaLongTensor* indices, THCTensor* t,
                       int dimension, int keepdim) {
  THCTensor_(extremeAlong)(state, r, indices, t, dimension, keepdim, /*greatest=*/false);
}

#if THC_HAS_SUM

THCAccreal THCTensorOp_(sumall)(THCState* state, THCTensor* t) {
  return static_cast<THCAccreal>(legacy_thc::reduceAll(state, t, legacy_thc::Total<THCAccreal>()));
}

void THCTensorOp_(sum)(THCState* state, THCTensor* r, THCTensor* t, int dimension, int keepdim) {
  THCTensor_(reduceAlong)(state, r, t, dimension, keepdim, legacy_thc::Total<THCAccreal>());
}

#endif

#ifndef TH_REAL_IS_INTEGER

THCAccreal THCTensorOp_(meanall)(THCState* state, THCTensor* t) {
  return THCTensorOp_(sumall)(state, t) / static_cast<THCAccreal>(THShape_nElement(&t->shape));
}

void THCTensorOp_(mean)(THCState* state, THCTensor* r, THCTensor* t, int dimension, int keepdim) {
  if (t->shape.nDimension > 0) THShape_checkDimension(&t->shape, dimension, 3);
  const int64_t length = t->shape.nDimension > 0 ? t->shape.size[dimension] : 1;
  THCTensor_(reduceAlong)(state, r, t, dimension, keepdim,
                          legacy_thc::Total<THCAccreal>{static_cast<THCAccreal>(length)});
}

THCAccreal THCTensorOp_(varall)(THCState* state, THCTensor* t, int biased) {
  const legacy_thc::SquaredDistances<THCAccreal> distances = {{}, THCTensorOp_(meanall)(state, t)};
  const int64_t divisor = legacy_thc::divisor(THShape_nElement(&t->shape), biased != 0);
  return legacy_thc::reduceAll(state, t, distances) / static_cast<THCAccreal>(divisor);
}

THCAccreal THCTensorOp_(stdall)(THCState* state, THCTensor* t, int biased) {
  return std::sqrt(THCTensorOp_(varall)(state, t, biased));
}

void THCTensorOp_(var)(THCState* state, THCTensor* r, THCTensor* t, int dimension, int biased,
                       int keepdim) {
  THCTensor_(reduceAlong)(
      state, r, t, dimension, keepdim,
      legacy_thc::PairwiseVariance<THCAccreal>{.biased = biased != 0, .takeRoot = false});
}

void THCTensorOp_(std)(THCState* state, THCTensor* r, THCTensor* t, int dimension, int biased,
                       int keepdim) {
  THCTensor_(reduceAlong)(
      state, r, t, dimension, keepdim,
      legacy_thc::PairwiseVariance<THCAccreal>{.biased = biased != 0, .takeRoot = true});
}

#endif
