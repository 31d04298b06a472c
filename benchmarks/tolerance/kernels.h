// Rewrites of common kernels, honest and faulty. Each function has many ways to do its work, which
// rewrites.py lists. `dtype` is that of every tensor: float32, float16 or bfloat16.

#ifndef THAW_BENCHMARKS_TOLERANCE_KERNELS_H_
#define THAW_BENCHMARKS_TOLERANCE_KERNELS_H_

#include <cstdint>

struct CUstream_st;

extern "C" {

#define THAW_KERNEL(name, ...) void name(const char* way, const char* dtype, __VA_ARGS__)

// kernels.cc
THAW_KERNEL(Matmul, const void* a, const void* b, void* out, int64_t m, int64_t n, int64_t k);
THAW_KERNEL(Convolve, const void* x, const void* w, void* out, int64_t channels, int64_t length,
            int64_t filters, int64_t taps);
THAW_KERNEL(Softmax, const void* x, void* out, int64_t rows, int64_t n);
THAW_KERNEL(LayerNorm, const void* x, void* out, int64_t rows, int64_t n);
THAW_KERNEL(RmsNorm, const void* x, void* out, int64_t rows, int64_t n);
THAW_KERNEL(Attend, const void* q, const void* k, const void* v, void* out, int64_t t, int64_t d);
THAW_KERNEL(Scan, const void* x, void* out, int64_t n);
THAW_KERNEL(Resonate, const void* x, void* out, int64_t n);
THAW_KERNEL(Transform, const void* x, void* out, int64_t n);

// libraries.cc
THAW_KERNEL(OpenBlas, const void* a, const void* b, void* out, int64_t m, int64_t n, int64_t k);
THAW_KERNEL(Fftw, const void* x, void* out, int64_t n);

// gpu.cc
THAW_KERNEL(Cublas, const void* a, const void* b, void* out, int64_t m, int64_t n, int64_t k,
            CUstream_st* stream);
THAW_KERNEL(TorchAttend, const void* q, const void* k, const void* v, void* out, int64_t t,
            int64_t d, CUstream_st* stream);

#undef THAW_KERNEL
}

#endif  // THAW_BENCHMARKS_TOLERANCE_KERNELS_H_
