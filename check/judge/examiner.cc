#include "thaw/check/judge/examiner.h"

#include <algorithm>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/scalars.h"
#include "thaw/check/judge/judge.h"

namespace thaw::check {

bool Examiner::Prepare(Sample& sample) {
  if (!sample.op->cases.contains(sample.dtype)) return true;
  const HookReply reply =
      crew_.RunHook({sample.op->full_name, false, sample, sample.SymbolSizes()});
  NoteTime(Party::kCases, sample, reply.seconds);
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    sample.inputs[i] = {.value = reply.arguments[i], .members = sample.inputs[i].members};
  }
  return Bind(sample);
}

Consultation Examiner::ConsultReference(const Sample& sample) {
  return Consult(sample, [this](const Sample& wide) {
    const HookReply reply = crew_.RunHook({wide.op->full_name, true, wide, wide.SymbolSizes()});
    Returned returned = {reply.results, reply.raised, reply.seconds};
    for (const Output& output : wide.outputs) {
      if (output.argument < 0) continue;
      returned.outputs.push_back(std::get<TensorBase>(reply.arguments[output.argument]));
    }
    return returned;
  });
}

// Whatever goes wrong here is no finding, since the sample is not one of the row's.
Neighbour Examiner::Visit(const Sample& sample, bool with_reference, bool with_legacy) {
  Neighbour neighbour;
  try {
    if (with_reference) neighbour.reference = ConsultReference(sample);
  } catch (const Error&) {
    neighbour.reference = {};
  }
  if (!with_legacy || !ShouldRun(Side::kLegacy, sample)) return neighbour;
  const bool cpu = ledger_.row().backend == Backend::kCpu;
  const Trial trial = Trial::Plain(sample, cpu ? current_isa() : Isa::kBaseline);
  std::vector<Observation> observations;
  Observe(Side::kLegacy, sample, {&trial, 1}, observations);
  if (!observations[0].outcome.fault) neighbour.legacy = std::move(observations[0].outcome);
  return neighbour;
}

// Planned sizes at most double, so even a cubic kernel stays well short of the timeout.
void Examiner::NoteTime(Party party, const Sample& sample, double seconds) {
  constexpr double kSlow = 0.25;
  if (seconds < kSlow || sample.size() < 256 || sample.size() > 1 << 20) return;
  ledger_.NoteSlow(party, sample.size());
}

bool Examiner::IsTooSlow(const Sample& sample) const {
  return !CanAfford(sample) || !ledger_.CanAfford(Party::kLegacy, sample.size()) ||
         !ledger_.CanAfford(Party::kReference, sample.size());
}

bool Examiner::CanAfford(const Sample& sample) const {
  const Side side = IsAlive(Side::kNative) ? Side::kNative : Side::kLegacy;
  return ledger_.CanAfford(PartyOf(side), sample.size()) &&
         ledger_.CanAfford(Party::kCases, sample.size());
}

bool Examiner::CanAffordLegacy(const Sample& sample) const {
  return !ledger_.row().has(Side::kNative) || ledger_.CanAfford(Party::kLegacy, sample.size());
}

bool Examiner::CanConsult(const Sample& sample) const {
  return sample.op->has_reference() && ledger_.CanAfford(Party::kReference, sample.size());
}

bool Examiner::HasStandard(const Sample& sample) const {
  return CanConsult(sample) || (ShouldRun(Side::kLegacy, sample) && CanAffordLegacy(sample));
}

bool Examiner::IsAlive(Side side) const {
  const spec::Row& row = ledger_.row();
  const bool needed = side == Side::kLegacy && row.has(Side::kNative) &&
                      row.backend == Backend::kCpu && !ledger_.op().has_reference();
  return row.binding(side) && strikes_[side] < (needed ? kMostStrikes : kStrikes);
}

bool Examiner::ShouldRun(Side side, const Sample& sample) const {
  return IsAlive(side) && std::ranges::none_of(fatal_divergences_[side], [&](int i) {
           return Excuses(sample.op->divergences[i], sample);
         });
}

