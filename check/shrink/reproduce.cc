#include <algorithm>
#include <utility>

#include "thaw/check/cases/case_file.h"
#include "thaw/check/judge/subset.h"
#include "thaw/check/shrink/shrink.h"

namespace thaw::check {
namespace {

// Each of these costs a new worker.
constexpr int kMostDeathsOnCpu = 48;
constexpr int kMostDeathsOnGpu = 4;
constexpr int kMostHangs = 8;

// Each attempt that hangs costs a timeout, so it gets a shorter one.
constexpr double kTimeoutDivisor = 20;
constexpr double kLeastTimeout = 0.5;

// The terms of nested loops that all attempts may have: four products of 1,024 by 1,024 matrices.
constexpr double kMostWorkTried = 0x1p32;

// A saved case shows a result of up to this many elements.
constexpr int64_t kMostKept = 256;

bool Hangs(const Lead& lead) { return lead.charge.symptom == Symptom::kHang; }

// Most planned trials have no twin, without which these two causes pass for wrong values.
bool Explains(const Charge& cause, const Charge& charge) {
  return (cause.symptom == Symptom::kUnwritten || cause.symptom == Symptom::kUnstable) &&
         (charge.symptom == Symptom::kDisagreement ||
          ((charge.symptom == Symptom::kValue || charge.symptom == Symptom::kEnsures) &&
           charge.side == cause.side));
}

cases::NamedResults ResultsOf(const Lead& lead, const std::vector<Observation>& observations) {
  const auto chosen = [&](const Trial* trial) {
    return trial->settings.poison == lead.trial.settings.poison &&
           trial->settings.stream == lead.trial.settings.stream;
  };
  cases::NamedResults results;
  for (const Observation& observation : observations) {
    for (size_t i = 0; i < observation.outcome.outputs.size(); ++i) {
      const TensorBase& values = observation.outcome.outputs[i];
      if (values.numel() > kMostKept || std::ranges::none_of(observation.trials, chosen)) continue;
      results.emplace_back(internal::Concat({observation.side, ".", lead.sample.outputs[i].name}),
                           values);
    }
  }
  return results;
}

class Reproducer {
 public:
  Reproducer(const Ledger& ledger, const Examiner& examiner, Crew& crew)
      : ledger_(ledger), examiner_(examiner), crew_(crew) {}

  Finding Run(const Lead& original, const Sampler& sampler) && {
    charge_ = original.charge;
    Lead lead = original;
    Watch(lead, ledger_);
    const bool cpu = ledger_.row().backend == Backend::kCpu;
    // A saved case has no patterns, and stays as its author made it.
    const bool shrinks = !lead.trial.patterns.empty() && !lead.sample.stretched;
    if (Hangs(lead)) {
      // A GPU's first call is too slow for a short timeout.
      const double timeout = crew_.timeout();
      crew_.set_timeout(std::min(timeout, std::max(timeout / kTimeoutDivisor, kLeastTimeout)));
      if (shrinks && cpu) lead = ShrinkSizes(lead, sampler, WithDeaths(kMostHangs));
      crew_.set_timeout(timeout);
      lead.finding.message = original.finding.message;
    } else if (!lead.sample.stretched) {
      // A sanitizer's worker has reported this line already, and would not again.
      if (cpu && lead.trial.settings.sanitizer != cases::Sanitizer::kNone) crew_.DismissRunners();
      const int deaths = cpu ? kMostDeathsOnCpu : kMostDeathsOnGpu;
      if (shrinks) lead = Shrink(lead, sampler, WithDeaths(deaths));
      // What `thaw replay` will see.
      crew_.DismissRunners();
      lead = Fails(lead.sample, lead.trial).value_or(lead);
      lead.needs_row |= !blamed_;
    }
    Finding finding = std::move(lead.finding);
    if (lead.needs_row && !original.needs_row) {
      finding.message += ", but not on every call: it depends on earlier calls or on timing";
    }
    finding.cases = original.finding.cases;
    finding.forms = original.finding.forms;
    finding.reproducer = ToSavedCase(lead.sample, lead.trial, ledger_.row().backend);
    finding.reproducer->observed = std::move(observed_);
    if (lead.needs_row) finding.reproducer->row_seed = 0;
    return finding;
  }

 private:
  Retrial WithDeaths(int deaths) {
    return {[this](const Sample& sample, const Trial& trial) { return Fails(sample, trial); },
            [this](Sample& sample) { return Examiner(crew_, *ledger_.Blank()).Prepare(sample); },
            [this, last = crew_.deaths() + deaths] {
              return hung_ || crew_.deaths() >= last || work_ > kMostWorkTried;
            }};
  }

  std::optional<Lead> Fails(const Sample& sample, const Trial& trial) {
    const std::unique_ptr<Ledger> ledger = ledger_.Blank();
    Examiner examiner(crew_, *ledger);
    const std::optional<Side> side = charge_.side;
    const Load load = Load::Of(sample);
    if (load.is_nested()) work_ += load.work;
    if (side && !IsWorthRunning(Other(*side), load)) examiner.Bench(Other(*side));
    const std::vector<Trial> trials = WithTwin(sample, trial);
    const std::vector<Observation> observations = examiner.Examine(sample, trials);
    const std::vector<Lead> leads = ledger->Leads();
    hung_ |= charge_.symptom != Symptom::kHang && std::ranges::any_of(leads, Hangs);
    auto same = std::ranges::find(leads, charge_, &Lead::charge);
    if (same == leads.end()) {
      same = std::ranges::find_if(leads,
                                  [&](const Lead& lead) { return Explains(lead.charge, charge_); });
    }
    blamed_ = same != leads.end() ||
              std::ranges::any_of(leads, [&](const Lead& l) { return l.charge.side == side; });
    if (same == leads.end()) return std::nullopt;
    charge_ = same->charge;
    observed_ = ResultsOf(*same, observations);
    Lead lead = *same;
    Watch(lead, ledger_);
    return lead;
  }

  // For the side that is not blamed. Only its results can show that a call under `ensures` works.
  bool IsWorthRunning(Side other, const Load& load) const {
    if (charge_.symptom == Symptom::kEnsures ||
        (other == Side::kLegacy && ledger_.row().has_contract(spec::Contract::Kind::kLikeLegacy))) {
      return true;
    }
    if (charge_.symptom == Symptom::kSanitizer || charge_.symptom == Symptom::kRace) return false;
    const bool is_rival =
        ledger_.row().follows_legacy() || ledger_.row().has_contract(spec::Contract::Kind::kAuto);
    const bool has_no_say =
        charge_.symptom == Symptom::kValue && !is_rival && ledger_.op().has_reference();
    return !examiner_.has_died(other) &&
           !(has_no_say && ledger_.pace().IsSlow(PartyOf(other), load));
  }

  const Ledger& ledger_;
  const Examiner& examiner_;
  Crew& crew_;
  Charge charge_;                 // Of the last case that failed,
  cases::NamedResults observed_;  // and its results.
  double work_ = 0;
  bool blamed_ = false;  // Whether the last attempt failed on the same side, in any way.
  bool hung_ = false;    // Whether an attempt hung where the lead did not.
};

}  // namespace

Finding Reproduce(const Lead& lead, const Sampler& sampler, const Ledger& ledger,
                  const Examiner& examiner, Crew& crew) {
  return Reproducer(ledger, examiner, crew).Run(lead, sampler);
}

}  // namespace thaw::check
