#include <curand_kernel.h>
#include <curand_mtgp32_host.h>

#include <map>
#include <memory>

#include "thaw/legacy_thc/THCApply.cuh"

namespace legacy_thc {
namespace {

// MTGP32 makes 256 words at a time, one for each thread of a block, and cuRAND has parameters for
// 200 such generators. Block j owns generator j.
constexpr int kRandomThreads = MTGPDC_FLOOR_2P;
constexpr int kRandomBlocks = CURAND_NUM_MTGP32_PARAMS;

// The generators on one device.
class DeviceGenerators {
 public:
  explicit DeviceGenerators(uint64_t seed) {
    Memory* memory = nullptr;
    THCudaCheck(cudaMalloc(&memory, sizeof(Memory)));
    memory_.reset(memory);
    cudaEvent_t event = nullptr;
    THCudaCheck(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    lastUse_.reset(event);
    if (curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, &memory->parameters) !=
            CURAND_STATUS_SUCCESS ||
        curandMakeMTGP32KernelState(memory->states, mtgp32dc_params_fast_11213, &memory->parameters,
                                    kRandomBlocks, seed) != CURAND_STATUS_SUCCESS) {
      THCudaCheck(cudaGetLastError());
      THError("cuRAND could not set up MTGP32");
    }
    // cuRAND's copies may still be on their way, on the default stream.
    THCudaCheck(cudaEventRecord(event, cudaStreamLegacy));
  }

  // Calls launch(states) for work on `stream`, ordered behind all earlier work on the states.
  template <typename Launch>
  void use(cudaStream_t stream, const Launch& launch) {
    THCudaCheck(cudaStreamWaitEvent(stream, lastUse_.get()));
    launch(memory_->states);
    THCudaCheck(cudaGetLastError());
    THCudaCheck(cudaEventRecord(lastUse_.get(), stream));
  }

 private:
  struct Memory {
    mtgp32_kernel_params parameters;
    curandStateMtgp32 states[kRandomBlocks];
  };

  // A failure here has nobody to tell: it is an earlier kernel's, or the process is ending.
  struct Release {
    void operator()(Memory* memory) const { cudaFree(memory); }
    void operator()(cudaEvent_t event) const {
      cudaEventSynchronize(event);
      cudaEventDestroy(event);
    }
  };

  // In this order, so that the last use is waited for before the memory goes.
  std::unique_ptr<Memory, Release> memory_;
  std::unique_ptr<CUevent_st, Release> lastUse_;
};

}  // namespace
}  // namespace legacy_thc

struct THCGenerator {
  uint64_t seed;
  std::map<int, legacy_thc::DeviceGenerators> devices;
};

THCGenerator* THCGenerator_new(uint64_t seed) { return new THCGenerator{seed, {}}; }

void THCGenerator_free(THCGenerator* self) { delete self; }

namespace legacy_thc {
namespace {

// MTGP32 advances a whole block at once, so the threads past the end draw too.
template <typename T, typename Distribution>
__global__ void __launch_bounds__(kRandomThreads)
    drawKernel(curandStateMtgp32* states, T* result, int64_t count, Distribution distribution) {
  const int64_t rounded = ceilDiv(count, kRandomThreads) * kRandomThreads;
  for (int64_t i = blockIdx.x * kRandomThreads + threadIdx.x; i < rounded;
       i += kRandomThreads * kRandomBlocks) {
    const T value = distribution(&states[blockIdx.x]);
    if (i < count) result[i] = value;
  }
}

// `self` is contiguous and not empty.
template <typename Tensor, typename Distribution>
void draw(THCState* state, Tensor* self, Distribution distribution) {
  THArgCheck(state->generator != nullptr, 1, "the state has no generator");
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  THCudaCheck(cudaStreamIsCapturing(state->stream, &capture));
  if (capture != cudaStreamCaptureStatusNone) {
    THError("THC's random ops cannot be captured in a CUDA graph");
  }
  int device = 0;
  THCudaCheck(cudaGetDevice(&device));
  THCGenerator& generator = *state->generator;
  DeviceGenerators& generators =
      generator.devices.try_emplace(device, generator.seed).first->second;

  const int64_t count = THShape_nElement(&self->shape);
  const auto blocks =
      static_cast<unsigned>(std::min<int64_t>(ceilDiv(count, kRandomThreads), kRandomBlocks));
  generators.use(state->stream, [&](curandStateMtgp32* states) {
    drawKernel<<<blocks, kRandomThreads, 0, state->stream>>>(states, dataOf(self), count,
                                                             distribution);
  });
}

template <typename T>
struct Geometric {
  __device__ T operator()(curandStateMtgp32* generator) const {
    if constexpr (std::is_same_v<T, double>) {
      return ceil(log(curand_uniform_double(generator)) / log(1 - p));
    } else {
      return narrow<T>(ceilf(static_cast<float>(logf(curand_uniform(generator)) / log(1 - p))));
    }
  }
  double p;
};

// In (0, 1], as a float unless T is double.
template <typename T>
__device__ auto drawUniform(curandStateMtgp32* generator) {
  if constexpr (std::is_same_v<T, double>) {
    return curand_uniform_double(generator);
  } else {
    return curand_uniform(generator);
  }
}

template <typename T>
struct Bernoulli {
  __device__ T operator()(curandStateMtgp32* generator) const {
    return narrow<T>(static_cast<Widened<T>>(drawUniform<T>(generator) <= p));
  }
  double p;
};

template <typename T>
struct Uniform {
  __device__ T operator()(curandStateMtgp32* generator) const {
    const double x = drawUniform<T>(generator);
    return narrow<T>(static_cast<Widened<T>>((x == 1 ? 0 : x) * (b - a) + a));
  }
  double a;
  double b;
};

template <typename T>
struct Normal {
  __device__ T operator()(curandStateMtgp32* generator) const {
    if constexpr (std::is_same_v<T, double>) {
      return curand_normal_double(generator) * stdv + mean;
    } else {
      return narrow<T>(static_cast<float>(curand_normal(generator) * stdv + mean));
    }
  }
  double mean;
  double stdv;
};

template <typename T>
struct Exponential {
  __device__ T operator()(curandStateMtgp32* generator) const {
    return narrow<T>(static_cast<Widened<T>>(-1 / lambda * log(drawUniform<T>(generator))));
  }
  double lambda;
};

}  // namespace
}  // namespace legacy_thc

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCRandom.inc"
#include "thaw/legacy_th/THEachType.h"
