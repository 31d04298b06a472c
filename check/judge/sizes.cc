#include "thaw/check/judge/sizes.h"

#include <algorithm>
#include <optional>

#include "thaw/check/cases/decided.h"
#include "thaw/check/cases/scalars.h"
#include "thaw/check/judge/describe.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/oracle/condition.h"

namespace thaw::check {
namespace {

using internal::Concat;
using spec::Operation;

// The observations that decided the same sizes.
struct SizeGroup {
  Dims sizes;
  std::vector<Observation> observations = {};
};

class SizeJudge {
 public:
  SizeJudge(const Sample& sample, const std::vector<Observation>& observations,
            const Consultation& reference, Ledger& ledger)
      : sample_(sample), op_(*sample.op), reference_(reference), ledger_(ledger) {
    for (const Observation& observation : observations) {
      if (observation.outcome.fault) continue;
      const Dims sizes = DecidedBy(sample, observation.outcome.outputs);
      auto group = std::ranges::find(groups_, sizes, &SizeGroup::sizes);
      if (group == groups_.end()) group = groups_.insert(group, {sizes});
      group->observations.push_back(observation);
    }
  }

  void Judge(const JudgeOutput& judge) {
    for (size_t size = 0; size < op_.decided.size(); ++size) JudgeSize(size);
    for (size_t output = 0; output < sample_.outputs.size() && !groups_.empty(); ++output) {
      // Only a formula can tie the values of an output to a size that it does not have.
      const bool is_tied = sample_.outputs[output].decided >= 0 || AnswersEveryCase(op_);
      for (const SizeGroup& group : is_tied ? groups_ : std::vector{Together()}) {
        const bool fits = sample_.outputs[output].decided < 0 || reference_.outputs.empty() ||
                          DecidedBy(sample_, reference_.outputs) == group.sizes;
        judge(WithDecided(sample_, group.sizes), output, group.observations,
              fits ? reference_ : Consultation());
      }
    }
  }

 private:
  // Whether every result that has the size may be any that meets `ensures`.
  bool IsFree(size_t size) const {
    for (size_t output = 0; output < sample_.outputs.size(); ++output) {
      const Output& out = sample_.outputs[output];
      if (std::cmp_not_equal(out.decided, size) || out.ignored) continue;
      const auto is_held = [&](const spec::Implementation& side) {
        return !ledger_.row().allows_any(side.role, output);
      };
      if (std::ranges::all_of(ledger_.row().sides, is_held)) return false;
    }
    return true;
  }

  // Whether `FORMULA relation number` holds, if that can be told.
  std::optional<bool> Relates(const SizeGroup& group, size_t size, Operation relation,
                              int64_t number) const {
    const spec::Expr& formula = op_.decided[size].reference.value();
    spec::Expr literal;
    literal.text = std::to_string(number);
    literal.literal = {static_cast<uint64_t>(number), 1, static_cast<double>(number),
                       static_cast<Number>(number)};
    const spec::Expr condition = {.operation = relation,
                                  .type = spec::ValueType::kTruth,
                                  .reads = formula.reads,
                                  .operands = {formula, literal},
                                  .at = formula.at};
    const Decision::Answer answer =
        Decide(WithDecided(sample_, group.sizes), condition, group.observations[0].outcome.outputs)
            .answer;
    if (answer == Decision::Answer::kUndecided) return std::nullopt;
    return answer == Decision::Answer::kHolds;
  }

  // Nothing if the reference does not say.
  std::optional<bool> IsTrue(const SizeGroup& group, size_t size) const {
    if (MayBeNarrowed(sample_)) return std::nullopt;
    if (op_.decided[size].reference)
      return Relates(group, size, Operation::kEqual, group.sizes[size]);
    if (reference_.outputs.empty() || IsFree(size)) return std::nullopt;
    return DecidedBy(sample_, reference_.outputs)[size] == group.sizes[size];
  }

