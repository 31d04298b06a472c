#ifndef TH_REAL_IS_HALF

// As `copy`, converting each element as C does.
TH_API void THTensor_(copyByte)(THTensor* self, THByteTensor* src);
TH_API void THTensor_(copyChar)(THTensor* self, THCharTensor* src);
TH_API void THTensor_(copyShort)(THTensor* self, THShortTensor* src);
TH_API void THTensor_(copyInt)(THTensor* self, THIntTensor* src);
TH_API void THTensor_(copyLong)(THTensor* self, THLongTensor* src);
TH_API void THTensor_(copyFloat)(THTensor* self, THFloatTensor* src);
TH_API void THTensor_(copyDouble)(THTensor* self, THDoubleTensor* src);

// r = t + value * a * b, element by element.
TH_API void THTensor_(addcmul)(THTensor* r, THTensor* t, scalar_t value, THTensor* a, THTensor* b);

// r = beta * t + alpha * a @ b, of two vectors' outer product and of two batches of matrices. They
// follow the route of addmm.
TH_API void THTensor_(addr)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                            THTensor* b);
TH_API void THTensor_(baddbmm)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                               THTensor* b);

TH_API void THTensor_(cat)(THTensor* r, THTensor* a, THTensor* b, int dimension);

#endif

#ifdef TH_REAL_IS_FLOATING

// r = t + value * a / b, element by element.
TH_API void THTensor_(addcdiv)(THTensor* r, THTensor* t, scalar_t value, THTensor* a, THTensor* b);

#endif
