// An op resizes its result r, which for a pointwise op may be one of its sources, and must not be
// expanded. No tensor may have more than THC_MAX_DIMS dimensions. Integers wrap, and half is
// computed through float. Unless it says otherwise here, an op is as legacy_th/generic/THOps.h has
// it.

// The line that defines a unary op also declares it.
#define THC_UNARY_OP(NAME, EXPRESSION) \
  TH_API void THCTensorOp_(NAME)(THCState * state, THCTensor * r, THCTensor * t);
#include "thaw/legacy_thc/generic/THCUnaryOps.inc"
#undef THC_UNARY_OP

// Integer div, fmod and pow wait for the stream to learn of an error, unless they are given a
// positive value. After one, r is unspecified.
TH_API void THCTensorOp_(add_scaled)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value,
                                     scalar_t alpha);
TH_API void THCTensorOp_(sub_scaled)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value,
                                     scalar_t alpha);
TH_API void THCTensorOp_(mul)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value);
// Refuses 0 for any type, and multiplies floating ones by the reciprocal.
TH_API void THCTensorOp_(div)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value);
TH_API void THCTensorOp_(fmod)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value);
TH_API void THCTensorOp_(pow)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value);
TH_API void THCTensorOp_(cmaxValue)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value);
TH_API void THCTensorOp_(cminValue)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value);

// src must have the sizes of t.
TH_API void THCTensorOp_(cadd)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value,
                               THCTensor* src);
TH_API void THCTensorOp_(csub)(THCState* state, THCTensor* r, THCTensor* t, scalar_t value,
                               THCTensor* src);
TH_API void THCTensorOp_(cmul)(THCState* state, THCTensor* r, THCTensor* t, THCTensor* src);
TH_API void THCTensorOp_(cdiv)(THCState* state, THCTensor* r, THCTensor* t, THCTensor* src);
TH_API void THCTensorOp_(cfmod)(THCState* state, THCTensor* r, THCTensor* t, THCTensor* src);
TH_API void THCTensorOp_(cpow)(THCState* state, THCTensor* r, THCTensor* t, THCTensor* src);
TH_API void THCTensorOp_(cmax)(THCState* state, THCTensor* r, THCTensor* t, THCTensor* src);
TH_API void THCTensorOp_(cmin)(THCState* state, THCTensor* r, THCTensor* t, THCTensor* src);

// A function that returns a number waits for the stream. These four pass on any NaN. An index is
// that of the first extreme, and `indices` may be NULL.
TH_API scalar_t THCTensorOp_(maxall)(THCState* state, THCTensor* t);
TH_API scalar_t THCTensorOp_(minall)(THCState* state, THCTensor* t);
TH_API void THCTensorOp_(max)(THCState* state, THCTensor* r, THCudaLongTensor* indices,
                              THCTensor* t, int dimension, int keepdim);
TH_API void THCTensorOp_(min)(THCState* state, THCTensor* r, THCudaLongTensor* indices,
                              THCTensor* t, int dimension, int keepdim);

#define THC_COMPARISON(NAME)                                                                    \
  TH_API void THCTensorOp_(NAME##Value)(THCState * state, THCudaByteTensor * r, THCTensor * t,  \
                                        scalar_t value);                                        \
  TH_API void THCTensorOp_(NAME##Tensor)(THCState * state, THCudaByteTensor * r, THCTensor * t, \
                                         THCTensor * src);
THC_COMPARISON(eq)
THC_COMPARISON(ne)
THC_COMPARISON(lt)
THC_COMPARISON(le)
THC_COMPARISON(gt)
THC_COMPARISON(ge)
#undef THC_COMPARISON

TH_API void THCTensorOp_(clamp)(THCState* state, THCTensor* r, THCTensor* t, scalar_t low,
                                scalar_t high);

// A mask has the sizes of the tensor. The second and third wait for the stream.
TH_API void THCTensorOp_(maskedFill)(THCState* state, THCTensor* self, THCudaByteTensor* mask,
                                     scalar_t value);
TH_API void THCTensorOp_(maskedSelect)(THCState* state, THCTensor* r, THCTensor* t,
                                       THCudaByteTensor* mask);
TH_API void THCTensorOp_(nonzero)(THCState* state, THCudaLongTensor* r, THCTensor* t);

