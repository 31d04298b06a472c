#ifndef THAW_CHECK_JUDGE_LEDGER_H_
#define THAW_CHECK_JUDGE_LEDGER_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "thaw/check/judge/assurance.h"
#include "thaw/check/judge/comparisons.h"
#include "thaw/check/judge/insights.h"
#include "thaw/check/judge/observation.h"
#include "thaw/check/judge/pace.h"
#include "thaw/check/judge/summits.h"
#include "thaw/check/judge/wrongness.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/check/report/result.h"
#include "thaw/spec/model.h"

namespace thaw::check {

class Truths;

// A row has one finding of each.
struct Charge {
  Symptom symptom{};
  std::optional<Side> side;
  Manner manner = Manner::kOff;
  friend auto operator<=>(const Charge&, const Charge&) = default;
};

// A finding, and the case that it came from.
struct Lead {
  Charge charge;
  Finding finding;
  Sample sample;
  Trial trial;
  std::set<InputClass> inputs = {};  // Of wrong values.
  bool needs_row = false;            // The case fails only beside the others of its row.
};

// Gathers what the judges find in one row. Threads may share it; of equal findings it keeps that of
// the earliest sample.
class Ledger {
 public:
  // Fills in a finding's message and element. It is called only if they will be shown.
  using Details = std::function<void(Finding&)>;

  // An error counts as a new worst only if it is this much above the last, in ULP.
  static constexpr double kResolution = 0x1p-11;

  // A worst error above this many ULP comes from cancellation or from a bad range. It is no measure
  // of a kernel, and which of two equal kernels has the larger is a matter of luck.
  static constexpr double kLargestUsualError = 1024;

  Ledger(const spec::Op& op, const spec::Row& row);

  // An empty ledger for the same row, which knows legacy's worst errors in this one, and who is
  // slow.
  std::unique_ptr<Ledger> Blank() const;

  const spec::Op& op() const { return *op_; }
  const spec::Row& row() const { return *row_; }

  // The side that a pass speaks for.
  Side tested() const { return row_->has(Side::kNative) ? Side::kNative : Side::kLegacy; }

  // The indices of the divergences that are declared for a side of this row.
  const std::vector<int>& divergences(Side side) const { return divergences_[side]; }

  void CountCases(const std::vector<Trial>& trials);
  void CountRefusals(int64_t count, const std::string& message);
  // Under like_legacy, cases that legacy refuses are none of the row's.
  void CountDeclined(int64_t count, const std::string& message);
  // Whether both sides have refused a case, and native in those words.
  bool HasRefusal(const std::string& message) const;
  void CountUndecided(int64_t count);
  // Results that `auto` excuses, since values on the way to them leave their range.
  void CountExcused(int64_t count);
  // Two calls of the side have been compared under that entry of `invariant`.
  void NoteInvariant(Side side, const std::string& name);
  // Of a large result, only `chosen` of `all` elements were judged.
  void CountSubset(int64_t chosen, int64_t all);
  // Whether that has happened, or a condition has been tried at only some indices.
  bool HasJudgedInPart() const;
  void CountSwept(int64_t count);
  void Remark(const std::string& text);
  // Whether a probe of the sample, in those trials, could add anything.
  bool NeedsProbe(size_t output, const Sample& sample, const Trials& trials) const;
  void NoteProbe(const ProbeResult& probe, const Trials& trials);
  void NoteDistance(double distance);
  // A share of the tolerance; between the sides if there is no `side`.
  void NoteTolerance(std::optional<Side> side, double share);

  // Null unless other rows have the same cases.
  Truths* truths() const { return truths_; }
  void Share(Truths* truths) { truths_ = truths; }

  Pace& pace() const { return *pace_; }
  Assurance& assurance() { return assurance_; }
  Summits& summits() { return summits_; }
  // Each is null unless it was asked for below.
  Diagnoses* diagnoses() const { return diagnoses_.get(); }
  Weaknesses* weaknesses() const { return weaknesses_.get(); }

  // The finite error to beat on all the instruction sets of `trials`; negative if one has none yet.
  double Worst(Side side, size_t output, const Trials& trials) const;
  bool HasUnbounded(Side side) const;
  // Without `contests`, it is not set against the other side's worst.
  void NoteError(Side side, size_t output, double error, const Sample& sample, const Trials& trials,
                 const Details& details, bool contests = true);

  void Waive(int divergence);
  bool HasWaived(int divergence) const;
  bool HasCharged(const Charge& charge) const;
  // Whether anything has been found but against the other side.
  bool HasFailed(Side side) const;
  void Report(const Charge& charge, const Sample& sample, const Trials& trials,
              const Details& details, std::optional<InputClass> inputs = std::nullopt);

  // Takes over the findings and the waivers of a Blank one, and the errors that come with findings.
  void Adopt(const Ledger& blank);

  // Draws that are odd, but too few to condemn. The oddest of each side are worth more.
  void Suspect(Side side, double surprise, const Sample& sample, const Trial& trial);
  std::vector<std::pair<Sample, Trial>> suspects() const;

  // These two are for when the cases are done.
  std::vector<Lead> Leads() const;
  RowReport Finish(std::vector<Finding> findings) const;

  // A replay shows only whether a fault is still there, so its one case may be empty or waived.
  void BeginReplay() { is_replay_ = true; }
  // Only all of a row's cases can show that its contract is weak, or what its errors look like.
  void BeginWholeRow();

 private:
  struct Record {
    double error = -1;
    std::map<Isa, double> by_isa;
    std::optional<Lead> lead;
  };
  struct Docket {
    Lead lead;
    std::set<std::pair<int64_t, const Trial*>> cases;  // With the index of the sample.
  };

  Lead Describe(const Charge& charge, const Sample& sample, const Trials& trials,
                const Details& details) const;
  void AddWorst(const Record& record, std::optional<WorstError>& worst) const;
  void AddRemarks(RowReport& report) const;
  void AddInsights(RowReport& report) const;
  std::string WhyUnchecked() const;
  void Decide(RowReport& report) const;

  const spec::Op* op_;
  const spec::Row* row_;
  BySide<std::vector<int>> divergences_;

  std::shared_ptr<Pace> pace_ = std::make_shared<Pace>();
  Truths* truths_ = nullptr;
  Assurance assurance_;
  Summits summits_;
  std::unique_ptr<Diagnoses> diagnoses_;
  std::unique_ptr<Weaknesses> weaknesses_;

  mutable std::mutex mutex_;
  RowReport report_;
  Comparisons comparisons_;
  bool is_replay_ = false;
  int64_t refusals_ = 0;
  std::vector<std::string> refusal_messages_;  // The first few.
  int64_t declined_ = 0;
  std::string why_declined_;
  int64_t in_subsets_ = 0;
  std::set<int> waived_;
  BySide<std::set<std::string>> invariants_tried_;
  std::map<Charge, Docket> dockets_;
  // By output. An infinite error is kept apart, so that it neither hides nor excuses a finite one.
  std::vector<BySide<Record>> records_;
  BySide<Record> unbounded_;
  Record unopposed_;  // Native's, where legacy set no standard.
  BySide<Record> suspects_;
};

// Makes one finding of those that one fault explains. The leads must be in the order of
// Ledger::Leads(). What a finding takes in, its message names.
std::vector<Finding> Fold(std::vector<Lead> leads);

// If the two sides fail in one way, a remark that the declaration may be at fault; otherwise empty.
std::string WhyBothFail(const std::vector<Finding>& findings);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_LEDGER_H_
