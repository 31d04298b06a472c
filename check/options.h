#ifndef THAW_CHECK_OPTIONS_H_
#define THAW_CHECK_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "thaw/check/report/result.h"

namespace thaw::check {

class SeenShapes;

inline constexpr uint64_t kDefaultSeed = 0;

struct Options {
  uint64_t seed = kDefaultSeed;
  bool exhaustive = false;    // Every input of each unary op of a 32-bit dtype.
  bool huge = false;          // Tensors of more than 2^32 elements.
  double timeout = 10;        // Seconds until a small call hangs.
  int jobs = 0;               // Rows at a time; 0 for one a core.
  bool require_cuda = false;  // A CUDA row that cannot run fails.

  bool blind = false;  // Only the planned cases, on the ordinary build.
  double seconds = 0;  // For the search to go on, over all the rows.
  std::string corpus =
      {};  // Where the inputs that have reached new code are kept; empty for nowhere.

  std::shared_ptr<const SeenShapes> shapes = nullptr;  // To try too.

  std::string case_directory = {};  // Where failing cases are saved; empty for nowhere.
  std::string program = "thaw";     // What the commands that replay them start with.

  // Called one at a time, from any thread. Rows come in their order.
  std::function<void(const RowReport&)> on_row = nullptr;
  std::function<void()> on_done =
      nullptr;  // As soon as any row is, and from several threads at once.
  std::function<void(const std::string& title, double fraction)> on_progress = nullptr;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_OPTIONS_H_
