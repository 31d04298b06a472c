// The process that runs kernels, so that the engine outlives whatever they do.

#ifndef THAW_CHECK_RUN_WORKER_H_
#define THAW_CHECK_RUN_WORKER_H_

#include <string>
#include <string_view>

namespace thaw::check {

// The engine starts its own program again as `PROGRAM worker PLUGIN`. Every program that links the
// engine must answer that by calling ServeAsWorker.
inline constexpr std::string_view kWorkerVerb = "worker";

// If this variable is set, a worker makes its CUDA context as it starts.
inline constexpr const char* kWakesGpu = "THAW_WORKER_WAKES_GPU";

// Answers the engine until it goes away. `plugin` is Subject::plugin(). Returns the exit status.
int ServeAsWorker(const std::string& plugin);

// The same in a child of check/host/nursery.py, which calls it through ctypes. It never returns.
extern "C" void thawpy_serve();

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_WORKER_H_