  // For a size that IsTrue speaks of. One more than the capacity stands for any that is beyond it.
  int64_t TrueSize(const SizeGroup& group, size_t size) const {
    if (!op_.decided[size].reference) return DecidedBy(sample_, reference_.outputs)[size];
    int64_t low = 0;
    for (int64_t high = Capacity(size) + 1; low < high;) {
      const int64_t middle = low + (high - low) / 2;
      if (Relates(group, size, Operation::kLessOrEqual, middle).value_or(true)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  int64_t Capacity(size_t size) const { return sample_.symbols.at(op_.decided[size].name); }

  bool Excuse(Side side) const {
    const std::optional<int> excuse = FindWaiverOfResults(sample_, side, ledger_);
    if (excuse) ledger_.Waive(*excuse);
    return excuse.has_value();
  }

  void JudgeSize(size_t size) {
    bool is_settled = true;
    for (auto group = groups_.begin(); group != groups_.end();) {
      const std::optional<bool> is_true = IsTrue(*group, size);
      is_settled &= is_true.has_value();
      if (is_true.value_or(true)) {
        ++group;
        continue;
      }
      for (const Observation& observation : group->observations) Blame(*group, size, observation);
      group = groups_.erase(group);
    }
    if (is_settled || (IsFree(size) && !op_.decided[size].reference)) return;
    for (const SizeGroup& a : groups_) {
      for (const SizeGroup& b : groups_) {
        if (a.sizes[size] != b.sizes[size]) Compare(a, b, size);
      }
    }
  }

  void Blame(const SizeGroup& group, size_t size, const Observation& observation) {
    if (Excuse(observation.side)) return;
    ledger_.Report(
        {Symptom::kShape, observation.side}, sample_, observation.trials, [&](Finding& finding) {
          const int64_t truth = TrueSize(group, size);
          finding.message = Concat(
              {"gives ", op_.decided[size].name, " = ", group.sizes[size], "; the reference gives ",
               truth > Capacity(size) ? "more than the capacity" : Concat({truth})});
          finding.site.inputs = ExhibitInputs(sample_);
        });
  }

  void Compare(const SizeGroup& a, const SizeGroup& b, size_t size) {
    const std::string& name = op_.decided[size].name;
    const auto report = [&](const Charge& charge, const Trials& trials,
                            const std::string& message) {
      ledger_.Report(charge, sample_, trials, [&](Finding& finding) {
        finding.message = message;
        finding.site.inputs = ExhibitInputs(sample_);
      });
    };
    for (const Observation& first : a.observations) {
      for (const Observation& second : b.observations) {
        if (const Trial* trial = FindTwin(first, second); trial != nullptr && !Excuse(first.side)) {
          report({Symptom::kUnstable, first.side}, {trial},
                 Concat({"gives ", name, " = ", a.sizes[size], " and ", name, " = ", b.sizes[size],
                         " for one input: it reads its output's old contents or memory around a ",
                         "tensor, or depends on earlier calls"}));
        }
        if (first.side != Side::kLegacy || second.side != Side::kNative) continue;
        const bool legacy_excused = Excuse(Side::kLegacy);
        if (Excuse(Side::kNative) || legacy_excused) continue;
        const Trials shared = SharedTrials(first, second);
        report({Symptom::kDisagreement, std::nullopt}, shared.empty() ? second.trials : shared,
               Concat({"and legacy disagree: ", name, " is ", b.sizes[size], " from native and ",
                       a.sizes[size], " from legacy"}));
      }
    }
  }

  // Legacy's come first, as the judges expect.
  SizeGroup Together() const {
    SizeGroup all = {groups_[0].sizes};
    for (const SizeGroup& group : groups_) {
      all.observations.insert(all.observations.end(), group.observations.begin(),
                              group.observations.end());
    }
    std::ranges::stable_sort(all.observations, {}, &Observation::side);
    return all;
  }

  const Sample& sample_;
  const spec::Op& op_;
  const Consultation& reference_;
  Ledger& ledger_;
  std::vector<SizeGroup> groups_;
};

}  // namespace

void JudgeBySizes(const Sample& sample, const std::vector<Observation>& observations,
                  const Consultation& reference, Ledger& ledger, const JudgeOutput& judge) {
  if (!sample.op->decided.empty())
    return SizeJudge(sample, observations, reference, ledger).Judge(judge);
  for (size_t output = 0; output < sample.outputs.size(); ++output) {
    judge(sample, output, observations, reference);
  }
}

}  // namespace thaw::check
