// The CUDA layer of a build without nvcc: there are no devices.

#include "thaw/core/cuda.h"
#include "thaw/core/cuda_memory.h"
#include "thaw/core/error.h"

namespace thaw {

int cuda::device_count() { return 0; }
void cuda::synchronize() {}
void cuda::empty_cache() {}
cuda::MemoryStats cuda::memory_stats() { return {}; }

namespace internal {
namespace {

[[noreturn]] void Refuse() { Fail({"there is no CUDA device: ", WhyNoCuda()}); }

}  // namespace

std::string WhyNoCuda() { return "built without CUDA"; }
CudaDeviceGuard::CudaDeviceGuard(int /*index*/) { Refuse(); }
CudaDeviceGuard::~CudaDeviceGuard() = default;
int CudaDeviceOfStream() { return -1; }
OwnedCudaStream::OwnedCudaStream() { Refuse(); }
OwnedCudaStream::~OwnedCudaStream() = default;
void CudaOrderStreams(cuda::Stream /*earlier*/, cuda::Stream /*later*/) {}

bool CudaIsCapturing() { return false; }
void CheckCudaLaunch() {}
int CudaCurrentDevice() { Refuse(); }
int CudaMultiprocessors() { Refuse(); }
CudaAllocation CudaAllocate(int /*device*/, int64_t /*bytes*/) { Refuse(); }
void CudaFree(CudaBlock* /*block*/) noexcept {}
void CudaRecordStream(CudaBlock* /*block*/, cuda::Stream /*stream*/) { Refuse(); }
void CudaCopyBytes(void* /*to*/, const void* /*from*/, int64_t /*bytes*/) { Refuse(); }
void CudaStoreElement(void* /*to*/, const void* /*element*/, int64_t /*bytes*/) { Refuse(); }
void CudaCopyStrided(const StridedView& /*to*/, const StridedView& /*from*/,
                     IntArrayRef /*sizes*/) {
  Refuse();
}

}  // namespace internal
}  // namespace thaw
