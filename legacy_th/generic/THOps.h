// An op resizes its result r, which for a pointwise op may be one of its sources. Integers wrap.

// The line that defines a unary op also declares it.
#define TH_UNARY_OP(NAME, EXPRESSION) TH_API void THTensorOp_(NAME)(THTensor * r, THTensor * t);
#include "THPointwise.inc"
#undef TH_UNARY_OP

#ifndef TH_REAL_IS_HALF

// With a value. Integer division truncates. Where the processor would trap, on a zero divisor or on
// the least int32 or int64 over -1, it is an error. So is a negative power of an integer.
TH_API void THTensorOp_(add)(THTensor* r, THTensor* t, scalar_t value);
TH_API void THTensorOp_(sub)(THTensor* r, THTensor* t, scalar_t value);
TH_API void THTensorOp_(add_scaled)(THTensor* r, THTensor* t, scalar_t value, scalar_t alpha);
TH_API void THTensorOp_(sub_scaled)(THTensor* r, THTensor* t, scalar_t value, scalar_t alpha);
TH_API void THTensorOp_(mul)(THTensor* r, THTensor* t, scalar_t value);
TH_API void THTensorOp_(div)(THTensor* r, THTensor* t, scalar_t value);
TH_API void THTensorOp_(fmod)(THTensor* r, THTensor* t, scalar_t value);
TH_API void THTensorOp_(pow)(THTensor* r, THTensor* t, scalar_t value);
// If either is NaN, these give t's element.
TH_API void THTensorOp_(cmaxValue)(THTensor* r, THTensor* t, scalar_t value);
TH_API void THTensorOp_(cminValue)(THTensor* r, THTensor* t, scalar_t value);

// Likewise with a tensor, src, which has as many elements as t in any shape. The first two give
// t + value * src and t - value * src.
TH_API void THTensorOp_(cadd)(THTensor* r, THTensor* t, scalar_t value, THTensor* src);
TH_API void THTensorOp_(csub)(THTensor* r, THTensor* t, scalar_t value, THTensor* src);
TH_API void THTensorOp_(cmul)(THTensor* r, THTensor* t, THTensor* src);
TH_API void THTensorOp_(cdiv)(THTensor* r, THTensor* t, THTensor* src);
TH_API void THTensorOp_(cfmod)(THTensor* r, THTensor* t, THTensor* src);
TH_API void THTensorOp_(cpow)(THTensor* r, THTensor* t, THTensor* src);
// If either is NaN, these give src's element.
TH_API void THTensorOp_(cmax)(THTensor* r, THTensor* t, THTensor* src);
TH_API void THTensorOp_(cmin)(THTensor* r, THTensor* t, THTensor* src);

TH_API accreal THTensorOp_(sumall)(THTensor* t);
TH_API void THTensorOp_(sum)(THTensor* r, THTensor* t, int dimension, int keepdim);

// The first NaN, or else the first extreme element. t must not be empty. `indices` may be NULL.
TH_API scalar_t THTensorOp_(maxall)(THTensor* t);
TH_API scalar_t THTensorOp_(minall)(THTensor* t);
TH_API void THTensorOp_(max)(THTensor* r, THLongTensor* indices, THTensor* t, int dimension,
                             int keepdim);
TH_API void THTensorOp_(min)(THTensor* r, THLongTensor* indices, THTensor* t, int dimension,
                             int keepdim);

