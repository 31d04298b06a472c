#ifndef THAW_CHECK_SEARCH_TRACING_H_
#define THAW_CHECK_SEARCH_TRACING_H_

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "thaw/check/listing/coverage.h"
#include "thaw/check/search/watch.h"

namespace thaw::check {

// A comparison in the user's code, as Comparison tells them apart.
struct Gate {
  friend auto operator<=>(const Gate&, const Gate&) = default;

  Side side;
  uint32_t site;
  uint32_t after = 0;
  uint8_t streak = 0;
};

// Something that a call can do for the first time: reach a block, or take a gate one way.
struct Feat {
  friend auto operator<=>(const Feat&, const Feat&) = default;

  bool is_block() const { return outcome == 0; }

  Gate gate;
  uint8_t outcome = 0;
};

// What the sides have done in one case.
struct Reading {
  std::set<Feat> feats = {};
  std::map<Gate, Comparison> gates = {};
  double effort = 0;
  bool has_died = false;
};

// One side in its build for AddressSanitizer and UBSan, which is also the one that is traced.
class TracedSide {
 public:
  TracedSide(Side side, Runner& runner, Workshop& workshop, Examiner& examiner, Ledger& ledger);

  const Watch& watch() const { return watch_; }

  void Run(const Case& each, Reading& reading);

  bool is_threaded() const { return is_threaded_; }
  // Whether a call has been cut short in code that had not run before.
  bool has_trace() const { return listing_ != nullptr; }
  bool has_lost_code() const { return has_lost_code_; }

  // What the side can call, and whatever else it has been seen to.
  std::vector<const Listing::Function*> Functions() const;

  Tallies Tally() const;

 private:
  bool IsUsers(uint32_t site);
  // Returns whether the call was cut short after it had reached a new block.
  bool RunOnce(const Case& each, bool is_patient, Reading& reading);

  Runner& runner_;
  Workshop& workshop_;
  RowName row_;
  Watch watch_;
  const Listing* listing_ = nullptr;  // Once a call has been made.
  uint64_t adapter_ = 0;
  Flows reached_;
  int patient_calls_ = 0;
  bool is_threaded_ = false;
  bool has_lost_code_ = false;
  std::map<uint32_t, bool> is_users_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_TRACING_H_
