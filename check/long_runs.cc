#include "thaw/check/long_runs.h"

#include <algorithm>
#include <array>

#include "thaw/check/cases/history.h"
#include "thaw/check/cases/scalars.h"

namespace thaw::check {
namespace {

// Short calls drift most for their cost, and are those that a kernel's periodic repairs miss. The
// lengths are odd, so that each call has a tail, and lie between the usual sizes of blocks.
constexpr std::array<int64_t, 10> kRunLengths = {1, 3, 13, 29, 45, 61, 93, 125, 189, 381};

// A short run shows how long a call takes, and whether the state stays in its domain.
constexpr int kShortRunUp = 31;
constexpr int kLongRunUp = 4095;

// A slow kernel gets a run that is halved until it fits. Kernels that take microseconds never do,
// so their rows are the same on every machine.
constexpr double kMostSecondsOfRun = 0.25;
constexpr int64_t kLargestInRun = 4096;  // Elements.

bool HasState(const spec::Op& op, const spec::Row& row) {
  const auto draws = [&](const spec::Implementation& side) { return IsSeeded(op, side.binding); };
  return op.outputs().size() > op.results.size() && op.kind != spec::Kind::kRandom &&
         std::ranges::none_of(row.sides, draws);
}

}  // namespace

int64_t ExamineLongRuns(const Sampler& sampler, const spec::Row& row, Examiner& examiner,
                        int64_t index) {
  const spec::Op& op = sampler.op();
  if (!HasState(op, row)) return index;
  const int variables = std::max(1, static_cast<int>(ShapeVariables(op).size()));
  const int levels = row.backend == Backend::kCpu ? static_cast<int>(current_isa()) + 1 : 1;
  for (int turn = 0; turn < std::ssize(kRunLengths); ++turn) {
    const Recipe recipe = {.shape = {kRunLengths[turn]},
                           .variable = turn % variables,
                           .fill = turn % 3 == 2 ? Fill::kPositive : Fill::kModerate};
    std::optional<Sample> made = sampler.Make(recipe, index++);
    if (!made || (turn > 0 && made->size() > kLargestInRun) || examiner.IsTooSlow(*made) ||
        !examiner.Prepare(*made) || StateOf(*made).empty()) {
      continue;
    }
    // With these scalars it makes no difference whether a kernel takes them as floats.
    const Sample sample = WithFloatScalars(*made).value_or(*made);
    if (row.sides.size() < 2 && !IsStateTrusted(sample)) continue;
    Trial trial = Trial::Plain(sample, static_cast<Isa>(levels - 1 - turn % levels));
    trial.settings.run_up = kShortRunUp;
    const double each = examiner.ExamineRun(sample, trial) / (kShortRunUp + 1);
    int& calls = trial.settings.run_up;
    for (calls = kLongRunUp; calls * each > kMostSecondsOfRun;) calls /= 2;
    if (calls > kShortRunUp) examiner.ExamineRun(sample, trial);
  }
  return index;
}

}  // namespace thaw::check
