#ifndef THAW_CHECK_JUDGE_SUMMITS_H_
#define THAW_CHECK_JUDGE_SUMMITS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>

#include "thaw/check/cases/trial.h"
#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// Where the side under test has come nearest to breaking its contract for one output.
struct Summit {
  double height = 0;  // A share of the tolerance if there is one, and otherwise an error in ULP.
  Sample sample = {};
  Trial trial = {};
  int64_t offset = 0;  // Of the element.
};

// The summits that a search can climb from. Threads may share it.
class Summits {
 public:
  using ByOutput = std::map<size_t, Summit>;

  // Of a larger sample only an elementwise op's element can be tried again and again.
  static constexpr int64_t kLargestClimbed = 2048;

  void Note(size_t output, double height, const Sample& sample, const Trial& trial, int64_t offset);
  ByOutput Take();

 private:
  std::mutex mutex_;
  ByOutput summits_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_SUMMITS_H_
