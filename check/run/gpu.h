// What a worker needs of CUDA, beyond what core has.

#ifndef THAW_CHECK_RUN_GPU_H_
#define THAW_CHECK_RUN_GPU_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "thaw/check/run/protocol.h"
#include "thaw/check/run/region.h"

namespace thaw::check {

// `bytes` is a multiple of Region::kGuard.
Region MapOnGpu(int64_t bytes);
Region StretchOnGpu(int64_t block_bytes);

// Bytes on the host which, unless they are many, the GPU can copy without the host waiting.
TensorBase BytesForCopies(int64_t count);

// Queued on the current stream.
void FillOnGpu(void* data, int byte, int64_t bytes);

// Likewise. It fills the shared memory of every multiprocessor, which keeps what it holds from one
// launch to the next.
void PoisonSharedMemory(int byte);

// Waits for every stream. After a fault, CUDA is of no more use to the process.
std::optional<Fault> FinishOnGpu();

// Empty if there is no GPU.
std::string GpuName();

// The seconds between two events on the current stream, with what `queue` puts there between them.
double TimeOnGpu(const std::function<void()>& queue);

// Holds back the current stream while it is in scope, or for a few milliseconds if the kernel waits
// for the stream. Work that goes to another stream meanwhile runs first.
class StreamHold {
 public:
  StreamHold();
  StreamHold(const StreamHold&) = delete;
  StreamHold& operator=(const StreamHold&) = delete;
  ~StreamHold();

 private:
  std::shared_ptr<std::atomic<bool>> released_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_GPU_H_
