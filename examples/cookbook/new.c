#include <math.h>
#include <string.h>

#include "kernels.h"

static int least(int a, int b) { return a < b ? a : b; }

// In tiles of b that stay in the cache.
void new_matmul(int m, int n, int k, const float* a, int lda, const float* b, int ldb, float* c) {
  enum { kTile = 64 };
  for (ptrdiff_t i = 0; i < (ptrdiff_t)m * n; ++i) c[i] = 0;
  for (int first_p = 0; first_p < k; first_p += kTile) {
    for (int first_j = 0; first_j < n; first_j += kTile) {
      const int end_j = least(first_j + kTile, n);
      for (ptrdiff_t i = 0; i < m; ++i) {
        for (ptrdiff_t p = first_p; p < least(first_p + kTile, k); ++p) {
          for (int j = first_j; j < end_j; ++j) c[i * n + j] += a[i * lda + p] * b[p * ldb + j];
        }
      }
    }
  }
}

// The outputs o for which o * stride + offset is in [0, length).
typedef struct {
  int first, end;
} Span;

static Span inside(int offset, int length, int stride, int outputs) {
  return (Span){offset < 0 ? (stride - 1 - offset) / stride : 0,
                least(outputs, (length - offset + stride - 1) / stride)};
}

// One weight at a time, over the outputs that it reaches, so that the inner loop has no test.
void new_conv2d(const float* x, const float* w, const float* bias, float* y, int channels,
                int height, int width, int filters, int taps, int stride, int pad) {
  const int rows = (height + 2 * pad - taps) / stride + 1;
  const int columns = (width + 2 * pad - taps) / stride + 1;
  for (int f = 0; f < filters; ++f, y += (ptrdiff_t)rows * columns) {
    for (int i = 0; i < rows * columns; ++i) y[i] = bias ? bias[f] : 0;
    for (int c = 0; c < channels; ++c) {
      for (int down = -pad; down < taps - pad; ++down) {
        for (int right = -pad; right < taps - pad; ++right, ++w) {
          const Span vertical = inside(down, height, stride, rows);
          const Span horizontal = inside(right, width, stride, columns);
          for (int i = vertical.first; i < vertical.end; ++i) {
            const int line = (c * height + i * stride + down) * width + right;
            for (int j = horizontal.first; j < horizontal.end; ++j) {
              y[i * columns + j] += *w * x[line + j * stride];
            }
          }
        }
      }
    }
  }
}

// The greatest element and the total in one pass.
void new_softmax(const float* x, float* y, size_t rows, size_t n) {
  for (size_t row = 0; row < rows; ++row, x += n, y += n) {
    float greatest = -INFINITY;
    float total = 0;
    for (size_t i = 0; i < n; ++i) {
      if (x[i] == -INFINITY) continue;  // Or a row that starts masked would meet inf - inf.
      const float next = fmaxf(greatest, x[i]);
      total = total * expf(greatest - next) + expf(x[i] - next);
      greatest = next;
    }
    const float inverse = 1 / total;
    for (size_t i = 0; i < n; ++i) y[i] = expf(x[i] - greatest) * inverse;
  }
}

// Welford's method.
void new_layer_norm(const float* x, const float* weight, float* y, int rows, int n, float eps) {
  for (int row = 0; row < rows; ++row, x += n, y += n) {
    float mean = 0;
    float squares = 0;
    for (int i = 0; i < n; ++i) {
      const float step = x[i] - mean;
      mean += step / (float)(i + 1);
      squares += step * (x[i] - mean);
    }
    const float inverse = 1 / sqrtf(squares / (float)n + eps);
    for (int i = 0; i < n; ++i) y[i] = (x[i] - mean) * inverse * (weight ? weight[i] : 1);
  }
}

