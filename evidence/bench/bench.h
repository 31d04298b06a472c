// Times both sides of each row, and verifies the results.

#ifndef THAW_EVIDENCE_BENCH_BENCH_H_
#define THAW_EVIDENCE_BENCH_BENCH_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "thaw/check/check.h"
#include "thaw/evidence/timings.h"

namespace thaw::evidence {

struct BenchOptions {
  int64_t min_size = 1;
  int64_t max_size = 100'000'000;
  // For each row. The sizes that would not fit in it are left out, but never all of them.
  double seconds = 10;
  double timeout = 10;  // Seconds until a small call hangs.
  std::vector<bool> strided = {false, true};
  std::vector<int> threads = {1};             // On the CPU, the most first.
  const check::SeenShapes* shapes = nullptr;  // In place of all the sizes.

  std::function<void(size_t row, int64_t numel)> on_progress = nullptr;
  std::function<void(const BenchRow&)> on_row = nullptr;
};

// Kernels run in another process only. It leaves the report's `build` empty.
BenchReport Bench(const check::Subject& subject, const std::vector<check::RowKey>& rows,
                  const BenchOptions& options);

}  // namespace thaw::evidence

#endif  // THAW_EVIDENCE_BENCH_BENCH_H_
