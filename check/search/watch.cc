#include "thaw/check/search/watch.h"

#include <algorithm>

#include "thaw/check/judge/judge.h"
#include "thaw/check/run/sanitizers.h"

namespace thaw::check {

Watch::Watch(Side side, cases::Sanitizer sanitizer, Runner& runner, Examiner& examiner,
             Ledger& ledger)
    : side_(side), sanitizer_(sanitizer), runner_(runner), examiner_(examiner), ledger_(ledger) {
  if (!runner.trouble().empty()) GiveUp(runner.trouble());
}

// This worker would not tell the next row of a line that it has reported, or of one that runs once.
Watch::~Watch() {
  if (!IsOnGpu(sanitizer_)) runner_.Dismiss();
}

void Watch::GiveUp(const std::string& why) {
  strikes_ = kMostStrikes;
  ledger_.Remark(internal::Concat({side_, has_run_ ? " was taken off " : " was not run under ",
                                   TitleOf(sanitizer_), ": ", why}));
}

void Watch::Weigh(const Examiner::Inspection& inspection) {
  const Fault& fault = inspection.fault.value();
  if (inspection.is_report && !inspection.excuse) {
    // Only a side that is traced can tell any more.
    if (fault.fatal || !inspection.trace || sanitizer_ != Sanitizer::kAddress)
      strikes_ = kMostStrikes;
    return;
  }
  if (inspection.excuse && ledger_.op().divergences[*inspection.excuse].when) {
    // The same line must still be reported in a case that the divergence does not cover.
    spared_.insert(*inspection.excuse);
    runner_.Dismiss();
    return;
  }
  if (!fault.fatal) return;
  strikes_ += fault.symptom == Symptom::kHang ? kMostStrikes : 1;
  // If the ordinary build dies too, that is the finding.
  if (is_over() && !examiner_.has_died(side_)) GiveUp("there it " + fault.message);
}

Examiner::Inspection Watch::Run(const Case& each, bool is_patient) {
  const auto covers = [&](int i) { return Excuses(ledger_.op().divergences[i], each.sample); };
  if (is_over() || !examiner_.ShouldRun(side_, each.sample) ||
      std::ranges::any_of(spared_, covers)) {
    return {};
  }
  Trial trial = each.trial;
  trial.settings.sanitizer = sanitizer_;
  trial.settings.calls = 1;
  trial.settings.run_up = 0;
  trial.settings.stream = cases::StreamKind::kDefault;
  try {
    Examiner::Inspection inspection = examiner_.Inspect(side_, each.sample, trial, is_patient);
    has_run_ = true;
    if (inspection.fault) Weigh(inspection);
    return inspection;
  } catch (const Error& error) {
    GiveUp(error.what());
    return {};
  }
}

}  // namespace thaw::check
