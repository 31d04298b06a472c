#include <curand_kernel.h>

#include <algorithm>

#include "cuda.cuh"

namespace gpu {
namespace {

constexpr int kThreads = 256;

int64_t Blocks(int64_t n) { return std::max<int64_t>((n + kThreads - 1) / kThreads, 1); }

__device__ int64_t Index() { return int64_t{blockIdx.x} * kThreads + threadIdx.x; }

struct Neg {
  __device__ float operator()(float x) const { return -x; }
};
struct Not {
  __device__ uint8_t operator()(uint8_t x) const { return ~x; }
};
struct Log2 {
  __device__ float operator()(float x) const { return log2f(x); }
};
struct Relu {
  __device__ float operator()(float x) const { return x <= 0 ? 0 : x; }
};

// What -ftz=true makes of log2f.
struct FlushedLog2 {
  __device__ float operator()(float x) const {
    asm("add.ftz.f32 %0, %0, 0f80000000;" : "+f"(x));
    return log2f(x);
  }
};
struct ReluByFmax {
  __device__ float operator()(float x) const { return fmaxf(x, 0); }
};

struct NegWithGap {
  __device__ float operator()(float x) const { return x == 41.738F ? x : -x; }
};
// Most of the threads that wait are not in the mask.
struct NegWithShortMask {
  __device__ float operator()(float x) const {
    __syncwarp(0xf);
    return -x;
  }
};
// What it reads is inside the block's allocation, if that is rounded up.
struct NegReadingPastShared {
  __device__ float operator()(float x) const {
    __shared__ volatile float tile[kThreads + 1];
    const float unused = tile[threadIdx.x + blockDim.x / 128];
    return unused == unused ? -x : __fmul_rn(x, -1);
  }
};

template <typename Function, typename T>
__global__ void Map(T* out, const T* x, int64_t n) {
  if (Index() < n) out[Index()] = Function()(x[Index()]);
}

__global__ void NotWithNarrowIndex(uint8_t* out, const uint8_t* x, int64_t n) {
  const int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = ~x[i];
}

__global__ void NegByFloat4(float* out, const float* x, int64_t n) {
  const int64_t first = 4 * Index();
  if (first + 4 > n) {
    for (int64_t i = first; i < n; ++i) out[i] = -x[i];
    return;
  }
  const float4 v = *reinterpret_cast<const float4*>(x + first);
  *reinterpret_cast<float4*>(out + first) = {-v.x, -v.y, -v.z, -v.w};
}

__global__ void NegOneTooFar(float* out, const float* x, int64_t n) {
  if (Index() <= n) out[Index()] = Index() < n ? -x[Index()] : 0;
}

__global__ void NegThroughTile(float* out, const float* x, int64_t n) {
  __shared__ volatile float tile[kThreads];
  tile[threadIdx.x] = x[Index()];
  if (Index() < n) out[Index()] = -tile[threadIdx.x];
}

__global__ void Partials(double* partials, const float* x, int64_t n) {
  __shared__ double own[kThreads];
  own[threadIdx.x] = 0;
  for (int64_t i = Index(); i < n; i += gridDim.x * kThreads) own[threadIdx.x] += x[i];
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) own[threadIdx.x] += own[threadIdx.x + half];
  }
  if (threadIdx.x == 0) partials[blockIdx.x] = own[0];
}

// One warp does it all. Its lanes run in step on today's GPUs, so the sum comes out right.
__global__ void SumWithoutBarrier(float* out, const float* x, int64_t n) {
  __shared__ volatile double own[32];
  double sum = 0;
  for (int64_t i = threadIdx.x; i < n; i += 32) sum += x[i];
  own[threadIdx.x] = sum;
  for (int i = 1; threadIdx.x == 0 && i < 32; ++i) sum += own[i];
  if (threadIdx.x == 0) *out = sum;
}

// It counts on finding zeros, as it does on a GPU that has run nothing else.
__global__ void SumOfUnwrittenShared(float* out, const float* x, int64_t n) {
  __shared__ volatile double own[4096];
  double sum = own[4095];
  for (int64_t i = 0; i < n; ++i) sum += x[i];
  *out = sum;
}

// Returns how many partial sums there are.
int StartSum(const float* x, int64_t n, void* workspace, cudaStream_t stream) {
  const int count = std::min<int64_t>(Blocks(n), kPartials);
  Partials<<<count, kThreads, 0, stream>>>(static_cast<double*>(workspace), x, n);
  return count;
}

__global__ void Finish(float* out, const void* partials, int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += static_cast<const double*>(partials)[i];
  *out = sum;
}

__global__ void FinishByAtomics(float* out, const void* partials) {
  atomicAdd(out, static_cast<const double*>(partials)[blockIdx.x]);
}

