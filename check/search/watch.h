#ifndef THAW_CHECK_SEARCH_WATCH_H_
#define THAW_CHECK_SEARCH_WATCH_H_

#include <set>
#include <string>

#include "thaw/check/judge/examiner.h"
#include "thaw/check/search/editor.h"

namespace thaw::check {

// One side of a row under one sanitizer. It gives up, with a remark, on a sanitizer that does not
// work or on a kernel that keeps dying under it.
class Watch {
 public:
  // `runner` is the crew's for that side and sanitizer.
  Watch(Side side, cases::Sanitizer sanitizer, Runner& runner, Examiner& examiner, Ledger& ledger);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  Side side() const { return side_; }
  cases::Sanitizer sanitizer() const { return sanitizer_; }
  bool has_run() const { return has_run_; }
  bool is_over() const { return strikes_ >= kMostStrikes; }

  // Any report is entered in the ledger. There is no trace if the call is not made.
  Examiner::Inspection Run(const Case& each, bool is_patient = false);

 private:
  static constexpr int kMostStrikes = 8;

  void GiveUp(const std::string& why);
  void Weigh(const Examiner::Inspection& inspection);

  Side side_;
  cases::Sanitizer sanitizer_;
  Runner& runner_;
  Examiner& examiner_;
  Ledger& ledger_;
  std::set<int> spared_;  // Divergences whose cases it is not given.
  int strikes_ = 0;
  bool has_run_ = false;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_WATCH_H_
