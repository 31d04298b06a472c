#ifndef THAW_CHECK_SEARCH_LAB_H_
#define THAW_CHECK_SEARCH_LAB_H_

#include <chrono>
#include <cstdint>
#include <deque>
#include <list>
#include <optional>
#include <set>
#include <vector>

#include "thaw/check/judge/examiner.h"
#include "thaw/check/search/dictionary.h"
#include "thaw/check/search/editor.h"
#include "thaw/check/search/tracing.h"

namespace thaw::check {

// A case that has done something for the first time.
struct Find {
  Case found;
  std::set<Feat> feats;
};

// What the ways of searching share: the means to try a case, and what has been learnt so far.
class Lab {
 public:
  using Clock = std::chrono::steady_clock;

  Lab(const Sampler& sampler, Examiner& examiner, Ledger& ledger, uint64_t seed);

  const Sampler& sampler() const { return sampler_; }
  const spec::Row& row() const { return ledger_.row(); }
  Editor& editor() { return editor_; }
  Dictionary& dictionary() { return dictionary_; }
  Random& random() { return random_; }
  std::list<TracedSide>& traced() { return traced_; }

  // On the best instruction set, or now and then on another.
  Case PlainCase(Sample sample);

  // Runs a case on the traced sides, or on one. If it does something new, it is kept as a find.
  Reading Trace(const Case& each, std::optional<Side> only = std::nullopt);

  // Holds the ordinary build to its contracts.
  Summits::ByOutput Judge(const Sample& sample, const std::vector<Trial>& trials);

  // Both of those.
  void Try(const Case& each);
  void Try(const Case& like, const Editor::Edited& sample) {
    if (sample) Try(like.With(*sample));
  }

  bool HasSeen(const Feat& feat) const { return feats_.contains(feat); }

  // Those that have not been followed up. The latest come first once the search has begun.
  std::deque<Find>& fresh() { return fresh_; }
  // Those that have.
  std::vector<Find>& finds() { return finds_; }
  // The highest of the cases that have been judged here.
  Summits& summits() { return summits_; }

  // The effort for the next stage.
  void Allow(double effort) { allowance_ = effort; }
  void EndAt(Clock::time_point deadline) { deadline_ = deadline; }
  // Without a deadline, it is over once the side under test is known to be wrong.
  bool is_over() const;
  bool is_spent() const { return allowance_ <= 0 || is_over(); }
  void Spend(double effort) { allowance_ -= effort; }

  int64_t judged() const { return judged_; }

 private:
  void NoteError(const Error& error);

  const Sampler& sampler_;
  Examiner& examiner_;
  Ledger& ledger_;
  Editor editor_;
  Dictionary dictionary_;
  Random random_;
  std::list<TracedSide> traced_;
  std::set<Feat> feats_;
  std::deque<Find> fresh_;
  std::vector<Find> finds_;
  Summits summits_;
  double allowance_ = 0;
  std::optional<Clock::time_point> deadline_;
  int64_t judged_ = 0;
  int errors_ = 0;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_LAB_H_
