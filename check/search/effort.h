// What calls cost, in about microseconds. It is counted from what they do and not timed, so that a
// search is the same on every run.

#ifndef THAW_CHECK_SEARCH_EFFORT_H_
#define THAW_CHECK_SEARCH_EFFORT_H_

#include <cstdint>
#include <map>
#include <utility>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

inline constexpr double kEffortOfCall = 100;  // However little it does.

// Of one side's call under a sanitizer, in which it took that many steps.
double EffortToInspect(const Sample& sample, int64_t steps);

// Of calling the sides once, and judging what they give.
double EffortToJudge(const Sample& sample);

// Picks from a row's samples as they come, so that each size of sample gets about the same effort.
// Once a size has had its share it gets every second sample, then every fourth, and so on, which
// leaves some of every kind.
class Ration {
 public:
  explicit Ration(double share) : share_(share) {}

  bool Takes(const Sample& sample);
  void Charge(const Sample& sample, double effort) { AccountOf(sample).spent += effort; }

 private:
  struct Account {
    double spent = 0;
    double passed_over = 0;
  };

  Account& AccountOf(const Sample& sample);

  double share_;
  std::map<std::pair<int, bool>, Account> accounts_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_EFFORT_H_
