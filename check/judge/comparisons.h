// The rule behind every pass: the results were compared, and could have failed.

#ifndef THAW_CHECK_JUDGE_COMPARISONS_H_
#define THAW_CHECK_JUDGE_COMPARISONS_H_

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "thaw/core/cpu.h"

namespace thaw::check {

// Why a wrong value in the place of a result would have gone unnoticed.
enum class Obstacle : uint8_t {
  kNone,
  kAlone,      // There was neither a reference nor a result from the other side.
  kUndecided,  // The reference could not say, and there was no result from the other side.
  kUnopposed,  // Legacy set no standard for native to be no worse than.
  kWaived,
  kLoose,      // The contract allows anything.
  kUnguarded,  // So does `any`, and no condition under `ensures` objects.
  kUnsettled,  // A condition was not decided.
};

// What a judge finds when it imagines one result of the side under test to be wrong. That side is
// native, or legacy in a row that has no other.
struct ProbeResult {
  size_t output;
  int64_t size;  // Of the sample.
  bool is_finite;
  Obstacle obstacle;
};

// The probes of one row.
class Comparisons {
 public:
  explicit Comparisons(const std::vector<std::string>& outputs);

  void Add(const ProbeResult& probe, const std::set<Isa>& isas);

  // Whether a probe of such a sample could add nothing.
  bool Cover(size_t output, int64_t size, const std::set<Isa>& isas) const;

  // Whether the row may pass. Each output that ever had an element must have been compared. That
  // NaN was rightly NaN says nothing of the numbers, so it counts only if there were none.
  bool Suffice() const;

  // If they do not suffice, why; empty if nothing was probed.
  std::string WhyNot() const;

  // If they do, but stop far short of the largest sample, a sentence that says so.
  std::string Shortfall() const;

  const std::set<Isa>& isas() const { return isas_; }

 private:
  struct Tally {
    bool Suffices() const { return compared_finite || (compared > 0 && !had_finite); }

    std::string name;
    bool had_finite = false;
    bool compared_finite = false;
    int64_t compared = 0;                 // The size of the largest sample that was.
    int64_t hindered = 0;                 // Of the largest that met an obstacle,
    Obstacle obstacle = Obstacle::kNone;  // and what that was.
    std::set<Isa> isas = {};
  };

  std::string Subject(const Tally& tally) const;

  std::vector<Tally> tallies_;  // By output.
  std::set<Isa> isas_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_COMPARISONS_H_
