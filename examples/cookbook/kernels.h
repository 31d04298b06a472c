// Each kernel twice: as the textbook has it, and as someone might rewrite it. Arrays are row-major.

#ifndef COOKBOOK_KERNELS_H_
#define COOKBOOK_KERNELS_H_

#include <stddef.h>
#include <stdint.h>

void old_matmul(const float* a, const float* b, float* c, int m, int n, int k);
void new_matmul(int m, int n, int k, const float* a, int lda, const float* b, int ldb, float* c);

// Of one image. The kernel is square, and the image is padded with zeros.
void old_conv2d(const float* x, const float* w, const float* bias, float* y, int channels,
                int height, int width, int filters, int taps, int stride, int pad);
void new_conv2d(const float* x, const float* w, const float* bias, float* y, int channels,
                int height, int width, int filters, int taps, int stride, int pad);

void old_softmax(const float* x, float* y, size_t rows, size_t n);
void new_softmax(const float* x, float* y, size_t rows, size_t n);

// `weight` may be null.
void old_layer_norm(const float* x, const float* weight, float* y, int rows, int n, float eps);
void new_layer_norm(const float* x, const float* weight, float* y, int rows, int n, float eps);

// Causal, with one head.
void old_attention(const float* q, const float* k, const float* v, float* y, int t, int d,
                   float* scores);
void new_attention(const float* q, const float* k, const float* v, float* y, int t, int d);

// Turns pair p of row t by position[t] * 10000^(-p / pairs) radians.
void old_rope(const float* x, const int32_t* position, float* y, int t, int pairs);
void new_rope(const float* x, const int32_t* position, float* y, int t, int pairs);

// With betas of 0.9 and 0.999, eps of 1e-8, and a weight decay of 0.01.
void old_adamw(float* p, float* m, float* v, const float* g, size_t n, float lr, int step);
void new_adamw(float* p, float* m, float* v, const float* g, size_t n, float lr, int step);

enum { kBlockLength = 32 };
typedef struct {
  float scale;
  int8_t q[kBlockLength];
} Block;
void old_quantize(const float* x, Block* blocks, size_t count);
void new_quantize(const float* x, Block* blocks, size_t count);
float old_block_dot(const Block* blocks, const float* x, size_t count);
float new_block_dot(const Block* blocks, const float* x, size_t count);

void old_embedding(const float* table, const int64_t* index, float* y, size_t n, size_t d);
void new_embedding(const float* table, const int64_t* index, float* y, size_t n, size_t d);

// The places of the k greatest elements, greatest first. The two break ties differently.
void old_top_k(const float* x, int n, int k, int32_t* index);
void new_top_k(const float* x, int n, int k, int32_t* index);

// Returns how many elements it kept.
size_t old_keep_positive(const float* x, size_t n, float* y);
size_t new_keep_positive(const float* x, size_t n, float* y);

// y[i] = x[i] - a1 y[i - 1] - a2 y[i - 2]. The new one takes its input in pieces.
typedef struct {
  double a1, a2, s1, s2;
} Resonator;
void old_resonate(const float* x, float* y, size_t n, float a1, float a2);
void new_resonate(Resonator* filter, const float* x, float* y, size_t n);

#endif  // COOKBOOK_KERNELS_H_
