// Kernels with the interfaces that real libraries have. `fault` plants one of the faults below.

#ifndef COMPAT_TESTS_BINDINGS_KERNELS_H_
#define COMPAT_TESTS_BINDINGS_KERNELS_H_

#include <stdint.h>

enum Fault { kNone, kIgnoresLda, kIgnoresLdc, kOnlyXBackward, kBothBackward, kSpoilsInput };
enum Transpose { kAsItIs, kTransposed };

typedef struct {
  double val;
  double err;
} Estimate;

// As ggml's block_q8_0, but shorter, and with padding.
typedef struct {
  uint16_t d;
  int8_t qs[3];
} Block;

// As GSL has it. It refuses a negative x with status 1.
int root_e(double x, Estimate* result);
void split(float x, float y, float* sum, int* is_less);

// Column-major. As BLAS does, it refuses a leading dimension below max(1, rows).
int product(enum Fault fault, enum Transpose transpose, int m, int n, int k, const float* a,
            int lda, const float* b, int ldb, float* c, int ldc);
void add_to(enum Fault fault, int n, const float* x, int incx, float* y, int incy);

void to_blocks(const int8_t* x, Block* blocks, int count);
void from_blocks(enum Fault fault, Block* blocks, unsigned char* out, int count);

#endif  // COMPAT_TESTS_BINDINGS_KERNELS_H_
