#include "thaw/check/judge/examiner.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/decided.h"
#include "thaw/check/cases/scalars.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/oracle/truths.h"

namespace thaw::check {

HookReply Examiner::RunHook(Party party, const Sample& sample) {
  HookReply reply = crew_.RunHook(*sample.op,
                                  {sample.op->full_name, party == Party::kReference, sample,
                                   sample.SymbolSizes(), ledger_.row().backend},
                                  Grace(party, sample));
  ledger_.pace().Note(party, Load::Of(sample), reply.seconds, reply.seconds);
  return reply;
}

bool Examiner::Prepare(Sample& sample) {
  if (!sample.op->cases.contains(sample.dtype)) return true;
  const HookReply reply = RunHook(Party::kCases, sample);
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    sample.inputs[i] = {.value = reply.arguments[i], .members = sample.inputs[i].members};
  }
  return Bind(sample);
}

ConditionReply Examiner::Ask(std::optional<Side> side, size_t condition, const Sample& sample,
                             const std::vector<TensorBase>& results) {
  ConditionRequest request = {sample.op->full_name, static_cast<int>(condition), sample,
                              sample.SymbolSizes()};
  for (size_t i = 0; i < results.size(); ++i) {
    const int argument = sample.outputs[i].argument;
    Input& after =
        request.call.inputs.emplace_back(argument < 0 ? Input() : sample.inputs[argument]);
    if (argument < 0 || after.tensor() != nullptr) after.value = results[i];
    after.blank = false;
  }
  for (const spec::DecidedSize& size : sample.op->decided) {
    request.symbols.push_back(sample.symbols.at(size.name));
  }
  const ConditionReply reply =
      crew_.RunCondition(side ? ledger_.row().side(*side)->name : "", request,
                         Grace(PartyOf(ledger_.tested()), sample));
  if (side && reply.failure && reply.failure->fatal) Strike(*side, *reply.failure);
  return reply;
}

Consultation Examiner::ConsultReference(const Sample& sample) {
  const Invoke invoke = [this](const Sample& wide) {
    const HookReply reply = RunHook(Party::kReference, wide);
    Returned returned = {reply.results, reply.raised, reply.seconds};
    for (const Output& output : wide.outputs) {
      if (output.argument < 0) continue;
      returned.outputs.push_back(std::get<TensorBase>(reply.arguments[output.argument]));
    }
    return returned;
  };
  try {
    return ledger_.truths() != nullptr ? ledger_.truths()->Consult(sample, invoke)
                                       : Consult(sample, invoke);
  } catch (const Error&) {
    // Legacy's own function, given float64, owes no answer.
    if (!ledger_.row().has_contract(spec::Contract::Kind::kLikeLegacy)) throw;
    return {
        .remark =
            "the reference failed in some cases, where the sides were compared with each other"};
  }
}

// Whatever goes wrong here is no finding, since the sample is not one of the row's.
Neighbour Examiner::Visit(const Sample& sized, bool with_reference, bool with_legacy) {
  const Sample sample = AtCapacity(sized);
  // The elements of a result that has another size are not the neighbours of those in hand.
  const auto fits = [&](const std::vector<TensorBase>& outputs) {
    return outputs.empty() || DecidedBy(sized, outputs) == DecidedSizesOf(sized);
  };
  Neighbour neighbour;
  try {
    if (with_reference) neighbour.reference = ConsultReference(sample);
  } catch (const Error&) {
    neighbour.reference = {};
  }
  if (!fits(neighbour.reference.outputs)) return {};
  if (!with_legacy || !ShouldRun(Side::kLegacy, sample)) return neighbour;
  const bool cpu = ledger_.row().backend == Backend::kCpu;
  const Trial trial = Trial::Plain(sample, cpu ? current_isa() : Isa::kBaseline);
  std::vector<Observation> observations;
  Observe(Side::kLegacy, sample, {&trial, 1}, observations);
  if (!fits(observations[0].outcome.outputs)) return {};
  if (!observations[0].outcome.fault) neighbour.legacy = std::move(observations[0].outcome);
  return neighbour;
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
  std::vector<Reply> replies =
      crew_.runner(*ledger_.row().side(side))
          .Run(sample.op->full_name, backend, sample, {trials.begin(), trials.end()},
               crew_.timeout(), Grace(PartyOf(side), sample));
  const Load load = Load::Of(sample);
  const size_t first = observations.size();
  double quickest = internal::kInfinity;
  double all = 0;
  for (size_t i = 0; i < replies.size(); ++i) {
    Reply& reply = replies[i];
    if (reply.outcome) observations.push_back({side, std::move(*reply.outcome), {}});
    Observation& observation = observations.at(first + reply.distinct);
    observation.trials.push_back(&trials[i]);
    // A call that fails may have done none of the work.
    const double least =
        observation.outcome.fault ? ledger_.pace().Predict(PartyOf(side), load) : 0;
    quickest = std::min(quickest, std::max(reply.seconds, least));
    all += reply.seconds * trials[i].settings.calls;
  }
  // On a GPU the processor's time is that of making contexts and of waiting for other workers.
  if (backend == Backend::kCpu && !sample.stretched) {
    ledger_.pace().Note(PartyOf(side), load, quickest, all);
  }
}

