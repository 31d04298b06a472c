#include "thaw/aten_native/cpu/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "thaw/core/cpu.h"
#include "thaw/core/thread_team.h"

// ThreadSanitizer cannot see how libgomp orders its threads, and reports races that are none.
#if defined(__SANITIZE_THREAD__)
#define THAW_WITH_OPENMP 0
#elif defined(__has_feature)
#define THAW_WITH_OPENMP !__has_feature(thread_sanitizer)
#else
#define THAW_WITH_OPENMP 1
#endif

namespace thaw::native::cpu {
namespace {

// Calls task(0) to task(count - 1), which do not throw, on up to `threads` threads. Nothing else in
// the kernels knows of OpenMP.
template <class Task>
void RunTasks(int count, [[maybe_unused]] int threads, const Task& task) {
#if THAW_WITH_OPENMP
  // The team keeps its full size even with fewer tasks, as libgomp ends the threads that a
  // smaller one leaves out.
#pragma omp parallel for schedule(static, 1) num_threads(threads)
  for (int i = 0; i < count; ++i) task(i);
#else
  std::vector<std::jthread> workers;
  for (int i = 1; i < count; ++i) workers.emplace_back(task, i);
  task(0);
#endif
}

}  // namespace

void SplitAmongThreads(int64_t count, RangeFunction body, const void* context) {
  // Waking the team costs the same however many of its threads get work, so all do.
  const int threads = internal::GrantThreads(num_threads());
  const int64_t parts = std::min<int64_t>(threads, count);
  if (parts <= 1) {
    if (count > 0) body(context, 0, count);
    return;
  }

  const int64_t share = count / parts;
  const int64_t longer = count % parts;
  const Isa isa = current_isa();
  std::atomic_flag failed;
  std::exception_ptr failure;
  RunTasks(static_cast<int>(parts), threads, [=, &failed, &failure](int64_t part) noexcept {
    const int64_t begin = share * part + std::min(part, longer);
    const internal::IsaCap cap(isa);
    try {
      body(context, begin, begin + share + (part < longer ? 1 : 0));
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace thaw::native::cpu
