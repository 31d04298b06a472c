#ifndef THAW_CHECK_JUDGE_EXAMINER_H_
#define THAW_CHECK_JUDGE_EXAMINER_H_

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "thaw/check/judge/ledger.h"
#include "thaw/check/judge/rivalry.h"
#include "thaw/check/run/crew.h"
#include "thaw/check/run/timing_protocol.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// How much of one sample each party takes on.
struct Portion {
  static constexpr size_t kAll = SIZE_MAX;

  BySide<size_t> trials = {kAll, kAll};  // The first so many.
  bool reference = true;
};

// Has a crew run the cases of one row, and the judges enter what happened in a ledger.
class Examiner {
 public:
  Examiner(Crew& crew, Ledger& ledger) : crew_(crew), ledger_(ledger) {}

  // Lets the op's `cases` rewrite a sample that was drawn or shrunk. False if it is then invalid.
  bool Prepare(Sample& sample);

  // The observations point into `trials`. With `legacy_once`, legacy gets only the first trial.
  std::vector<Observation> Examine(const Sample& sample, const std::vector<Trial>& trials,
                                   bool legacy_once = false);

  // A trial that has a run-up, which Examine also hands on to this. Returns the seconds of
  // processor time that the slower side took.
  double ExamineRun(const Sample& sample, const Trial& trial);

  // Like Examine for native, with `recorded` as what a retired legacy gave in every trial.
  void ExamineAgainst(Outcome recorded, const Sample& sample, const std::vector<Trial>& trials);

  // Holds outcomes that the caller has to the contracts. Unless `legacy_is_live`, it is never
  // called.
  void Judge(const Sample& sample, const std::vector<Observation>& observations,
             bool legacy_is_live = true);

  // Like Examine, for a sample that is not one of the row's. Only findings and waivers are entered.
  Summits::ByOutput Scout(const Sample& sample, const std::vector<Trial>& trials);

  // What has come of a call under a sanitizer.
  struct Inspection {
    std::optional<Trace> trace = std::nullopt;
    std::optional<Fault> fault = std::nullopt;
    bool is_report = false;                    // The fault is the sanitizer's, and has been judged.
    std::optional<int> excuse = std::nullopt;  // The divergence that allows it.
  };

  // One call of the side under the trial's sanitizer, which must be at hand. Only a report counts
  // against the side. Throws if the sanitizer itself fails. A call on the CPU is cut short
  // after a tenth of a second's work, or if it `is_patient` after a few seconds'.
  Inspection Inspect(Side side, const Sample& sample, const Trial& trial, bool is_patient);

  bool ShouldRun(Side side, const Sample& sample) const;

  // Calls the side no more.
  void Bench(Side side) { strikes_[side] = kMostStrikes; }
  bool has_died(Side side) const { return strikes_[side] > 0 || !fatal_divergences_[side].empty(); }

  // Whether anything would be slow on the sample, by how long it has taken on others.
  bool IsTooSlow(const Sample& sample) const;

  // What each party can afford of a costly sample, whose tensors need not be filled. Nothing if
  // the side under test must go without.
  std::optional<Portion> Apportion(const Sample& sketch, Priority priority);

  // Plans the trials of a prepared sample, and examines as many of them as the portion allows.
  void ExaminePlanned(const Sample& sample, Portion portion = {});

 private:
  class InvariantJudge;

  // A side that keeps killing its worker is wrong already, and each death takes time. A legacy
  // kernel that is all there is to hold native to is worth more of it.
  static constexpr int kStrikes = 3;
  static constexpr int kMostStrikes = 48;

  bool IsAlive(Side side) const;
  // All, but for a party that has been too slow for as large a sample.
  Portion UsualPortion(const Sample& sample) const;
  // Whether there will be a reference or a result of legacy to hold each of native's results to.
  bool HasStandard(const Sample& sample, const Portion& portion) const;
  // The seconds that the party's calls get beyond the timeout, for the work that they have to do.
  double Grace(Party party, const Sample& sample) const;

  std::vector<Observation> Examine(const Sample& sample, const std::vector<Trial>& trials,
                                   const Portion& portion);
  void Judge(const Sample& sample, const std::vector<Observation>& observations,
             bool legacy_is_live, bool with_reference);
  void Observe(Side side, const Sample& sample, std::span<const Trial> trials,
               std::vector<Observation>& observations);
  std::vector<Observation> ObserveSides(const Sample& sample, const std::vector<Trial>& trials,
                                        const Portion& portion);
  void ExamineSanitized(const Sample& sample, const Trial& trial);
  void JudgeFaults(const Sample& sample, const std::vector<Observation>& observations);
  void JudgeInvariants(const Sample& sample, const std::vector<Observation>& observations);
  // What is wrong with either side on the state that one of them has run up.
  std::vector<Lead> JudgeLastCall(const Sample& start, const Observation& run);
  void Strike(Side side, const Fault& fault);
  HookReply RunHook(Party party, const Sample& sample);
  Consultation ConsultReference(const Sample& sample);
  ConditionReply Ask(std::optional<Side> side, size_t condition, const Sample& sample,
                     const std::vector<TensorBase>& results);
  Neighbour Visit(const Sample& sized, bool with_reference, bool with_legacy);

  Crew& crew_;
  Ledger& ledger_;
  BySide<int> strikes_;
  BySide<std::set<int>> fatal_divergences_;  // Those that have excused a death.
};

// A trial and, unless it is too large to run twice, its twin: all that one saved case stands for.
std::vector<Trial> WithTwin(const Sample& sample, const Trial& trial);

// Holds the results that were timed to their contracts.
// `crew` runs a `reference` that is a call, and legacy on any nearby inputs that a judge asks for.
// Throws if the reference fails, or if `cases` has left arguments that the op does not take.
Verification Verify(const spec::Op& op, const spec::Row& row, const Workload& workload,
                    Witness witness, Crew& crew);

// Whether a divergence that asks nothing of the values lets legacy fail on the workload.
bool MayLegacyFail(const spec::Op& op, const spec::Row& row, const Workload& workload);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_EXAMINER_H_
