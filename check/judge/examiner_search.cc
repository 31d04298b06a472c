// The part of the Examiner that serves the search and the sanitizers.

#include "thaw/check/judge/examiner.h"
#include "thaw/check/judge/judge.h"

namespace thaw::check {

Summits::ByOutput Examiner::Scout(const Sample& sample, const std::vector<Trial>& trials) {
  const std::unique_ptr<Ledger> blank = ledger_.Blank();
  Examiner scout(crew_, *blank);
  scout.strikes_ = strikes_;
  scout.fatal_divergences_ = fatal_divergences_;
  scout.Examine(sample, trials);
  strikes_ = scout.strikes_;
  fatal_divergences_ = scout.fatal_divergences_;
  ledger_.Adopt(*blank);
  return blank->summits().Take();
}

Examiner::Inspection Examiner::Inspect(Side side, const Sample& sample, const Trial& trial,
                                       bool is_patient) {
  const int64_t most_blocks = int64_t{1} << (is_patient ? 28 : 23);
  const spec::Row& row = ledger_.row();
  Reply reply = crew_.runner(*row.side(side), trial.settings.sanitizer)
                    ->Sanitize(sample.op->full_name, row.backend, sample, trial, most_blocks,
                               crew_.timeout(), Grace(PartyOf(side), sample));
  const Observation observation = {side, std::move(reply.outcome.value()), {&trial}};
  const std::optional<Fault>& fault = observation.outcome.fault;
  Inspection inspection = {std::move(reply.trace), fault};
  inspection.is_report =
      fault && (fault->symptom == Symptom::kSanitizer || fault->symptom == Symptom::kRace);
  if (inspection.is_report) inspection.excuse = JudgeFault(sample, observation, {}, ledger_);
  return inspection;
}

void Examiner::ExamineSanitized(const Sample& sample, const Trial& trial) {
  const cases::Sanitizer sanitizer = trial.settings.sanitizer;
  for (const Side side : internal::kBothSides) {
    if (!ShouldRun(side, sample) || ledger_.row().binding(side)->python() != nullptr) continue;
    // ThreadSanitizer can miss two accesses that come at the same instant.
    constexpr int kTriesForRace = 8;
    Inspection inspection;
    for (int tries = sanitizer == cases::Sanitizer::kThread ? kTriesForRace : 1;
         tries > 0 && !inspection.fault; --tries) {
      inspection = Inspect(side, sample, trial, /*is_patient=*/true);
    }
    // The worker would not report that line again.
    if (inspection.is_report && !inspection.fault.value().fatal && !IsOnGpu(sanitizer)) {
      crew_.runner(*ledger_.row().side(side), sanitizer)->PutDown();
    }
  }
}

}  // namespace thaw::check
