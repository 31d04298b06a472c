// The rule behind a pass that rests on `ensures`: each condition was decided, and one of them
// objected to a wrong value.

#ifndef THAW_CHECK_JUDGE_ASSURANCE_H_
#define THAW_CHECK_JUDGE_ASSURANCE_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "thaw/spec/model.h"

namespace thaw::check {

// How the conditions have fared on the results of the side that a row speaks for. Threads may share
// one.
class Assurance {
 public:
  enum class Extent : uint8_t { kWhole, kPart, kUndecided };

  explicit Assurance(const spec::Op& op)
      : op_(op), conditions_(op.ensures.size()), outputs_(op.outputs().size()) {}

  // How far a condition was seen to hold on a sample of that size.
  void Note(size_t condition, Extent extent, int64_t size);

  // Whether some condition has objected to a wrong value in the output.
  bool Guards(size_t output) const;
  void NoteGuard(size_t output);
  // Whether wrong values are still worth trying in it. Each yes is counted.
  bool TakeAttempt(size_t output);

  // Whether any has been tried at only some of its indices.
  bool is_in_part() const;

  // Why the row cannot pass; empty if it can.
  std::string WhyNot() const;

  std::vector<std::string> Remarks() const;

 private:
  struct Condition {
    int64_t decided = 0;
    int64_t undecided = 0;
    int64_t in_part = 0;                   // Of those that were decided.
    int64_t smallest_in_part = INT64_MAX;  // A sample's size.
  };
  struct Guard {
    bool is_found = false;
    int attempts = 0;
  };

  const spec::Op& op_;
  mutable std::mutex mutex_;
  std::vector<Condition> conditions_;
  std::vector<Guard> outputs_;
};

// A condition as it was written, on one line and in backquotes.
std::string Quoted(const spec::Postcondition& condition);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_ASSURANCE_H_
