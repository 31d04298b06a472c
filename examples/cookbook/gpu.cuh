// Three of the kernels on a GPU, each with a warp for a row.

#ifndef COOKBOOK_GPU_CUH_
#define COOKBOOK_GPU_CUH_

#include <cuda_runtime.h>

void gpu_softmax(const float* x, float* y, int rows, int n, cudaStream_t stream);
void gpu_layer_norm(const float* x, const float* weight, float* y, int rows, int n, float eps,
                    cudaStream_t stream);
// d is at most 128.
void gpu_attention(const float* q, const float* k, const float* v, float* y, int t, int d,
                   cudaStream_t stream);

#endif  // COOKBOOK_GPU_CUH_