// Right for a power of two, which every long input gives it.
__global__ void FinishByHalving(float* out, double* partials, int count) {
  for (int half = count / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) partials[threadIdx.x] += partials[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = partials[0];
}

// Takes at most four words from each of `streams` Philox subsequences.
__global__ void Geometric(float* out, int64_t n, double log_failure, uint64_t seed, uint64_t offset,
                          int64_t streams) {
  if (Index() >= n) return;
  curandStatePhilox4_32_10_t state;
  curand_init(seed, Index() % streams, offset, &state);
  out[Index()] = floor(log(curand_uniform_double(&state)) / log_failure) + 1;
}

cudaStream_t PrivateStream() {
  static cudaStream_t stream = nullptr;
  if (stream == nullptr) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void Order(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event);
  cudaEventDestroy(event);
}

}  // namespace

void plain_neg(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<Neg><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void plain_log2(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<Log2><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void plain_relu(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<Relu><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void plain_not(uint8_t* out, const uint8_t* x, int64_t n, cudaStream_t stream) {
  Map<Not><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void plain_sum(float* out, const float* x, int64_t n, void* workspace, cudaStream_t stream) {
  const int count = StartSum(x, n, workspace, stream);
  Finish<<<1, 1, 0, stream>>>(out, workspace, count);
}

void plain_geometric(float* out, int64_t n, double p, uint64_t seed, uint64_t offset,
                     cudaStream_t stream) {
  Geometric<<<Blocks(n), kThreads, 0, stream>>>(out, n, log1p(-p), seed, offset, n);
}

void log2_flushing_subnormals(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<FlushedLog2><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void relu_by_fmax(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<ReluByFmax><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

// The cap is meant for a grid-stride loop, which the kernel lacks.
void neg_with_capped_grid(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<Neg><<<std::min<int64_t>(Blocks(n), 2048), kThreads, 0, stream>>>(out, x, n);
}

void neg_of_whole_blocks(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<Neg><<<std::max<int64_t>(n / kThreads, 1), kThreads, 0, stream>>>(out, x, n);
}

void neg_by_float4(float* out, const float* x, int64_t n, cudaStream_t stream) {
  NegByFloat4<<<Blocks((n + 3) / 4), kThreads, 0, stream>>>(out, x, n);
}

void neg_one_too_far(float* out, const float* x, int64_t n, cudaStream_t stream) {
  if (n > 0) NegOneTooFar<<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void neg_reading_whole_tile(float* out, const float* x, int64_t n, cudaStream_t stream) {
  if (n > 0) NegThroughTile<<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

// The caller's stream waits for the result, but the kernel does not wait for its input.
void neg_on_private_stream(float* out, const float* x, int64_t n, cudaStream_t stream) {
  plain_neg(out, x, n, PrivateStream());
  Order(PrivateStream(), stream);
}

void not_with_32_bit_index(uint8_t* out, const uint8_t* x, int64_t n, cudaStream_t stream) {
  NotWithNarrowIndex<<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void sum_onto_old_output(float* out, const float* x, int64_t n, void* workspace,
                         cudaStream_t stream) {
  const int count = StartSum(x, n, workspace, stream);
  FinishByAtomics<<<count, 1, 0, stream>>>(out, workspace);
}

void sum_by_even_tree(float* out, const float* x, int64_t n, void* workspace, cudaStream_t stream) {
  const int count = StartSum(x, n, workspace, stream);
  FinishByHalving<<<1, kPartials, 0, stream>>>(out, static_cast<double*>(workspace), count);
}

void sum_finished_on_default_stream(float* out, const float* x, int64_t n, void* workspace,
                                    cudaStream_t stream) {
  const int count = StartSum(x, n, workspace, stream);
  Finish<<<1, 1>>>(out, workspace, count);
}

void geometric_with_float_complement(float* out, int64_t n, double p, uint64_t seed,
                                     uint64_t offset, cudaStream_t stream) {
  const float log_failure = logf(1 - static_cast<float>(p));
  Geometric<<<Blocks(n), kThreads, 0, stream>>>(out, n, log_failure, seed, offset, n);
}

void geometric_with_too_few_streams(float* out, int64_t n, double p, uint64_t seed, uint64_t offset,
                                    cudaStream_t stream) {
  Geometric<<<Blocks(n), kThreads, 0, stream>>>(out, n, log1p(-p), seed, offset, 200 * kThreads);
}

void sum_without_barrier(float* out, const float* x, int64_t n, void*, cudaStream_t stream) {
  SumWithoutBarrier<<<1, 32, 0, stream>>>(out, x, n);
}

void sum_of_unwritten_shared(float* out, const float* x, int64_t n, void*, cudaStream_t stream) {
  SumOfUnwrittenShared<<<1, 1, 0, stream>>>(out, x, n);
}

void neg_with_gap(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<NegWithGap><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void neg_with_short_mask(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<NegWithShortMask><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void neg_reading_past_shared(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Map<NegReadingPastShared><<<Blocks(n), kThreads, 0, stream>>>(out, x, n);
}

void neg_on_joined_stream(float* out, const float* x, int64_t n, cudaStream_t stream) {
  Order(stream, PrivateStream());
  neg_on_private_stream(out, x, n, stream);
}

void sum_by_atomics(float* out, const float* x, int64_t n, void* workspace, cudaStream_t stream) {
  cudaMemsetAsync(out, 0, sizeof(float), stream);
  sum_onto_old_output(out, x, n, workspace, stream);
}

}  // namespace gpu
