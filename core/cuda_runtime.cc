#include <bitset>
#include <memory>

#include "thaw/core/cuda.h"
#include "thaw/core/cuda_check.h"
#include "thaw/core/cuda_memory.h"
#include "thaw/core/error.h"

namespace thaw {
namespace {

struct Devices {
  int count = 0;
  cudaError_t status = cudaSuccess;
};

const Devices& FindDevices() {
  static const Devices devices = [] {
    Devices found;
    found.status = cudaGetDeviceCount(&found.count);
    if (found.status != cudaSuccess) {
      found.count = 0;
      static_cast<void>(cudaGetLastError());
    }
    return found;
  }();
  return devices;
}

// Both are kept only on a machine with several GPUs.
constinit thread_local int open_guards = 0;
constinit thread_local std::bitset<256> visited;  // The GPUs that a guard has switched away from.

void WaitForVisitedDevices() {
  for (int index = 0; index < cuda::device_count() && visited.any(); ++index) {
    if (!visited[index]) continue;
    {
      const internal::CudaDeviceGuard device(index);
      THAW_CUDA_CHECK(cudaStreamSynchronize(nullptr));
    }
    visited[index] = false;
  }
}

}  // namespace

int cuda::device_count() { return FindDevices().count; }

void cuda::synchronize() {
  if (!is_available()) return;
  THAW_CUDA_CHECK(cudaStreamSynchronize(current_stream()));
  // Inside a guard the caller is thaw itself, which has chosen the GPU that it waits for.
  if (current_stream() == nullptr && open_guards == 0) WaitForVisitedDevices();
}

namespace internal {

std::string WhyNoCuda() {
  const cudaError_t status = FindDevices().status;
  if (status == cudaErrorInsufficientDriver) return "no NVIDIA driver, or one too old";
  return cudaGetErrorString(status);
}

CudaDeviceGuard::CudaDeviceGuard(int index) {
  const int count = cuda::device_count();
  THAW_CHECK(count > 0, "there is no CUDA device: ", WhyNoCuda());
  THAW_CHECK(index >= 0 && index < count, "there is no cuda:", index, "; found ", count, " GPU(s)");
  if (count == 1) return;
  int current = 0;
  THAW_CUDA_CHECK(cudaGetDevice(&current));
  if (current != index) THAW_CUDA_CHECK(cudaSetDevice(index));
  previous_ = current;
  ++open_guards;
}

// A destructor cannot throw; a failure here is the context's, and the next call reports it.
CudaDeviceGuard::~CudaDeviceGuard() {
  if (previous_ < 0) return;
  --open_guards;
  // It asks again, since a kernel may have changed the device and not put it back.
  int current = previous_;
  static_cast<void>(cudaGetDevice(&current));
  if (current == previous_) return;
  visited[current] = true;
  static_cast<void>(cudaSetDevice(previous_));
}

int CudaDeviceOfStream() {
  int device = -1;
#if CUDART_VERSION >= 12080
  if (cuda::current_stream() != nullptr && cuda::device_count() > 1 && !CudaIsCapturing()) {
    THAW_CUDA_CHECK(cudaStreamGetDevice(cuda::current_stream(), &device));
  }
#endif
  return device;
}

OwnedCudaStream::OwnedCudaStream() {
  THAW_CUDA_CHECK(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
}

OwnedCudaStream::~OwnedCudaStream() { static_cast<void>(cudaStreamDestroy(stream_)); }

void CudaOrderStreams(cuda::Stream earlier, cuda::Stream later) {
  if (earlier == later) return;
  cudaEvent_t event = nullptr;
  THAW_CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  const std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> owner(event, cudaEventDestroy);
  THAW_CUDA_CHECK(cudaEventRecord(event, earlier));
  THAW_CUDA_CHECK(cudaStreamWaitEvent(later, event));
}

bool CudaIsCapturing() {
  if (cuda::current_stream() == nullptr) return false;  // The default stream cannot be captured.
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  THAW_CUDA_CHECK(cudaStreamIsCapturing(cuda::current_stream(), &status));
  return status != cudaStreamCaptureStatusNone;
}

int CudaCurrentDevice() {
  THAW_CHECK(cuda::is_available(), "there is no CUDA device: ", WhyNoCuda());
  int device = 0;
  THAW_CUDA_CHECK(cudaGetDevice(&device));
  return device;
}

int CudaMultiprocessors() {
  int count = 0;
  THAW_CUDA_CHECK(
      cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, CudaCurrentDevice()));
  return count;
}

void CudaCopyBytes(void* to, const void* from, int64_t bytes) {
  THAW_CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cuda::current_stream()));
}

}  // namespace internal
}  // namespace thaw
