// Which route the evidence supports. docs/evidence.md gives the rules.

#ifndef THAW_EVIDENCE_DECISION_H_
#define THAW_EVIDENCE_DECISION_H_

#include <optional>
#include <string>
#include <vector>

#include "thaw/dispatch/route.h"
#include "thaw/evidence/timings.h"
#include "thaw/spec/model.h"

namespace thaw::evidence {

// What the declaration says of a row.
struct Traits {
  static Traits Of(const spec::Op& op, const spec::Row& row);

  BySide<bool> present = {true, true};
  bool random = false;
  bool diverges = false;  // A divergence is declared for either side.
  bool has_reference = true;
  bool on_cpu = true;
  bool has_candidates = false;  // In the row as it is declared.
};

struct Decision {
  std::optional<internal::Route> route;  // None if no kernel can be recommended.
  std::string reason;
  // Keeps native off the instruction sets that were not tried. None if there is no need.
  std::optional<Isa> cap = std::nullopt;
};

// Whether native passes, and has a legacy or candidates to be timed against.
bool NeedsTimings(const Traits& traits, const RowReport* check);

// Either row is null if its report lacks the row. `isa` is the one on which kernels are timed.
Decision Decide(const Traits& traits, const RowReport* check, const BenchRow* bench, Isa isa);

// Native or a candidate, and what is known of it.
struct Contender {
  RowName name;
  const RowReport* check;
  const BenchRow* bench;
};

// Gives each size to the fastest of a row's contenders that is right.
Decision DecideAmong(const Traits& traits, const std::vector<Contender>& contenders, Isa isa);

struct RowDecision {
  RowName name;
  Decision decision;
  bool ran = true;  // False if the check had no device for the row.
};

struct Promotions : Heading {
  std::vector<RowDecision> rows = {};
  bool failed = false;  // A row would fail `check` or `bench`.
};

}  // namespace thaw::evidence

#endif  // THAW_EVIDENCE_DECISION_H_
