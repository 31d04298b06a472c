// What the judges learn of a row as a whole, beyond whether it is right.

#ifndef THAW_CHECK_JUDGE_INSIGHTS_H_
#define THAW_CHECK_JUDGE_INSIGHTS_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "thaw/check/report/result.h"

namespace thaw::check {

// Whether a contract has objected to some results that are plainly wrong. Threads may share one.
class Weaknesses {
 public:
  // An output's name, and a wrong result: "all zeros".
  using Decoy = std::pair<std::string, std::string>;

  bool IsCaught(const Decoy& decoy) const;
  // For a case in which it is not the true result.
  void Note(const Decoy& decoy, bool is_caught);

  // For each output that some decoy has always passed for: "all zeros for out".
  std::vector<std::string> List() const;

 private:
  mutable std::mutex mutex_;
  std::map<Decoy, bool> caught_;
};

// What each side's wrong values look like. Threads may share one.
class Diagnoses {
 public:
  // Whether a failing sample with so many terms in a result would add to what is known.
  bool Wants(Side side, int64_t terms) const;
  // The guesses that explain one failing sample, the most telling first.
  void Vote(Side side, int64_t terms, const std::vector<std::string>& guesses);

  bool MayBeRounding(Side side) const;
  void NoteRounding(Side side, bool explains_sample);

  // A clause to end the side's finding with; empty if nothing fits.
  std::string Of(Side side) const;

 private:
  struct Poll {
    int samples = 0;
    int64_t most_terms = 0;
    std::vector<std::pair<std::string, int>> votes;
    std::optional<bool> is_rounding;
  };

  mutable std::mutex mutex_;
  BySide<Poll> polls_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_INSIGHTS_H_
