// The true values that several rows share, since they differ only in their candidate.

#ifndef THAW_CHECK_ORACLE_TRUTHS_H_
#define THAW_CHECK_ORACLE_TRUTHS_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "thaw/check/oracle/oracle.h"

namespace thaw::check {

// Threads may share one. Whichever comes to a value first works it out, and the others wait. Once
// it holds kMostBytes, it keeps nothing more.
class Truths {
 public:
  static constexpr int64_t kMostBytes = int64_t{1} << 30;

  // As check::Consult. What it returns must not outlive this.
  Consultation Consult(const Sample& sample, const Invoke& invoke);

 private:
  struct Entry;
  class Remembering;

  // For an output of the sample, or for -1, a call of the reference.
  std::shared_ptr<Entry> EntryOf(const Sample& sample, int64_t output);
  bool Admits(int64_t bytes) { return (bytes_ += bytes) <= kMostBytes; }

  std::mutex mutex_;
  std::map<std::pair<size_t, int64_t>, std::shared_ptr<Entry>> entries_;
  std::atomic<int64_t> bytes_ = 0;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_TRUTHS_H_
