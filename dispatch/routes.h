// Choosing between the legacy and the native kernels at run time. docs/rollout.md has the details.
//
// Rules are a comma-separated list of `[namespace/]op[:backend[:dtype]]=route`, as in
// "*=native,log2:cuda:float16=legacy". A route is `legacy`, `native`, `native@4096`, `canary@5%` or
// `shadow@1%`, and alone stands for `*=route`. `avx512`, `avx2` or `baseline` in its place caps the
// op's instruction set. A candidate's name can stand for `native`, as in `small+blocked@4096` and
// `shadow@1%:blocked`. The most specific rule wins. A rule skips the rows that lack its side, and
// is an error if it leaves none.
//
// A row's route comes from the first of these that covers it: the thread's RouteGuards, innermost
// first; set_routes; THAW_ROUTES; the routes file; the declaration. If the file is broken, only the
// calls that no source before it covers fail.
//
// Any thread may call any function here while others call ops. One that throws changes nothing.

#ifndef THAW_DISPATCH_ROUTES_H_
#define THAW_DISPATCH_ROUTES_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/core/cpu.h"
#include "thaw/core/device.h"
#include "thaw/core/dtype.h"
#include "thaw/core/side.h"

namespace thaw {

namespace internal {
class ThreadRoutes;
}  // namespace internal

// Replaces the rules of the last call, for the whole process; "" clears them.
void set_routes(std::string_view rules);

// Reads a routes file, in place of the last one or of THAW_ROUTES_FILE; "" leaves none.
void load_routes(const std::string& path);

// Reads that file again. It is an error if there is none.
void reload_routes();

// Routes this thread's calls while it is in scope. It must be destroyed on the thread that made it.
class RouteGuard {
 public:
  explicit RouteGuard(std::string_view rules);
  RouteGuard(const RouteGuard&) = delete;
  RouteGuard& operator=(const RouteGuard&) = delete;
  ~RouteGuard();

 private:
  std::unique_ptr<internal::ThreadRoutes> routes_;
};

// Which kernel a call takes, and why.
struct Explanation {
  std::string op;  // "demo/log2".
  Backend backend{};
  Dtype dtype{};
  Side side{};             // The kernel whose result the caller gets; under a canary, most callers.
  std::string route;       // "native@4096".
  std::string rule;        // "log2:cpu=native@4096", or empty if no rule chose the route.
  std::string origin;      // "THAW_ROUTES", "routes.yaml:12", "the declaration" and so on.
  std::string reason;      // What the routes file gives, or the mismatch that dropped the op.
  Isa isa{};               // What current_isa() is during the call.
  std::string isa_origin;  // That of the rule that caps the op, or empty.
  std::string candidate;   // The one that has native's place, or empty.
};

// For this thread's calls of `[namespace/]op` whose largest tensor has `numel` elements.
Explanation explain(std::string_view op, Backend backend, Dtype dtype, int64_t numel = INT64_MAX);

// The same in a line: `demo/log2 cpu float32: native, by "log2=native" from THAW_ROUTES`.
std::string to_string(const Explanation& explanation);

// The calls of one op, backend and dtype.
struct CallCounts {
  std::string op;  // "demo/log2".
  Backend backend{};
  Dtype dtype{};
  // By the kernel whose result the caller got, while counting was on.
  uint64_t legacy = 0;
  uint64_t native = 0;
  // The calls that shadow sampled, counting or not. One is compared if the sides were found to
  // agree or to differ, and skipped if shadow could not tell.
  uint64_t compared = 0;
  uint64_t skipped = 0;
  uint64_t mismatches = 0;  // Among the compared.
  // The sampled calls with a value outside the op's domain, where native has never been checked.
  // Each is skipped, unless its other elements show a mismatch.
  uint64_t outside_domain = 0;
  std::map<std::string, uint64_t> candidates = {};  // Those of `native` that each has taken.
};

// Counting is off at the start.
void set_call_counting(bool on);

// An entry for each op, backend and dtype that has a count above 0.
std::vector<CallCounts> call_counts();

// The shapes go too.
void reset_call_counts();

// Counts the calls of each shape, for `--shapes`. It is off unless THAW_SHAPES_FILE is set.
void set_shape_counting(bool on);

// Moves those counts into a file, where they are added to any that it has.
void save_shapes(const std::string& path);

// A shadowed call in which native failed, or was further from legacy than their contracts allow.
struct Mismatch {
  std::string op;  // "demo/log2".
  Backend backend{};
  Dtype dtype{};
  std::string message;    // "demo/log2 cpu float32: out[7] is 3 from legacy and 3.5 from ...".
  std::string case_path;  // For `thaw replay`, or empty if no case was saved.
};

// Each field but the first starts as its environment variable says.
struct ShadowOptions {
  // Called on the op's thread before the op returns, so on several at once. What it throws is lost.
  std::function<void(const Mismatch&)> on_mismatch = nullptr;
  // THAW_SHADOW_DIR: the folder for case files, which only their owner can read. Empty saves none.
  std::string directory = {};
  // THAW_SHADOW_DISK: the most bytes of case files that the folder may hold.
  int64_t max_disk_bytes = int64_t{256} << 20;
  // THAW_SHADOW_MEMORY: the most bytes of copies, over all threads. A call past it is skipped.
  int64_t max_memory_bytes = int64_t{1} << 30;
  // THAW_SHADOW_DROP: whether a mismatch sends the op to legacy, until the routes next change.
  bool drop_on_mismatch = false;
};

ShadowOptions shadow_options();

// A callback that it replaces may still be running on other threads when it returns.
void set_shadow_options(ShadowOptions options);

}  // namespace thaw

#endif  // THAW_DISPATCH_ROUTES_H_