void Examiner::Observe(Side side, const Sample& sample, std::span<const Trial> trials,
                       std::vector<Observation>& observations) {
  const Backend backend = ledger_.row().backend;
  std::vector<Reply> replies = crew_.runner(ledger_.row().side(side)->name)
                                   .Run(sample.op->full_name, backend, sample,
                                        {trials.begin(), trials.end()}, crew_.timeout());
  const size_t first = observations.size();
  double least = internal::kInfinity;
  for (size_t i = 0; i < replies.size(); ++i) {
    Reply& reply = replies[i];
    if (reply.outcome) observations.push_back({side, std::move(*reply.outcome), {}});
    observations.at(first + reply.distinct).trials.push_back(&trials[i]);
    least = std::min(least, reply.seconds);
  }
  if (backend == Backend::kCpu) NoteTime(PartyOf(side), sample, least);
}

void Examiner::JudgeFaults(const Sample& sample, const std::vector<Observation>& observations) {
  for (const Observation& observation : observations) {
    const std::optional<Fault>& fault = observation.outcome.fault;
    if (!fault) continue;
    const std::optional<int> excuse = JudgeFault(sample, observation, observations, ledger_);
    if (!fault->fatal) continue;
    if (excuse) {
      fatal_divergences_[observation.side].insert(*excuse);
    } else {
      strikes_[observation.side] += fault->symptom == Symptom::kHang ? kMostStrikes : 1;
    }
  }
}

std::vector<Observation> Examiner::ObserveSides(const Sample& sample,
                                                const std::vector<Trial>& trials,
                                                bool legacy_once) {
  std::vector<Observation> observations;
  for (const Side side : internal::kBothSides) {
    if (trials.empty() || !ShouldRun(side, sample)) continue;
    // A saved case, which has no patterns, is worth the wait if nothing else can judge it.
    const bool indispensable = trials[0].patterns.empty() && !sample.op->has_reference();
    if (side == Side::kLegacy && !CanAffordLegacy(sample) && !indispensable) continue;
    Observe(side, sample,
            std::span(trials).first(legacy_once && side == Side::kLegacy ? 1 : trials.size()),
            observations);
  }
  return observations;
}

std::vector<Observation> Examiner::Examine(const Sample& sample, const std::vector<Trial>& trials,
                                           bool legacy_once) {
  std::vector<Observation> observations = ObserveSides(sample, trials, legacy_once);
  if (observations.empty()) return observations;
  ledger_.CountCases(trials);
  // The reference can speak only of the narrowed sample. The other shows whether one side has lost
  // digits that the other keeps, unless both narrow.
  const std::optional<Sample> narrowed =
      sample.op->has_reference() ? WithFloatScalars(sample) : std::nullopt;
  if (narrowed) {
    const std::vector<Observation> others = ObserveSides(*narrowed, trials, legacy_once);
    Judge(*narrowed, others);
    if (observations == others) return observations;
  }
  Judge(sample, observations);
  return observations;
}

void Examiner::ExamineAgainst(Outcome recorded, const Sample& sample,
                              const std::vector<Trial>& trials) {
  if (!ShouldRun(Side::kNative, sample)) return;
  std::vector<Observation> observations = {{Side::kLegacy, std::move(recorded), {}}};
  for (const Trial& trial : trials) observations[0].trials.push_back(&trial);
  Observe(Side::kNative, sample, trials, observations);
  ledger_.CountCases(trials);
  Judge(sample, observations, false);
}

void Examiner::Judge(const Sample& sample, const std::vector<Observation>& observations,
                     bool legacy_is_live) {
  JudgeFaults(sample, observations);
  if (std::ranges::all_of(observations,
                          [](const Observation& o) { return o.outcome.fault.has_value(); })) {
    return;
  }
  const Consultation reference = CanConsult(sample) ? ConsultReference(sample) : Consultation();
  NoteTime(Party::kReference, sample, reference.seconds);
  if (!reference.remark.empty()) ledger_.Remark(reference.remark);
  const bool with_legacy =
      legacy_is_live && std::ranges::count(observations, Side::kLegacy, &Observation::side) > 0;
  const auto visit = [&](const Sample& neighbour) {
    return Visit(neighbour, reference.oracle != nullptr, with_legacy);
  };
  JudgeOutputs(sample, observations, reference, visit, ledger_);
}

std::vector<Trial> WithTwin(const Sample& sample, const Trial& trial) {
  if (sample.stretched) return {trial};
  if (trial.settings.stream != cases::StreamKind::kHeld) return {trial, trial.Twin()};
  // CUDA loads a kernel at its first launch, which outlasts the hold.
  Trial first = trial;
  first.settings.stream = cases::StreamKind::kDefault;
  return {first, trial, trial.Twin()};
}

}  // namespace thaw::check
