#include <cstddef>

#include "gpu.cuh"

namespace {

constexpr int kWarp = 32;
constexpr int kWidestHead = 128;

// Every lane gets the result.
__device__ float WarpSum(float x) {
  for (int lane = kWarp / 2; lane > 0; lane /= 2) x += __shfl_xor_sync(~0U, x, lane);
  return x;
}

__device__ float WarpMax(float x) {
  for (int lane = kWarp / 2; lane > 0; lane /= 2) x = fmaxf(x, __shfl_xor_sync(~0U, x, lane));
  return x;
}

__global__ void Softmax(const float* x, float* y, int n) {
  x += size_t{blockIdx.x} * n;
  y += size_t{blockIdx.x} * n;
  float greatest = -INFINITY;
  for (int i = threadIdx.x; i < n; i += kWarp) greatest = fmaxf(greatest, x[i]);
  greatest = WarpMax(greatest);
  float total = 0;
  for (int i = threadIdx.x; i < n; i += kWarp) total += expf(x[i] - greatest);
  total = WarpSum(total);
  for (int i = threadIdx.x; i < n; i += kWarp) y[i] = expf(x[i] - greatest) / total;
}

__global__ void LayerNorm(const float* x, const float* weight, float* y, int n, float eps) {
  x += size_t{blockIdx.x} * n;
  y += size_t{blockIdx.x} * n;
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += kWarp) sum += x[i];
  const float mean = WarpSum(sum) / n;
  float squares = 0;
  for (int i = threadIdx.x; i < n; i += kWarp) squares += (x[i] - mean) * (x[i] - mean);
  const float inverse = rsqrtf(WarpSum(squares) / n + eps);
  for (int i = threadIdx.x; i < n; i += kWarp) {
    y[i] = (x[i] - mean) * inverse * (weight != nullptr ? weight[i] : 1);
  }
}

// Each lane keeps every 32nd channel of the result in its registers.
__global__ void Attention(const float* q, const float* k, const float* v, float* y, int d) {
  const int i = blockIdx.x;
  float result[kWidestHead / kWarp] = {};
  float greatest = -INFINITY;
  float total = 0;
  for (int j = 0; j <= i; ++j) {
    float dot = 0;
    for (int c = threadIdx.x; c < d; c += kWarp) dot += q[i * d + c] * k[j * d + c];
    const float score = WarpSum(dot) * rsqrtf(d);
    const float next = fmaxf(greatest, score);
    const float shrink = expf(greatest - next);
    const float share = expf(score - next);
    for (int c = threadIdx.x; c < d; c += kWarp) {
      result[c / kWarp] = result[c / kWarp] * shrink + share * v[j * d + c];
    }
    total = total * shrink + share;
    greatest = next;
  }
  for (int c = threadIdx.x; c < d; c += kWarp) y[i * d + c] = result[c / kWarp] / total;
}

}  // namespace

void gpu_softmax(const float* x, float* y, int rows, int n, cudaStream_t stream) {
  if (rows > 0) Softmax<<<rows, kWarp, 0, stream>>>(x, y, n);
}

void gpu_layer_norm(const float* x, const float* weight, float* y, int rows, int n, float eps,
                    cudaStream_t stream) {
  if (rows > 0) LayerNorm<<<rows, kWarp, 0, stream>>>(x, weight, y, n, eps);
}

void gpu_attention(const float* q, const float* k, const float* v, float* y, int t, int d,
                   cudaStream_t stream) {
  if (t > 0) Attention<<<t, kWarp, 0, stream>>>(q, k, v, y, d);
}
