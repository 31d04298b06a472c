#ifndef TH_REAL_IS_HALF

// As in the BLAS, with matrices in column-major order. Element i of a vector is x[i * incx],
// whatever the sign of that. These four follow the routes of dot, addmv and addmm.
TH_API scalar_t THBlas_(dot)(int64_t n, const scalar_t* x, int64_t incx, const scalar_t* y,
                             int64_t incy);
TH_API void THBlas_(gemv)(char trans, int64_t m, int64_t n, scalar_t alpha, const scalar_t* a,
                          int64_t lda, const scalar_t* x, int64_t incx, scalar_t beta, scalar_t* y,
                          int64_t incy);
TH_API void THBlas_(ger)(int64_t m, int64_t n, scalar_t alpha, const scalar_t* x, int64_t incx,
                         const scalar_t* y, int64_t incy, scalar_t* a, int64_t lda);
TH_API void THBlas_(gemm)(char transa, char transb, int64_t m, int64_t n, int64_t k, scalar_t alpha,
                          const scalar_t* a, int64_t lda, const scalar_t* b, int64_t ldb,
                          scalar_t beta, scalar_t* c, int64_t ldc);

// The rest are plain loops, since programs call them on a few elements at a time.

TH_API void THBlas_(swap)(int64_t n, scalar_t* x, int64_t incx, scalar_t* y, int64_t incy);
// A factor of 0 clears a NaN too.
TH_API void THBlas_(scal)(int64_t n, scalar_t a, scalar_t* x, int64_t incx);
TH_API void THBlas_(copy)(int64_t n, const scalar_t* x, int64_t incx, scalar_t* y, int64_t incy);
TH_API void THBlas_(axpy)(int64_t n, scalar_t a, const scalar_t* x, int64_t incx, scalar_t* y,
                          int64_t incy);

TH_API void THVector_(fill)(scalar_t* x, scalar_t c, ptrdiff_t n);
TH_API void THVector_(copy)(scalar_t* y, const scalar_t* x, ptrdiff_t n);
// z = x + c * y, and z = x * y.
TH_API void THVector_(cadd)(scalar_t* z, const scalar_t* x, const scalar_t* y, scalar_t c,
                            ptrdiff_t n);
TH_API void THVector_(cmul)(scalar_t* z, const scalar_t* x, const scalar_t* y, ptrdiff_t n);
// y = x + c, and y = x * c.
TH_API void THVector_(adds)(scalar_t* y, const scalar_t* x, scalar_t c, ptrdiff_t n);
TH_API void THVector_(muls)(scalar_t* y, const scalar_t* x, scalar_t c, ptrdiff_t n);

#endif
