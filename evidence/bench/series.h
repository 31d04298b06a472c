// The points of one setting while they are being measured, and what the next will cost.

#ifndef THAW_EVIDENCE_BENCH_SERIES_H_
#define THAW_EVIDENCE_BENCH_SERIES_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "thaw/check/rung.h"
#include "thaw/evidence/timings.h"

namespace thaw::evidence {

using check::Round;
using check::Rung;

// A point that is quicker than this gets each round on a visit of its own.
inline constexpr double kQuickSeconds = 8e-3;
// Each of those visits is verified, which must take no longer than this.
inline constexpr double kQuickOverheadSeconds = 4 * kQuickSeconds;

struct Cost {
  // A visit also calls each side once to warm it up.
  double Visit(int rounds) const { return overhead + (rounds + 1) * pair; }

  double setup = 0;     // Making the first arguments.
  double pair = 0;      // A call of each side.
  double overhead = 0;  // All of a visit but its calls: the setup, new values, and verifying.
};

// A point in the making.
struct Job {
  bool is_verified() const { return judged && telling; }

  Rung* rung;
  Setting setting;
  BySide<bool> sides;  // Those that can take the rung, as far as is known.
  std::vector<Round> rounds = {};
  Cost cost = {};
  bool judged = true;    // On every visit so far.
  bool telling = false;  // On some visit, the results could have shown a fault.
};

struct Series {
  // From the last point that was measured, and how the cost grew up to it.
  Cost Predict(const Rung& rung) const {
    if (jobs.empty()) return {};
    const Job& last = jobs.back();
    const Job& before = jobs[jobs.size() > 1 ? jobs.size() - 2 : 0];
    const auto growth = [](const Rung& from, const Rung& to) {
      return to.work() / std::max(from.work(), 1.0);
    };
    const double factor = growth(*last.rung, rung);
    const auto extend = [&](double Cost::* part, double least_to_tell) {
      double power = 1;
      if (jobs.size() > 1 && last.cost.*part > least_to_tell) {
        const double seen = std::log(last.cost.*part / before.cost.*part) /
                            std::log(growth(*before.rung, *last.rung));
        if (seen > 1.35) power = std::min(seen, 2.0);  // Less may only be a cache running out.
      }
      return last.cost.*part * std::pow(factor, power);
    };
    const double longer = static_cast<double>(rung.numel()) /
                          static_cast<double>(std::max<int64_t>(last.rung->numel(), 1));
    return {last.cost.setup * longer, extend(&Cost::pair, kQuickSeconds),
            extend(&Cost::overhead, 8 * kQuickOverheadSeconds)};
  }

  // One slow visit may only have had to start a worker.
  bool IsSlowToVerify() const {
    return jobs.size() > 1 && std::min(jobs.back().cost.overhead,
                                       jobs[jobs.size() - 2].cost.overhead) > kQuickOverheadSeconds;
  }

  Setting setting;
  size_t next = 0;  // Among the rungs.
  std::vector<Job> jobs = {};
};

}  // namespace thaw::evidence

#endif  // THAW_EVIDENCE_BENCH_SERIES_H_
