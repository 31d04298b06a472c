// Runs of calls that carry their state on.
//
// Nothing here compares the ends of two long runs, since honest rounding adds up and would need a
// tolerance that nobody has declared. Each side makes a run of its own, and its last call is held
// to the op's contract on the very state that this call was given. A kernel is thus blamed only for
// steering itself into a state that it then gets wrong.

#include <algorithm>

#include "thaw/check/cases/history.h"
#include "thaw/check/judge/examiner.h"
#include "thaw/check/report/words.h"
#include "thaw/check/run/history.h"

namespace thaw::check {

std::vector<Lead> Examiner::JudgeLastCall(const Sample& start, const Observation& run) {
  Sample last = start;
  static_cast<Call&>(last) = WithState(start, run.outcome.state);
  Trial trial = *run.trials[0];
  trial.settings.run_up = 0;

  // Its errors are on inputs that the row never planned, so they set none of the row's records.
  const std::unique_ptr<Ledger> ledger = ledger_.Blank();
  Examiner examiner(crew_, *ledger);
  std::vector<Observation> observations;
  for (const Side side : internal::kBothSides) {
    if (side == run.side) {
      observations.push_back({side, run.outcome, {&trial}});
    } else if (ShouldRun(side, last)) {
      examiner.Observe(side, last, {&trial, 1}, observations);
    }
  }
  examiner.Judge(last, observations);
  std::vector<Lead> leads = ledger->Leads();
  std::erase_if(leads, [](const Lead& lead) { return lead.needs_row; });
  return leads;
}

double Examiner::ExamineRun(const Sample& sample, const Trial& trial) {
  Sample start = sample;
  start.carried = StateOf(sample);
  THAW_CHECK(!start.carried.empty(), sample.op->full_name, " has no state for a run to carry on");
  const bool is_trusted = IsStateTrusted(sample);
  std::vector<Observation> runs;
  BySide<std::vector<Lead>> leads;
  double seconds = 0;
  for (const Side side : internal::kBothSides) {
    if (!ShouldRun(side, sample)) continue;
    const Reply reply =
        crew_.runner(*ledger_.row().side(side))
            .Run(sample.op->full_name, ledger_.row().backend, start, {trial}, crew_.timeout(),
                 Grace(PartyOf(side), sample) * trial.settings.run_up)
            .front();
    seconds = std::max(seconds, reply.seconds);
    const Observation run = {side, reply.outcome.value(), {&trial}};
    if (!run.outcome.state.empty()) {
      leads[side] = JudgeLastCall(start, runs.emplace_back(run));
    } else if (is_trusted) {
      JudgeFaults(sample, {run});
    }
  }
  ledger_.CountCases({trial});

  for (const Observation& run : runs) {
    // A state that may be no valid input counts against a side only if the fault is plainly of its
    // own making: the other side takes that state, and both take the other's.
    const auto blames_other = [&](const Lead& lead) { return lead.charge.side == Other(run.side); };
    if (!is_trusted && (runs.size() < 2 || !leads[Other(run.side)].empty() ||
                        std::ranges::any_of(leads[run.side], blames_other))) {
      continue;
    }
    for (const Lead& lead : leads[run.side]) {
      if (blames_other(lead)) continue;
      const auto describe = [&](Finding& finding) {
        finding.message =
            internal::Concat({lead.finding.message, "; it is on the state that ", run.side,
                              " has left after ", Count(run.outcome.run_up, "call")});
        const std::string settings = finding.site.settings;
        finding.site = lead.finding.site;
        finding.site.settings = settings;
      };
      ledger_.Report(lead.charge, sample, {&trial}, describe);
    }
  }
  return seconds;
}

}  // namespace thaw::check
