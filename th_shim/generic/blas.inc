#ifndef TH_REAL_IS_HALF

// It has these sizes once it is transposed, if it is to be.
static THTensor* THBlas_(operand)(THBorrowed* memory, char trans, const scalar_t* data,
                                  int64_t rows, int64_t columns, int64_t ld) {
  return isTransposed(trans) ? THBorrowed_(matrix)(memory, data, rows, ld, columns, 1)
                             : THBorrowed_(matrix)(memory, data, rows, 1, columns, ld);
}

scalar_t THBlas_(dot)(int64_t n, const scalar_t* x, int64_t incx, const scalar_t* y, int64_t incy) {
  THBorrowed memory[2];
  return (scalar_t)THTensor_(dot)(THBorrowed_(vector)(&memory[0], x, n, incx),
                                  THBorrowed_(vector)(&memory[1], y, n, incy));
}

void THBlas_(gemv)(char trans, int64_t m, int64_t n, scalar_t alpha, const scalar_t* a, int64_t lda,
                   const scalar_t* x, int64_t incx, scalar_t beta, scalar_t* y, int64_t incy) {
  const int64_t rows = isTransposed(trans) ? n : m;
  const int64_t columns = isTransposed(trans) ? m : n;
  THBorrowed memory[3];
  THTensor* const result = THBorrowed_(vector)(&memory[0], y, rows, incy);
  THTensor_(addmv)(result, beta, result, alpha,
                   THBlas_(operand)(&memory[1], trans, a, rows, columns, lda),
                   THBorrowed_(vector)(&memory[2], x, columns, incx));
}

void THBlas_(ger)(int64_t m, int64_t n, scalar_t alpha, const scalar_t* x, int64_t incx,
                  const scalar_t* y, int64_t incy, scalar_t* a, int64_t lda) {
  THBlas_(gemm)('t', 'n', m, n, 1, alpha, x, incx, y, incy, 1, a, lda);
}

void THBlas_(gemm)(char transa, char transb, int64_t m, int64_t n, int64_t k, scalar_t alpha,
                   const scalar_t* a, int64_t lda, const scalar_t* b, int64_t ldb, scalar_t beta,
                   scalar_t* c, int64_t ldc) {
  THBorrowed memory[3];
  THTensor* const result = THBlas_(operand)(&memory[0], 'n', c, m, n, ldc);
  THTensor_(addmm)(result, beta, result, alpha, THBlas_(operand)(&memory[1], transa, a, m, k, lda),
                   THBlas_(operand)(&memory[2], transb, b, k, n, ldb));
}

void THBlas_(swap)(int64_t n, scalar_t* x, int64_t incx, scalar_t* y, int64_t incy) {
  for (int64_t i = 0; i < n; ++i) {
    const scalar_t kept = x[i * incx];
    x[i * incx] = y[i * incy];
    y[i * incy] = kept;
  }
}

void THBlas_(scal)(int64_t n, scalar_t a, scalar_t* x, int64_t incx) {
  for (int64_t i = 0; i < n; ++i) x[i * incx] = (scalar_t)(a == 0 ? 0 : x[i * incx] * a);
}

void THBlas_(copy)(int64_t n, const scalar_t* x, int64_t incx, scalar_t* y, int64_t incy) {
  for (int64_t i = 0; i < n; ++i) y[i * incy] = x[i * incx];
}

void THBlas_(axpy)(int64_t n, scalar_t a, const scalar_t* x, int64_t incx, scalar_t* y,
                   int64_t incy) {
  for (int64_t i = 0; i < n; ++i) y[i * incy] = (scalar_t)(y[i * incy] + a * x[i * incx]);
}

void THVector_(fill)(scalar_t* x, scalar_t c, ptrdiff_t n) {
  for (ptrdiff_t i = 0; i < n; ++i) x[i] = c;
}

void THVector_(copy)(scalar_t* y, const scalar_t* x, ptrdiff_t n) { THBlas_(copy)(n, x, 1, y, 1); }

void THVector_(cadd)(scalar_t* z, const scalar_t* x, const scalar_t* y, scalar_t c, ptrdiff_t n) {
  for (ptrdiff_t i = 0; i < n; ++i) z[i] = (scalar_t)(x[i] + c * y[i]);
}

void THVector_(cmul)(scalar_t* z, const scalar_t* x, const scalar_t* y, ptrdiff_t n) {
  for (ptrdiff_t i = 0; i < n; ++i) z[i] = (scalar_t)(x[i] * y[i]);
}

void THVector_(adds)(scalar_t* y, const scalar_t* x, scalar_t c, ptrdiff_t n) {
  for (ptrdiff_t i = 0; i < n; ++i) y[i] = (scalar_t)(x[i] + c);
}

void THVector_(muls)(scalar_t* y, const scalar_t* x, scalar_t c, ptrdiff_t n) {
  for (ptrdiff_t i = 0; i < n; ++i) y[i] = (scalar_t)(x[i] * c);
}

#endif
