#include <map>

#include "thaw/aten_native/cuda/readback.cuh"
#include "thaw/core/cuda.h"
#include "thaw/core/cuda_check.h"
#include "thaw/core/error.h"

namespace thaw::native::cuda {

struct Readback::Mailbox {
  // Of this thread, on the current device.
  static Mailbox& Get(std::string_view op, std::string_view why) {
    THAW_CHECK(!internal::CudaIsCapturing(), op, ": ", why,
               ", which cannot be captured in a CUDA graph");
    thread_local std::map<int, Mailbox> mailboxes;
    int device = 0;
    THAW_CUDA_CHECK(cudaGetDevice(&device));
    Mailbox& mailbox = mailboxes[device];
    if (mailbox.words == nullptr)
      THAW_CUDA_CHECK(cudaMallocHost(&mailbox.words, kWords * sizeof(int64_t)));
    if (mailbox.event == nullptr)
      THAW_CUDA_CHECK(cudaEventCreateWithFlags(&mailbox.event, cudaEventDisableTiming));
    return mailbox;
  }

  Mailbox() = default;
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  // These fail harmlessly if CUDA has shut down.
  ~Mailbox() {
    if (event != nullptr) cudaEventDestroy(event);
    cudaFreeHost(words);
  }

  int64_t* words = nullptr;
  cudaEvent_t event = nullptr;
};

Readback::Readback(std::string_view op, std::string_view why) : mailbox_(Mailbox::Get(op, why)) {}

int64_t* Readback::words() const { return mailbox_.words; }

void Readback::Mark() const {
  THAW_CUDA_CHECK(cudaEventRecord(mailbox_.event, thaw::cuda::current_stream()));
}

void Readback::Wait() const { THAW_CUDA_CHECK(cudaEventSynchronize(mailbox_.event)); }

}  // namespace thaw::native::cuda
