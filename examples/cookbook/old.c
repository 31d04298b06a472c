#include <math.h>

#include "kernels.h"

void old_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  for (ptrdiff_t i = 0; i < m; ++i) {
    for (ptrdiff_t j = 0; j < n; ++j) {
      float sum = 0;
      for (ptrdiff_t p = 0; p < k; ++p) sum += a[i * k + p] * b[p * n + j];
      c[i * n + j] = sum;
    }
  }
}

void old_conv2d(const float* x, const float* w, const float* bias, float* y, int channels,
                int height, int width, int filters, int taps, int stride, int pad) {
  for (int f = 0; f < filters; ++f) {
    for (int top = -pad; top + taps <= height + pad; top += stride) {
      for (int left = -pad; left + taps <= width + pad; left += stride) {
        float sum = bias ? bias[f] : 0;
        for (int tap = 0; tap < channels * taps * taps; ++tap) {
          const int row = top + tap / taps % taps;
          const int column = left + tap % taps;
          if (row < 0 || row >= height || column < 0 || column >= width) continue;
          sum += x[(tap / (taps * taps) * height + row) * width + column] *
                 w[f * channels * taps * taps + tap];
        }
        *y++ = sum;
      }
    }
  }
}

void old_softmax(const float* x, float* y, size_t rows, size_t n) {
  for (size_t row = 0; row < rows; ++row, x += n, y += n) {
    float greatest = -INFINITY;
    for (size_t i = 0; i < n; ++i) greatest = fmaxf(greatest, x[i]);
    float total = 0;
    for (size_t i = 0; i < n; ++i) total += y[i] = expf(x[i] - greatest);
    for (size_t i = 0; i < n; ++i) y[i] /= total;
  }
}

void old_layer_norm(const float* x, const float* weight, float* y, int rows, int n, float eps) {
  for (int row = 0; row < rows; ++row, x += n, y += n) {
    float mean = 0;
    for (int i = 0; i < n; ++i) mean += x[i];
    mean /= (float)n;
    float squares = 0;
    for (int i = 0; i < n; ++i) squares += (x[i] - mean) * (x[i] - mean);
    const float deviation = sqrtf(squares / (float)n + eps);
    for (int i = 0; i < n; ++i) y[i] = (x[i] - mean) / deviation * (weight ? weight[i] : 1);
  }
}

void old_attention(const float* q, const float* k, const float* v, float* y, int t, int d,
                   float* scores) {
  for (int i = 0; i < t; ++i) {
    for (int j = 0; j <= i; ++j) {
      float dot = 0;
      for (int c = 0; c < d; ++c) dot += q[i * d + c] * k[j * d + c];
      scores[j] = dot / sqrtf((float)d);
    }
    old_softmax(scores, scores, 1, i + 1);
    old_matmul(scores, v, &y[(ptrdiff_t)i * d], 1, d, i + 1);
  }
}

void old_rope(const float* x, const int32_t* position, float* y, int t, int pairs) {
  for (int row = 0; row < t; ++row) {
    for (int p = 0; p < pairs; ++p, x += 2, y += 2) {
      const float angle = (float)position[row] * powf(10000, (float)-p / (float)pairs);
      y[0] = x[0] * cosf(angle) - x[1] * sinf(angle);
      y[1] = x[1] * cosf(angle) + x[0] * sinf(angle);
    }
  }
}

void old_adamw(float* p, float* m, float* v, const float* g, size_t n, float lr, int step) {
  const float first = (float)(1 - pow(0.9, step));
  const float second = (float)(1 - pow(0.999, step));
  for (size_t i = 0; i < n; ++i) p[i] -= lr * 0.01F * p[i];
  for (size_t i = 0; i < n; ++i) m[i] = 0.9F * m[i] + 0.1F * g[i];
  for (size_t i = 0; i < n; ++i) v[i] = 0.999F * v[i] + 0.001F * g[i] * g[i];
  for (size_t i = 0; i < n; ++i) p[i] -= lr * (m[i] / first) / (sqrtf(v[i] / second) + 1e-8F);
}

void old_quantize(const float* x, Block* blocks, size_t count) {
  for (Block* block = blocks; block < blocks + count; ++block, x += kBlockLength) {
    float greatest = 0;
    for (int i = 0; i < kBlockLength; ++i) greatest = fmaxf(greatest, fabsf(x[i]));
    block->scale = fmaxf(greatest / 127, 1e-30F);
    for (int i = 0; i < kBlockLength; ++i) block->q[i] = (int8_t)roundf(x[i] / block->scale);
  }
}

float old_block_dot(const Block* blocks, const float* x, size_t count) {
  float sum = 0;
  for (const Block* block = blocks; block < blocks + count; ++block) {
    for (int i = 0; i < kBlockLength; ++i) sum += block->scale * (float)block->q[i] * *x++;
  }
  return sum;
}

void old_embedding(const float* table, const int64_t* index, float* y, size_t n, size_t d) {
  for (size_t i = 0; i < n * d; ++i) y[i] = table[index[i / d] * d + i % d];
}

void old_top_k(const float* x, int n, int k, int32_t* index) {
  for (int rank = 0; rank < k; ++rank) {
    const int last = rank > 0 ? index[rank - 1] : -1;
    int best = -1;
    for (int i = 0; i < n; ++i) {
      const int is_left = last < 0 || x[i] < x[last] || (x[i] == x[last] && i > last);
      if (is_left && (best < 0 || x[i] > x[best])) best = i;
    }
    index[rank] = best;
  }
}

size_t old_keep_positive(const float* x, size_t n, float* y) {
  size_t kept = 0;
  for (size_t i = 0; i < n; ++i) {
    if (x[i] > 0) y[kept++] = x[i];
  }
  return kept;
}

void old_resonate(const float* x, float* y, size_t n, float a1, float a2) {
  double last = 0;
  double before = 0;
  for (size_t i = 0; i < n; ++i) {
    const double next = x[i] - a1 * last - a2 * before;
    before = last;
    last = next;
    y[i] = (float)next;
  }
}
