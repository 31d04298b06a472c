#ifdef TH_REAL_IS_FLOATING

// Each adds alpha times a result to r. The image t is ir x ic, the kernel k is kr x kc, and sr and
// sc are the steps. All are packed. In each dimension:

// r[p] += t[p * s + q] * k[q], for (i - k) / s + 1 values of p.
TH_API void THTensor_(validXCorr2Dptr)(scalar_t* r, scalar_t alpha, const scalar_t* t, int64_t ir,
                                       int64_t ic, const scalar_t* k, int64_t kr, int64_t kc,
                                       int64_t sr, int64_t sc);
// r[p * s + q] += t[p] * k[q], where r has (i - 1) * s + k elements.
TH_API void THTensor_(fullConv2Dptr)(scalar_t* r, scalar_t alpha, const scalar_t* t, int64_t ir,
                                     int64_t ic, const scalar_t* k, int64_t kr, int64_t kc,
                                     int64_t sr, int64_t sc);
// r[q] += t[p * s + q] * k[p], for i - (k - 1) * s values of q.
TH_API void THTensor_(validXCorr2DRevptr)(scalar_t* r, scalar_t alpha, const scalar_t* t,
                                          int64_t ir, int64_t ic, const scalar_t* k, int64_t kr,
                                          int64_t kc, int64_t sr, int64_t sc);

// Both give r = beta * r + alpha * the result. If r has to change its number of elements, it is
// left out.

// r[o] is the sum over i of the volume t[i] with the kernel k[o][i]. `extent` is "V" for valid or
// "F" for full, and `kind` is "X" for a cross-correlation or "C" for a convolution.
TH_API void THTensor_(conv3Dmv)(THTensor* r, scalar_t beta, scalar_t alpha, THTensor* t,
                                THTensor* k, int64_t sdepth, int64_t srow, int64_t scol,
                                const char* extent, const char* kind);
// r[o][i] is the volume t[i] with the kernel k[o], as in validXCorr2DRevptr.
TH_API void THTensor_(conv3DRevger)(THTensor* r, scalar_t beta, scalar_t alpha, THTensor* t,
                                    THTensor* k, int64_t sdepth, int64_t srow, int64_t scol);

#endif