// It never holds a row of scores: the result so far is rescaled when the greatest one rises.
void new_attention(const float* q, const float* k, const float* v, float* y, int t, int d) {
  const float scale = 1 / sqrtf((float)d);
  for (int i = 0; i < t; ++i, q += d, y += d) {
    float greatest = -INFINITY;
    float total = 0;
    memset(y, 0, d * sizeof *y);
    for (int j = 0; j <= i; ++j) {
      float score = 0;
      for (int c = 0; c < d; ++c) score += q[c] * k[j * d + c];
      score *= scale;
      const float next = fmaxf(greatest, score);
      const float shrink = expf(greatest - next);
      const float share = expf(score - next);
      for (int c = 0; c < d; ++c) y[c] = y[c] * shrink + share * v[j * d + c];
      total = total * shrink + share;
      greatest = next;
    }
    for (int c = 0; c < d; ++c) y[c] /= total;
  }
}

// Each frequency is worked out once.
void new_rope(const float* x, const int32_t* position, float* y, int t, int pairs) {
  for (int p = 0; p < pairs; ++p) {
    const float frequency = (float)exp2(-log2(10000) * p / pairs);
    for (int row = 0; row < t; ++row) {
      const float cosine = cosf((float)position[row] * frequency);
      const float sine = sinf((float)position[row] * frequency);
      const int at = 2 * (row * pairs + p);
      y[at] = fmaf(x[at], cosine, -x[at + 1] * sine);
      y[at + 1] = fmaf(x[at + 1], cosine, x[at] * sine);
    }
  }
}

// One pass over memory, with the corrections folded into two numbers.
void new_adamw(float* p, float* m, float* v, const float* g, size_t n, float lr, int step) {
  const float rate = (float)(lr / (1 - pow(0.9, step)));
  const float correction = (float)(1 / sqrt(1 - pow(0.999, step)));
  for (size_t i = 0; i < n; ++i) {
    m[i] += 0.1F * (g[i] - m[i]);
    v[i] += 0.001F * (g[i] * g[i] - v[i]);
    p[i] = p[i] * (1 - lr * 0.01F) - rate * m[i] / (sqrtf(v[i]) * correction + 1e-8F);
  }
}

// It multiplies by a reciprocal and rounds ties to even, so a few values land on the other side.
void new_quantize(const float* x, Block* blocks, size_t count) {
  for (Block* block = blocks; block < blocks + count; ++block, x += kBlockLength) {
    float greatest = 0;
    for (int i = 0; i < kBlockLength; ++i) greatest = fmaxf(greatest, fabsf(x[i]));
    block->scale = fmaxf(greatest * (1.0F / 127), 1e-30F);
    const float inverse = 1 / block->scale;
    for (int i = 0; i < kBlockLength; ++i) block->q[i] = (int8_t)rintf(x[i] * inverse);
  }
}

float new_block_dot(const Block* blocks, const float* x, size_t count) {
  float sum = 0;
  for (const Block* block = blocks; block < blocks + count; ++block) {
    float part = 0;
    for (int i = 0; i < kBlockLength; ++i) part += (float)block->q[i] * *x++;
    sum += block->scale * part;
  }
  return sum;
}

void new_embedding(const float* table, const int64_t* index, float* y, size_t n, size_t d) {
  for (size_t i = 0; i < n; ++i) memcpy(y + i * d, table + index[i] * d, d * sizeof *y);
}

// One pass, inserting into the best so far.
void new_top_k(const float* x, int n, int k, int32_t* index) {
  for (int i = 0; i < n; ++i) {
    int place = least(i, k);
    for (; place > 0 && x[index[place - 1]] <= x[i]; --place) {
      if (place < k) index[place] = index[place - 1];
    }
    if (place < k) index[place] = i;
  }
}

// With no branch, at the price of writing one element past those that it keeps.
size_t new_keep_positive(const float* x, size_t n, float* y) {
  size_t kept = 0;
  for (size_t i = 0; i < n; ++i) {
    y[kept] = x[i];
    kept += x[i] > 0;
  }
  return kept;
}

// The transposed form.
void new_resonate(Resonator* filter, const float* x, float* y, size_t n) {
  for (size_t i = 0; i < n; ++i) {
    const double next = x[i] + filter->s1;
    filter->s1 = filter->s2 - filter->a1 * next;
    filter->s2 = -filter->a2 * next;
    y[i] = (float)next;
  }
}
