#ifndef THAW_CHECK_ROW_RUN_H_
#define THAW_CHECK_ROW_RUN_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/case_store.h"
#include "thaw/check/cases/sampler.h"
#include "thaw/check/judge/examiner.h"
#include "thaw/check/options.h"
#include "thaw/check/record.h"
#include "thaw/check/run/subject.h"
#include "thaw/check/search/search.h"

namespace thaw::check {

// One row, from its first case to its verdict. Call one of the two methods, once.
class RowRun {
 public:
  RowRun(const Subject& subject, const spec::Op& op, const spec::Row& row, const Options& options,
         Crew& crew, Truths* truths = nullptr);

  // The planned cases, those of `saved` that are of this row, and the tiers that were asked for.
  // If legacy is retired, also its cases in `records`. An error stops the row, which keeps what it
  // has found. The search gets `seconds`, if that is more than it takes anyway.
  RowReport Check(const std::vector<RegressionCase>& saved,
                  const std::vector<RecordFile>& records = {}, double seconds = 0);

  RowReport Replay(const cases::SavedCase& saved);

 private:
  // The row, if it cannot run here.
  std::optional<RowReport> NotRun();
  void ExamineAll(const Sampler& sampler, const std::vector<RegressionCase>& saved, double seconds);
  void ExaminePlan(const Sampler& sampler);
  // Returns the next index that is free.
  int64_t ExamineSeenShapes(const Sampler& sampler, int64_t index);
  void RunSearch(double seconds);
  void ExamineSuspects(int64_t index);
  // False if the case needs a sanitizer that cannot be had. It has then been run without.
  bool ExamineSaved(const cases::SavedCase& saved, int64_t index);
  void ExamineRecord(const std::vector<RecordFile>& records, RowReport& report);
  void Label(cases::SavedCase& saved) const;
  void Label(Finding& finding) const;
  std::vector<Finding> ShrinkLeads(const Sampler& sampler);
  // Keeps the first error that any step throws.
  void Attempt(const std::function<void()>& step);

  const Subject& subject_;
  const spec::Op& op_;
  const spec::Row& row_;
  const Options& options_;
  Crew& crew_;
  Ledger ledger_;
  Examiner examiner_;
  std::optional<Sampler> sampler_;
  std::optional<Search> search_;
  std::optional<std::string> error_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ROW_RUN_H_