// Each element of r is 1 if the comparison holds, and otherwise 0.
#define TH_COMPARISON(NAME)                                                             \
  TH_API void THTensorOp_(NAME##Value)(THByteTensor * r, THTensor * t, scalar_t value); \
  TH_API void THTensorOp_(NAME##Tensor)(THByteTensor * r, THTensor * t, THTensor * src);
TH_COMPARISON(eq)
TH_COMPARISON(ne)
TH_COMPARISON(lt)
TH_COMPARISON(le)
TH_COMPARISON(gt)
TH_COMPARISON(ge)
#undef TH_COMPARISON

// Tests `low` first, and ignores a bound that is NaN.
TH_API void THTensorOp_(clamp)(THTensor* r, THTensor* t, scalar_t low, scalar_t high);

// A mask has as many elements as the tensor, in any shape, and each is 0 or 1.
TH_API void THTensorOp_(maskedFill)(THTensor* self, THByteTensor* mask, scalar_t value);
TH_API void THTensorOp_(maskedSelect)(THTensor* r, THTensor* t, THByteTensor* mask);
TH_API void THTensorOp_(nonzero)(THLongTensor* r, THTensor* t);

// The running total is an accreal.
TH_API void THTensorOp_(cumsum)(THTensor* r, THTensor* t, int dimension);
TH_API void THTensorOp_(cumprod)(THTensor* r, THTensor* t, int dimension);

// Neither is stable. To sort, NaN is the greatest; to topk's selection, it equals everything.
TH_API void THTensorOp_(sort)(THTensor* r, THLongTensor* indices, THTensor* t, int dimension,
                              int descending);
TH_API void THTensorOp_(topk)(THTensor* r, THLongTensor* indices, THTensor* t, int64_t k,
                              int dimension, int largest, int sorted);

// An index out of range is an error, before anything is written. Apart from `dimension`, the
// tensors of gather and the scatters have the same sizes.
TH_API void THTensorOp_(indexSelect)(THTensor* r, THTensor* t, int dimension, THLongTensor* index);
TH_API void THTensorOp_(gather)(THTensor* r, THTensor* t, int dimension, THLongTensor* index);
TH_API void THTensorOp_(indexAdd)(THTensor* self, int dimension, THLongTensor* index,
                                  THTensor* src);
TH_API void THTensorOp_(scatter)(THTensor* self, int dimension, THLongTensor* index, THTensor* src);
TH_API void THTensorOp_(scatterAdd)(THTensor* self, int dimension, THLongTensor* index,
                                    THTensor* src);
TH_API void THTensorOp_(scatterFill)(THTensor* self, int dimension, THLongTensor* index,
                                     scalar_t value);
// Leaves out the inputs of shape [0].
TH_API void THTensorOp_(catArray)(THTensor* r, THTensor** inputs, int count, int dimension);

// r = beta * t + alpha * a @ b, summed in the element type. A term whose factor is 0 is left out.
TH_API void THTensorOp_(addmv)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                               THTensor* b);
TH_API void THTensorOp_(addmm)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                               THTensor* b);
TH_API void THTensorOp_(baddbmm)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha,
                                 THTensor* a, THTensor* b);
TH_API accreal THTensorOp_(dot)(THTensor* t, THTensor* src);

// The random fills draw in row-major order, from the THRandom function of the same name. An empty
// tensor skips its checks.
TH_API void THTensorOp_(geometric)(THTensor* self, THGenerator* generator, double p);
TH_API void THTensorOp_(bernoulli)(THTensor* self, THGenerator* generator, double p);

#endif

#ifdef TH_REAL_IS_FLOATING

TH_API accreal THTensorOp_(meanall)(THTensor* t);
TH_API void THTensorOp_(mean)(THTensor* r, THTensor* t, int dimension, int keepdim);

// The divisor is n if `biased`, or else max(0, n - 1).
TH_API accreal THTensorOp_(varall)(THTensor* t, int biased);
TH_API accreal THTensorOp_(stdall)(THTensor* t, int biased);
TH_API void THTensorOp_(var)(THTensor* r, THTensor* t, int dimension, int biased, int keepdim);
TH_API void THTensorOp_(std)(THTensor* r, THTensor* t, int dimension, int biased, int keepdim);

TH_API void THTensorOp_(uniform)(THTensor* self, THGenerator* generator, double a, double b);
// A contiguous tensor of 16 elements or more takes another method, which does not check stdv.
TH_API void THTensorOp_(normal)(THTensor* self, THGenerator* generator, double mean, double stdv);
TH_API void THTensorOp_(exponential)(THTensor* self, THGenerator* generator, double lambda);

// Scales each select(t, dimension, i) whose p-norm exceeds maxnorm by maxnorm / (norm + 1e-7).
TH_API void THTensorOp_(renorm)(THTensor* r, THTensor* t, scalar_t p, int dimension,
                                scalar_t maxnorm);

// Counts t's elements in equal bins over [low, high], or over their own range if low == high. An
// element whose bin works out as NaN, as an infinite one's does, is an error.
TH_API void THTensorOp_(histc)(THTensor* r, THTensor* t, int64_t bins, scalar_t low, scalar_t high);

// caffe2's BatchBoxCox over n packed rows of d columns, with a lambda1 and a
// lambda2 per column. out may be data.
TH_API void THArrayOp_(batchBoxCox)(int64_t n, int64_t d, const scalar_t* data,
                                    const scalar_t* lambda1, const scalar_t* lambda2,
                                    scalar_t* out);

#endif
