#include "thaw/check/judge/assurance.h"

#include <algorithm>

#include "thaw/core/text.h"

namespace thaw::check {

using internal::Concat;

void Assurance::Note(size_t condition, Extent extent, int64_t size) {
  const std::scoped_lock lock(mutex_);
  Condition& tally = conditions_[condition];
  ++(extent == Extent::kUndecided ? tally.undecided : tally.decided);
  if (extent != Extent::kPart) return;
  ++tally.in_part;
  tally.smallest_in_part = std::min(tally.smallest_in_part, size);
}

bool Assurance::Guards(size_t output) const {
  const std::scoped_lock lock(mutex_);
  return outputs_[output].is_found;
}

void Assurance::NoteGuard(size_t output) {
  const std::scoped_lock lock(mutex_);
  outputs_[output].is_found = true;
}

bool Assurance::TakeAttempt(size_t output) {
  // The first samples are the smallest, and a condition may say nothing of those.
  constexpr int kMostAttempts = 256;
  const std::scoped_lock lock(mutex_);
  Guard& guard = outputs_[output];
  if (guard.is_found || guard.attempts == kMostAttempts) return false;
  ++guard.attempts;
  return true;
}

bool Assurance::is_in_part() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(conditions_, [](const Condition& tally) { return tally.in_part > 0; });
}

// Any condition is decided where its ranges are empty, so once is not enough.
std::string Assurance::WhyNot() const {
  const std::scoped_lock lock(mutex_);
  for (size_t i = 0; i < conditions_.size(); ++i) {
    const Condition& tally = conditions_[i];
    if (tally.undecided <= tally.decided) continue;
    return Concat({Quoted(op_.ensures[i]), " could not be decided for most results; no precision ",
                   "settles an equality of inexact numbers, so allow for rounding"});
  }
  return "";
}

std::vector<std::string> Assurance::Remarks() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> remarks;
  for (size_t i = 0; i < conditions_.size(); ++i) {
    const Condition& tally = conditions_[i];
    const std::string of_all = Concat({" of the ", tally.decided + tally.undecided, " results"});
    if (tally.undecided > 0) {
      remarks.push_back(Concat({Quoted(op_.ensures[i]), " could not be decided for ",
                                tally.undecided, of_all, ", which do not count as checked"}));
    }
    if (tally.in_part > 0) {
      remarks.push_back(Concat({Quoted(op_.ensures[i]), " is costly, so for ", tally.in_part,
                                of_all, ", from ", tally.smallest_in_part,
                                " elements up, it was tried at only some of its indices"}));
    }
  }
  return remarks;
}

std::string Quoted(const spec::Postcondition& condition) {
  std::string text;
  for (const char c : internal::Trim(condition.source.text)) {
    if (c != ' ' && c != '\n') {
      text += c;
    } else if (!text.ends_with(' ')) {
      text += ' ';
    }
  }
  return "`" + text + "`";
}

}  // namespace thaw::check
