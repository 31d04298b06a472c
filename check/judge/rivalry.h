// The contract no_worse_than_legacy, element by element.
//
// Legacy's worst error in a row says little of any other element: it may come from a sum that
// cancels, or from one bad range. So native may be at most kSlack times as far off as legacy is on
// the same element. Legacy can be lucky, though, and an element can be so ill-conditioned that no
// kernel gets it right but by luck. Before native is blamed, both are ruled out on nearby inputs.

#ifndef THAW_CHECK_JUDGE_RIVALRY_H_
#define THAW_CHECK_JUDGE_RIVALRY_H_

#include <functional>
#include <optional>
#include <vector>

#include "thaw/check/judge/lineup.h"

namespace thaw::check {

// A sample that is near another, and what is known of its results.
struct Neighbour {
  Consultation reference;
  std::optional<Outcome> legacy;  // Unless legacy cannot run it.
};

// Consults the reference, and runs legacy.
using VisitNeighbour = std::function<Neighbour(const Sample&)>;

class Rivalry {
 public:
  static constexpr double kSlack = 8;

  // An element at which native seems too far off.
  struct Suspect {
    size_t owner;  // For the caller.
    Position at;
    Element got;
    double error;
    int64_t terms = 1;  // How many times the noise may add up, where there is no par.
    // Legacy's result, if the reference is silent and that has to do for it.
    std::optional<Element> standard = std::nullopt;
    Point truth = {};
  };

  void Add(const Suspect& suspect);

  // Those that no neighbour explains, the worst first.
  std::vector<Suspect> Convict(Lineup& lineup, const VisitNeighbour& visit);

 private:
  void KeepWorst();

  std::vector<Suspect> suspects_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_RIVALRY_H_
