// From the blocks that have run to the lines that have not.

#ifndef THAW_CHECK_LISTING_COVERAGE_H_
#define THAW_CHECK_LISTING_COVERAGE_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "thaw/check/listing/listing.h"
#include "thaw/check/report/result.h"

namespace thaw::check {

struct Tally {
  bool ran = false;
  bool has_idle_branch = false;
};
using Tallies = std::map<Line, Tally>;

// For each block that has run, those that have run next in its function. A block is the address
// that its mark returns to.
using Flows = std::map<uint64_t, std::set<uint64_t>>;

// Only the lines of sources count, and of those only the ones that do more than jump.
Tallies TallyLines(const Listing& listing, const std::vector<const Listing::Function*>& functions,
                   const Flows& reached);

// Two sides may be one function with a flag. So a line that only the other side runs is the
// other's.
Coverage SumUp(const Tallies& own, const Tallies& others);

// The names of those that have no marks, as they come from an archive or from assembly.
std::vector<std::string> UnmarkedFunctions(const std::vector<const Listing::Function*>& functions);

}  // namespace thaw::check

#endif  // THAW_CHECK_LISTING_COVERAGE_H_
