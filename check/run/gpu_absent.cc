// gpu.h and the GPU's half of sift.h, in a build without nvcc, where no CUDA row is ever run.

#include "thaw/check/run/gpu.h"
#include "thaw/check/run/sift.h"
#include "thaw/core/cuda.h"

namespace thaw::check {
namespace {

[[noreturn]] void Refuse() { internal::Fail({internal::WhyNoCuda()}); }

}  // namespace

Region MapOnGpu(int64_t /*bytes*/) { Refuse(); }
Region StretchOnGpu(int64_t /*block_bytes*/) { Refuse(); }
TensorBase BytesForCopies(int64_t /*count*/) { Refuse(); }
void FillOnGpu(void* /*data*/, int /*byte*/, int64_t /*bytes*/) { Refuse(); }
void PoisonSharedMemory(int /*byte*/) { Refuse(); }
std::optional<Fault> FinishOnGpu() { Refuse(); }
std::string GpuName() { return ""; }
double TimeOnGpu(const std::function<void()>& /*queue*/) { Refuse(); }
void CountOnGpu(const SweptChunk& /*chunk*/) { Refuse(); }
Sifted SiftOnGpu(const Mesh& /*mesh*/, const SweptChunk& /*chunk*/) { Refuse(); }
StreamHold::StreamHold() { Refuse(); }
StreamHold::~StreamHold() = default;

}  // namespace thaw::check