// To both, NaN is the greatest.
TH_API void THCTensorOp_(sort)(THCState* state, THCTensor* r, THCudaLongTensor* indices,
                               THCTensor* t, int dimension, int descending);
TH_API void THCTensorOp_(topk)(THCState* state, THCTensor* r, THCudaLongTensor* indices,
                               THCTensor* t, int64_t k, int dimension, int largest, int sorted);

// All but the last wait for the stream, to learn of an index out of range.
TH_API void THCTensorOp_(indexSelect)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                                      THCudaLongTensor* index);
TH_API void THCTensorOp_(gather)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                                 THCudaLongTensor* index);
TH_API void THCTensorOp_(indexAdd)(THCState* state, THCTensor* self, int dimension,
                                   THCudaLongTensor* index, THCTensor* src);
TH_API void THCTensorOp_(scatter)(THCState* state, THCTensor* self, int dimension,
                                  THCudaLongTensor* index, THCTensor* src);
TH_API void THCTensorOp_(scatterAdd)(THCState* state, THCTensor* self, int dimension,
                                     THCudaLongTensor* index, THCTensor* src);
TH_API void THCTensorOp_(scatterFill)(THCState* state, THCTensor* self, int dimension,
                                      THCudaLongTensor* index, scalar_t value);
TH_API void THCTensorOp_(catArray)(THCState* state, THCTensor* r, THCTensor** inputs, int count,
                                   int dimension);

// The random fills go in row-major order, and check no parameter. Each element takes one word of
// the state's generator, which makes a uniform x in (0, 1].

// ceil(ln x / ln(1 - p)), and so 0 when x is 1.
TH_API void THCTensorOp_(geometric)(THCState* state, THCTensor* self, double p);
// x <= p.
TH_API void THCTensorOp_(bernoulli)(THCState* state, THCTensor* self, double p);

#if THC_HAS_SUM

// The running total is a THCAccreal.
TH_API void THCTensorOp_(cumsum)(THCState* state, THCTensor* r, THCTensor* t, int dimension);
TH_API void THCTensorOp_(cumprod)(THCState* state, THCTensor* r, THCTensor* t, int dimension);

TH_API THCAccreal THCTensorOp_(sumall)(THCState* state, THCTensor* t);
TH_API void THCTensorOp_(sum)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                              int keepdim);

#endif

#ifndef TH_REAL_IS_INTEGER

// From cuBLAS.
TH_API void THCTensorOp_(addmv)(THCState* state, THCTensor* r, scalar_t beta, THCTensor* t,
                                scalar_t alpha, THCTensor* a, THCTensor* b);
TH_API void THCTensorOp_(addmm)(THCState* state, THCTensor* r, scalar_t beta, THCTensor* t,
                                scalar_t alpha, THCTensor* a, THCTensor* b);
TH_API void THCTensorOp_(baddbmm)(THCState* state, THCTensor* r, scalar_t beta, THCTensor* t,
                                  scalar_t alpha, THCTensor* a, THCTensor* b);
TH_API THCAccreal THCTensorOp_(dot)(THCState* state, THCTensor* t, THCTensor* src);

TH_API THCAccreal THCTensorOp_(meanall)(THCState* state, THCTensor* t);
TH_API void THCTensorOp_(mean)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                               int keepdim);
TH_API THCAccreal THCTensorOp_(varall)(THCState* state, THCTensor* t, int biased);
TH_API THCAccreal THCTensorOp_(stdall)(THCState* state, THCTensor* t, int biased);
TH_API void THCTensorOp_(var)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                              int biased, int keepdim);
TH_API void THCTensorOp_(std)(THCState* state, THCTensor* r, THCTensor* t, int dimension,
                              int biased, int keepdim);

TH_API void THCTensorOp_(uniform)(THCState* state, THCTensor* self, double a, double b);
TH_API void THCTensorOp_(normal)(THCState* state, THCTensor* self, double mean, double stdv);
TH_API void THCTensorOp_(exponential)(THCState* state, THCTensor* self, double lambda);

TH_API void THCTensorOp_(renorm)(THCState* state, THCTensor* r, THCTensor* t, scalar_t p,
                                 int dimension, scalar_t maxnorm);

#endif

#ifdef TH_REAL_IS_FLOATING

// Waits for the stream.
TH_API void THCTensorOp_(histc)(THCState* state, THCTensor* r, THCTensor* t, int64_t bins,
                                scalar_t low, scalar_t high);

#endif
