// Which of a row's kernels is the fastest at each size.

#ifndef THAW_EVIDENCE_RANKING_H_
#define THAW_EVIDENCE_RANKING_H_

#include <cstdint>
#include <string>
#include <vector>

#include "thaw/evidence/timings.h"

namespace thaw::evidence {

struct Place {
  std::string side;  // "legacy", "native" or a candidate's name.
  // Each kernel was timed beside legacy, so this is its time over legacy's. Without a legacy it is
  // in seconds. It is the geometric mean over the layouts.
  double cost = 0;
};

struct Ranking {
  int64_t numel = 0;
  std::vector<Place> places = {};  // The fastest first.
};

// The name of the side that the row has in native's place.
std::string SideOf(const RowName& name);

// `rows` differ only in their candidate. By rising size, on the most threads that were timed. A
// kernel has no place where its results were not verified, nor anywhere if it has failed.
std::vector<Ranking> Rank(const std::vector<const BenchRow*>& rows);

// The rows that have candidates, with those that differ in nothing else together.
std::vector<std::vector<const BenchRow*>> Contests(const BenchReport& report);

}  // namespace thaw::evidence

#endif  // THAW_EVIDENCE_RANKING_H_
