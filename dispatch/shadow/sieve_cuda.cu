#include <algorithm>

#include "thaw/core/cuda_check.h"
#include "thaw/dispatch/shadow/sieve.h"

namespace thaw::internal::shadow {
namespace {

constexpr int kThreads = 256;
constexpr int kBlocksPerMultiprocessor = 8;

template <typename Test, typename T>
__global__ void SieveKernel(Test test, const T* a, const T* b, int64_t count, int32_t* any_failed) {
  const int64_t threads = int64_t{gridDim.x} * blockDim.x;
  bool failed = false;
  for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads) {
    failed |= !test(a[i], b[i]);
  }
  if (__syncthreads_or(failed) != 0 && threadIdx.x == 0) atomicOr(any_failed, 1);
}

template <typename Test>
void Launch(const Test& test, const void* a, const void* b, const TensorBase& like,
            int32_t* any_failed) {
  const int64_t count = like.numel();
  const auto blocks = static_cast<unsigned>(std::min<int64_t>(
      (count - 1) / kThreads + 1, CudaMultiprocessors() * kBlocksPerMultiprocessor));
  VisitDtype(like.dtype(), [&](auto type) {
    using T = Stored<typename decltype(type)::type>;
    SieveKernel<<<blocks, kThreads, 0, cuda::current_stream()>>>(
        test, static_cast<const T*>(a), static_cast<const T*>(b), count, any_failed);
  });
  THAW_CUDA_CHECK(cudaGetLastError());
}

}  // namespace

bool AllPassOnGpu(const Sieve& sieve, const void* a, const void* b, const TensorBase& like) {
  const TensorBase flag = TensorBase::empty({1}, Dtype::kInt32, like.device());
  auto* any_failed = static_cast<int32_t*>(flag.data_ptr());
  THAW_CUDA_CHECK(cudaMemsetAsync(any_failed, 0, sizeof(int32_t), cuda::current_stream()));
  std::visit([&](const auto& test) { Launch(test, a, b, like, any_failed); }, sieve);
  return flag.item<int32_t>() == 0;
}

RelaxedCapture::RelaxedCapture() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  THAW_CUDA_CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  previous_ = mode;
}

RelaxedCapture::~RelaxedCapture() {
  auto mode = static_cast<cudaStreamCaptureMode>(previous_);
  // A destructor cannot report a failure, and must not leave it for the next launch to find.
  if (cudaThreadExchangeStreamCaptureMode(&mode) != cudaSuccess) cudaGetLastError();
}

}  // namespace thaw::internal::shadow
