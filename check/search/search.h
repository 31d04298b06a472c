// The part of a row that looks inside its kernels. docs/search.md is the user's view of it.
//
// The planned cases go under the sanitizers as well. Then the search makes cases of its own, from
// what the traces and the kernels' constants show. Only a sanitizer's report counts from a
// sanitized build: every other fault has to show on the ordinary one.

#ifndef THAW_CHECK_SEARCH_SEARCH_H_
#define THAW_CHECK_SEARCH_SEARCH_H_

#include <cstdint>
#include <list>
#include <set>
#include <string>
#include <vector>

#include "thaw/check/search/effort.h"
#include "thaw/check/search/lab.h"
#include "thaw/check/search/tactics.h"

namespace thaw::check {

class Search {
 public:
  // It may build the kernels again.
  Search(const Sampler& sampler, Examiner& examiner, Ledger& ledger, Crew& crew, uint64_t seed);

  // A planned sample that the ordinary build has had.
  void Inspect(const Sample& sample);

  // A case that an earlier search has kept. False if it is no longer within the declaration.
  bool Resume(const Case& kept);

  // With no `seconds`, it takes an effort that is the same on every run.
  void Run(double seconds);

  // The cases that have reached code which none of those did.
  std::vector<Case> ToKeep();

  // Adds the coverage, and remarks on whatever was left out.
  void Describe(RowReport& report);

 private:
  void Learn(Side side, const Harvest& harvest);
  void HarvestListing(const spec::Implementation& side, Workshop& workshop);
  void HarvestCall(int64_t length, Fill fill);
  bool CallsLibraries() const;
  std::vector<Case> FindsBeyond(const std::set<Feat>& known);
  void RunRound(double share);
  void ClimbAll(Summits::ByOutput summits, double effort);
  void WatchThreads(const TracedSide& traced);
  void WatchSlowly(Side side, cases::Sanitizer sanitizer);

  Examiner& examiner_;
  Ledger& ledger_;
  Crew& crew_;
  Lab lab_;
  Steering steering_;
  Ration traced_ration_;
  Ration slow_ration_;
  std::vector<Case> for_slow_;  // For the sanitizers that can take only a few cases.
  std::list<Watch> slow_watches_;
  std::set<Feat> in_corpus_;
  BySide<std::set<std::string>> libraries_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_SEARCH_H_
