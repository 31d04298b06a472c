// Streams and GPU memory. This header needs no CUDA Toolkit, and is the same in a build without
// one, where there are no devices.

#ifndef THAW_CORE_CUDA_H_
#define THAW_CORE_CUDA_H_

#include <cstdint>
#include <string>

struct CUstream_st;

namespace thaw::cuda {

// A cudaStream_t. Null is the default stream.
using Stream = CUstream_st*;

// The number of usable GPUs; 0 without a driver, or in a build without CUDA.
int device_count();

inline bool is_available() { return device_count() > 0; }

// The stream that this thread's CUDA work is queued on: the default one, outside any StreamGuard.
Stream current_stream();

// Queues this thread's work on the caller's stream while it is in scope.
class StreamGuard {
 public:
  explicit StreamGuard(Stream stream);
  StreamGuard(const StreamGuard&) = delete;
  StreamGuard& operator=(const StreamGuard&) = delete;
  ~StreamGuard();

 private:
  Stream previous_;
};

// Waits for the work queued on the current stream. Each GPU has a default stream of its own, so
// outside any StreamGuard it also waits for those of the other GPUs that this thread's calls ran
// on.
void synchronize();

// Returns to the driver the memory that no tensor holds. It waits for the GPU.
void empty_cache();

struct MemoryStats {
  int64_t allocated_bytes = 0;  // Held by tensors.
  int64_t cached_bytes = 0;     // Kept for reuse.
};
MemoryStats memory_stats();

}  // namespace thaw::cuda

namespace thaw::internal {

// Why there are no devices: "built without CUDA", or the runtime's reason.
std::string WhyNoCuda();

// Makes GPU `index` the thread's current device while it is in scope.
class CudaDeviceGuard {
 public:
  explicit CudaDeviceGuard(int index);
  CudaDeviceGuard(const CudaDeviceGuard&) = delete;
  CudaDeviceGuard& operator=(const CudaDeviceGuard&) = delete;
  ~CudaDeviceGuard();

 private:
  int previous_ = -1;  // Negative on a machine with one GPU.
};

// The GPU that the current stream belongs to. It is negative where that need not or cannot be
// asked: for the default stream, on a machine with one GPU, during a capture, and before CUDA 12.8.
int CudaDeviceOfStream();

// A new stream on the current device. It does not wait for the default stream, nor that for it.
class OwnedCudaStream {
 public:
  OwnedCudaStream();
  OwnedCudaStream(const OwnedCudaStream&) = delete;
  OwnedCudaStream& operator=(const OwnedCudaStream&) = delete;
  ~OwnedCudaStream();

  cuda::Stream get() const { return stream_; }

 private:
  cuda::Stream stream_ = nullptr;
};

// Makes work queued on `later` from now on wait for what is now queued on `earlier`.
void CudaOrderStreams(cuda::Stream earlier, cuda::Stream later);

// Whether the current stream is being captured into a CUDA graph.
bool CudaIsCapturing();

// Throws if this thread's last kernel launch failed.
void CheckCudaLaunch();

int CudaCurrentDevice();

// The number of multiprocessors of the current device.
int CudaMultiprocessors();

}  // namespace thaw::internal

#endif  // THAW_CORE_CUDA_H_
