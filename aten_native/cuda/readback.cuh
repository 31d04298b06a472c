// How a kernel tells the host something, without the host waiting for the kernels after it.

#ifndef THAW_ATEN_NATIVE_CUDA_READBACK_CUH_
#define THAW_ATEN_NATIVE_CUDA_READBACK_CUH_

#include <cuda_runtime.h>

#include <cstdint>
#include <string_view>

namespace thaw::native::cuda {

// A thread has at most one at a time.
class Readback {
 public:
  static constexpr int kWords = 1024;

  // Throws during a graph's capture, in which there is nothing to wait for. `why` says what is
  // read.
  Readback(std::string_view op, std::string_view why);
  Readback(const Readback&) = delete;
  Readback& operator=(const Readback&) = delete;

  // In the host's memory, which a kernel can write. They hold what the last call left.
  int64_t* words() const;

  // Wait returns once the work that was queued before Mark is done.
  void Mark() const;
  void Wait() const;

 private:
  struct Mailbox;
  Mailbox& mailbox_;
};

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_READBACK_CUH_
