#include <algorithm>
#include <cmath>

#include "thaw/check/judge/describe.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/oracle/condition.h"
#include "thaw/check/oracle/evaluator.h"
#include "thaw/core/error.h"

namespace thaw::check {
namespace {

bool HoldsAnywhere(const Sample& sample, const Output& output, const spec::Expr& condition) {
  if (condition.reads.indexed) return HoldsForSomeElement(sample, 0, condition);
  Program program(sample, output.dtype);
  const Program::Id id = program.Add(condition);
  const Frame frame = Frame::Align(program, output);
  Evaluator evaluator(program, frame);
  if (evaluator.is_constant(id)) return evaluator.Holds(id, {});
  for (int64_t group = 0; group < frame.groups; ++group) {
    if (evaluator.HoldsInGroup(id, group)) return true;
  }
  return false;
}

bool AppliesTo(const spec::Divergence& divergence, const Sample& sample) {
  return !divergence.when || HoldsAnywhere(sample, sample.outputs[0], *divergence.when);
}

bool Refuses(const Observation& observation) {
  return observation.outcome.fault && observation.outcome.fault->symptom == Symptom::kError;
}

// Two sides that refuse the same case agree, whatever their words.
Trials Unmatched(const Observation& refusal, const std::vector<Observation>& observations) {
  Trials trials = refusal.trials;
  for (const Observation& other : observations) {
    if (other.side == refusal.side || !Refuses(other)) continue;
    for (const Trial* trial : other.trials) std::erase(trials, trial);
  }
  return trials;
}

bool IsFinite(const TensorBase& tensor) {
  return AllNumbers(tensor, [](internal::Number x) { return std::isfinite(x); });
}

// An error and a NaN are two ways to say that there is no answer, as for a singular matrix. Only a
// reference that answers every case can say that the arguments were valid after all.
bool OtherSideHasNoAnswer(const Sample& sample, const Observation& refusal,
                          const std::vector<Observation>& observations) {
  return !AnswersEveryCase(*sample.op) &&
         std::ranges::any_of(observations, [&](const Observation& other) {
           return other.side != refusal.side &&
                  !std::ranges::all_of(other.outcome.outputs, IsFinite);
         });
}

// Nobody who declares that a value differs means to allow a stray write. Legacy may die, since
// that is often why it is being replaced.
bool Allows(const spec::Divergence& divergence, Symptom symptom) {
  if (std::ranges::count(divergence.faults, to_string(symptom)) > 0) return true;
  const bool dies = symptom == Symptom::kCrash || symptom == Symptom::kHang;
  return symptom == Symptom::kError || (dies && divergence.side == Side::kLegacy);
}

std::optional<int> FindExcuse(Side side, Symptom symptom, const Sample& sample, Ledger& ledger) {
  for (const int i : ledger.divergences(side)) {
    const spec::Divergence& divergence = sample.op->divergences[i];
    if (!Allows(divergence, symptom) || !Excuses(divergence, sample)) continue;
    ledger.Waive(i);
    return i;
  }
  return std::nullopt;
}

}  // namespace

bool Declines(const Observation& observation) {
  const std::optional<Fault>& fault = observation.outcome.fault;
  return observation.side == Side::kLegacy &&
         (Refuses(observation) || (fault && fault->symptom == Symptom::kShape));
}

std::vector<Trial> KeepWhatLegacyTakes(std::vector<Observation>& observations, Ledger& ledger) {
  Trials taken;
  for (const Observation& each : observations) {
    if (Declines(each)) {
      const std::string& message = each.outcome.fault.value().message;
      ledger.CountDeclined(std::ssize(each.trials),
                           message.substr(message.starts_with(kRefuses) ? kRefuses.size() : 0));
    } else if (each.side == Side::kLegacy) {
      taken.insert(taken.end(), each.trials.begin(), each.trials.end());
    }
  }
  for (Observation& each : observations) {
    std::erase_if(each.trials,
                  [&](const Trial* trial) { return std::ranges::count(taken, trial) == 0; });
  }
  std::erase_if(observations, [](const Observation& each) { return each.trials.empty(); });
  std::vector<Trial> trials;
  for (const Trial* trial : taken) trials.push_back(*trial);
  return trials;
}

bool Excuses(const spec::Divergence& divergence, const Sample& sample) {
  return !divergence.reference && AppliesTo(divergence, sample);
}

// One with a reference of its own holds the side to that, unless `any` leaves nothing to hold.
std::optional<int> FindWaiverOfResults(const Sample& sample, Side side, const Ledger& ledger) {
  const bool is_held = std::ranges::count(ledger.row().contracts(side), spec::Contract::Kind::kAny,
                                          &spec::Contract::kind) == 0;
  for (const int i : ledger.divergences(side)) {
    const spec::Divergence& divergence = sample.op->divergences[i];
    if ((is_held || !divergence.reference) && AppliesTo(divergence, sample)) return i;
  }
  return std::nullopt;
}

std::optional<int> JudgeFault(const Sample& sample, const Observation& observation,
                              const std::vector<Observation>& observations, Ledger& ledger) {
  const Trials trials =
      Refuses(observation) ? Unmatched(observation, observations) : observation.trials;
  const Fault fault = observation.outcome.fault.value_or(Fault());
  const std::string_view said =
      std::string_view(fault.message)
          .substr(fault.message.starts_with(kRefuses) ? kRefuses.size() : 0);
  if (observation.side == Side::kNative && trials.size() < observation.trials.size()) {
    ledger.CountRefusals(std::ssize(observation.trials) - std::ssize(trials), std::string(said));
  }
  if (trials.empty()) return std::nullopt;
  // Legacy has been spared this case, but has refused others that native refused in the same words.
  const auto is_legacy = [](const Observation& other) { return other.side == Side::kLegacy; };
  if (Refuses(observation) && std::ranges::none_of(observations, is_legacy) &&
      ledger.HasRefusal(std::string(said))) {
    ledger.CountRefusals(std::ssize(trials), std::string(said));
    return std::nullopt;
  }
  if (const auto excuse = FindExcuse(observation.side, fault.symptom, sample, ledger)) {
    return excuse;
  }

  Charge charge = {fault.symptom, observation.side};
  std::string message = fault.message;
  if (Refuses(observation) && OtherSideHasNoAnswer(sample, observation, observations)) {
    if (FindExcuse(Other(observation.side), fault.symptom, sample, ledger)) return std::nullopt;
    charge = {Symptom::kDisagreement, std::nullopt, Manner::kNan};
    message = internal::Concat({"and legacy disagree: ", Other(observation.side),
                                " returns NaN or infinity where ", observation.side,
                                " reports an error: ", said});
  }
  ledger.Report(charge, sample, trials, [&](Finding& finding) {
    finding.message = message;
    finding.location = fault.location;
    finding.site.inputs = ExhibitInputs(sample);
  });
  return std::nullopt;
}

}  // namespace thaw::check