void Examiner::Strike(Side side, const Fault& fault) {
  strikes_[side] += fault.symptom == Symptom::kHang ? kMostStrikes : 1;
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
      Strike(observation.side, *fault);
    }
  }
}

std::vector<Observation> Examiner::ObserveSides(const Sample& sample,
                                                const std::vector<Trial>& trials,
                                                const Portion& portion) {
  std::vector<Observation> observations;
  for (const Side side : internal::kBothSides) {
    const size_t count = std::min(trials.size(), portion.trials[side]);
    if (count == 0 || !ShouldRun(side, sample)) continue;
    if (side == Side::kNative && ledger_.row().has_contract(spec::Contract::Kind::kLikeLegacy) &&
        std::ranges::all_of(observations, Declines)) {
      continue;
    }
    Observe(side, sample, std::span(trials).first(count), observations);
    // If legacy refuses the arguments, it agrees with native in the trials that it is spared too.
    const std::optional<Fault>& fault = observations[0].outcome.fault;
    if (side == Side::kLegacy && observations.size() == 1 && fault &&
        fault->symptom == Symptom::kError) {
      for (const Trial& trial : std::span(trials).subspan(count)) {
        observations[0].trials.push_back(&trial);
      }
    }
  }
  return observations;
}

std::vector<Observation> Examiner::Examine(const Sample& sample, const std::vector<Trial>& trials,
                                           bool legacy_once) {
  if (!trials.empty() && trials[0].settings.run_up > 0) {
    ExamineRun(sample, trials[0]);
    return {};
  }
  if (!trials.empty() && trials[0].settings.sanitizer != cases::Sanitizer::kNone) {
    ExamineSanitized(sample, trials[0]);
    return {};
  }
  Portion portion = UsualPortion(sample);
  // A saved case, which has no patterns, is worth the wait if nothing else can judge it.
  if (!trials.empty() && trials[0].patterns.empty() && !sample.op->has_reference()) portion = {};
  if (legacy_once) portion.trials.legacy = std::min<size_t>(portion.trials.legacy, 1);
  return Examine(sample, trials, portion);
}

std::vector<Observation> Examiner::Examine(const Sample& sample, const std::vector<Trial>& trials,
                                           const Portion& portion) {
  std::vector<Observation> observations = ObserveSides(sample, trials, portion);
  const bool is_like_legacy = ledger_.row().has_contract(spec::Contract::Kind::kLikeLegacy);
  const std::vector<Trial> taken =
      is_like_legacy ? KeepWhatLegacyTakes(observations, ledger_) : trials;
  if (observations.empty()) return observations;
  ledger_.CountCases(taken);
  // The reference can speak only of the narrowed sample. The other shows whether one side has lost
  // digits that the other keeps, unless both narrow.
  const std::optional<Sample> narrowed =
      sample.op->has_reference() ? WithFloatScalars(sample) : std::nullopt;
  bool is_judged = false;
  if (narrowed) {
    const std::vector<Observation> others = ObserveSides(*narrowed, trials, portion);
    Judge(*narrowed, others, /*legacy_is_live=*/true, portion.reference);
    is_judged = observations == others;
  }
  if (!is_judged) Judge(sample, observations, /*legacy_is_live=*/true, portion.reference);
  JudgeInvariants(sample, observations);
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
  Judge(sample, observations, legacy_is_live, UsualPortion(sample).reference);
}

void Examiner::Judge(const Sample& sample, const std::vector<Observation>& observations,
                     bool legacy_is_live, bool with_reference) {
  JudgeFaults(sample, observations);
  if (std::ranges::all_of(observations,
                          [](const Observation& o) { return o.outcome.fault.has_value(); })) {
    return;
  }
  const auto rerun = [&](Side side, const Trial& trial) {
    std::vector<Observation> again;
    Observe(side, sample, {&trial, 1}, again);
    JudgeFaults(sample, again);
    return std::move(again[0].outcome);
  };
  JudgeAny(sample, observations, rerun, ledger_);

  const Consultation reference = with_reference ? ConsultReference(sample) : Consultation();
  if (!reference.remark.empty()) ledger_.Remark(reference.remark);
  const bool with_legacy =
      legacy_is_live && std::ranges::count(observations, Side::kLegacy, &Observation::side) > 0;
  const auto visit = [&](const Sample& neighbour) {
    const bool is_slow = ledger_.pace().IsSlow(Party::kLegacy, Load::Of(sample));
    return Visit(neighbour, reference.oracle != nullptr, with_legacy && !is_slow);
  };
  JudgeOutputs(sample, observations, reference, visit, ledger_);
  JudgeEnsures(sample, observations, std::bind_front(&Examiner::Ask, this), ledger_);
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
