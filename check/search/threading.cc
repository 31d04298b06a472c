#include "thaw/check/search/threading.h"

#include <algorithm>
#include <array>

namespace thaw::check {

bool UsesThreads(const std::vector<const Listing::Function*>& functions) {
  constexpr std::array kPrefixes = {"pthread_create", "pthread_cond_", "pthread_barrier_",
                                    "sem_",           "thrd_create",   "GOMP_",
                                    "__kmpc_",        "_ZNSt6thread",  "_ZNSt18condition_variable"};
  return std::ranges::any_of(functions, [&](const Listing::Function* function) {
    return std::ranges::any_of(function->imports, [&](const std::string& name) {
      return std::ranges::any_of(kPrefixes,
                                 [&](const char* prefix) { return name.starts_with(prefix); });
    });
  });
}

std::string FindUnseenOrder(const std::vector<const Listing::Function*>& functions) {
  for (const Listing::Function* function : functions) {
    // In that build, the atomics of the language are calls.
    if (function->locks) return "a fence or an atomic in assembly";
    for (const std::string& name : function->imports) {
      if (name == "__tsan_atomic_thread_fence") return "a fence";
      if (name.starts_with("__kmpc_")) return "LLVM's OpenMP runtime";
      // What openmp_order.inc stands in for is no longer imported. These only share out work.
      const bool shares_work =
          (name.starts_with("GOMP_loop_") || name.starts_with("GOMP_sections_") ||
           name == "GOMP_single_start") &&
          name.find("ordered") == std::string::npos && name.find("doacross") == std::string::npos &&
          !name.ends_with("cancel");
      // glibc's C11 threads call its own pthreads, past the sanitizer.
      const bool is_c11 = name.starts_with("thrd_") || name.starts_with("mtx_");
      if ((name.starts_with("GOMP_") && !shares_work) || is_c11 ||
          (name.starts_with("omp_") && name.ends_with("_lock") &&
           name.find("init") == std::string::npos && name.find("destroy") == std::string::npos)) {
        return name;
      }
    }
  }
  return "";
}

}  // namespace thaw::check
