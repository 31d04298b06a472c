#include <algorithm>
#include <cmath>
#include <cstring>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/decided.h"
#include "thaw/check/cases/workload.h"
#include "thaw/check/judge/examiner.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/report/words.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;

// A sample of the workload's outlines and of these scalars. Throws if the op does not take them.
Sample SampleOfOutlines(const spec::Op& op, const Workload& workload,
                        const std::vector<Value>& scalars) {
  Sample sample(op, workload.call);
  for (size_t i = 0; i < scalars.size(); ++i) {
    if (sample.inputs[i].tensor() == nullptr) sample.inputs[i].value = scalars[i];
  }
  if (const std::optional<Refusal> refusal = BindOrRefuse(sample, kMostTimed)) {
    internal::Fail({"`cases` gives arguments that the op does not take: ", refusal->reason});
  }
  return sample;
}

void PutValues(const Workload& workload, const Witness& witness, Sample& sample) {
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    Input& input = sample.inputs[i];
    input.value = witness.arguments[i];
    if (input.tensor() == nullptr || workload.excerpt == Excerpt::kWhole) continue;
    input.axes = {{kEllipsis, input.tensor()->numel()}};
    for (Output& output : sample.outputs) {
      output.sizes = input.tensor()->sizes();
      output.axes = input.axes;
    }
  }
}

// The results of successive calls, as a judge takes them.
Outcome JoinCalls(const std::vector<std::vector<TensorBase>>& calls) {
  if (calls.size() == 1) return {.outputs = calls[0]};
  Outcome joined;
  for (size_t output = 0; output < calls[0].size(); ++output) {
    const TensorBase& first = calls[0][output];
    const TensorBase all = TensorBase::empty({std::ssize(calls), first.numel()}, first.dtype());
    for (int64_t call = 0; call < std::ssize(calls); ++call) {
      all.select(0, call).copy_(calls[call][output].view({first.numel()}));
    }
    joined.outputs.push_back(all.view({all.numel()}));
  }
  return joined;
}

bool Fits(const Sample& sample, const std::vector<TensorBase>& outputs) {
  return std::ranges::equal(outputs, WithDecided(sample, DecidedBy(sample, outputs)).outputs,
                            [](const TensorBase& tensor, const Output& output) {
                              return tensor.dtype() == output.dtype &&
                                     tensor.sizes() == output.sizes;
                            });
}

bool HasFinite(const TensorBase& tensor) {
  return !AllNumbers(tensor, [](internal::Number x) { return !std::isfinite(x); });
}

// Whether the call writes over some of its inputs, and has left them all as they were. The outputs
// must fit the sample.
bool IsUnchanged(const Sample& sample, internal::Form form,
                 const std::vector<TensorBase>& outputs) {
  const bool in_place = !sample.op->results.empty() && IsInplace(form);
  bool overwrites = false;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const int argument = in_place && i == 0 ? 0 : sample.outputs[i].argument;
    if (argument < 0 || outputs[i].numel() == 0 || sample.outputs[i].ignored) continue;
    const TensorBase* input = sample.inputs[argument].tensor();
    const int64_t bytes = outputs[i].numel() * outputs[i].element_size();
    if (input == nullptr || input->numel() * input->element_size() != bytes ||
        std::memcmp(input->data_ptr(), outputs[i].data_ptr(), bytes) != 0) {
      return false;
    }
    overwrites = true;
  }
  return overwrites;
}

// A finding's message, and what each side gave.
std::string WithResults(const Finding& finding) {
  std::vector<std::string> values;
  for (const Quantity& result : finding.site.results) {
    values.push_back(result.name + " " + Decimal(result));
  }
  return values.empty() ? finding.message
                        : Concat({finding.message, " (", internal::Join(values), ")"});
}

}  // namespace

Verification Verify(const spec::Op& op, const spec::Row& row, const Workload& workload,
                    Witness witness, Crew& crew) {
  Sample sample = SampleOfOutlines(op, workload, witness.arguments);
  Trial trial = Trial::Plain(sample, current_isa());
  trial.form = workload.form;
  trial.settings.poison = kTimedPoison;
  PutValues(workload, witness, sample);

  std::vector<Observation> observations;
  for (const Side side : internal::kBothSides) {
    const std::vector<std::vector<TensorBase>>& calls = witness.outputs[side];
    if (calls.empty()) continue;
    trial.settings.calls = static_cast<int>(calls.size());
    const bool fits =
        std::ranges::all_of(calls, [&](const auto& outputs) { return Fits(sample, outputs); });
    const Fault misshapen = {Symptom::kShape, "gives a result of the wrong shape"};
    observations.push_back({side, fits ? JoinCalls(calls) : Outcome{misshapen}, {&trial}});
  }
  Ledger ledger(op, row);
  ledger.CountCases({trial});
  Examiner(crew, ledger).Judge(sample, observations, !witness.outputs.legacy.empty());

  Verification verification = {.is_in_part = ledger.HasJudgedInPart()};
  for (const Lead& lead : ledger.Leads()) {
    // Which side's worst error is the larger takes a whole check to say.
    if (lead.needs_row) continue;
    if (lead.finding.side == Side::kLegacy) {
      verification.legacy_wrong = WithResults(lead.finding);
    } else if (!verification.failure) {
      verification.failure = {lead.finding.side, WithResults(lead.finding)};
    }
  }
  const Outcome& tested = observations.back().outcome;
  if (verification.failure || tested.fault) return verification;
  const bool has_standard = observations.size() > 1 || op.has_reference() || !op.ensures.empty();
  verification.none_finite = has_standard && std::ranges::none_of(tested.outputs, HasFinite);
  verification.unchanged =
      has_standard && !workload.draws && IsUnchanged(sample, workload.form, tested.outputs);
  if (const RowReport report = ledger.Finish({});
      report.verdict == Verdict::kUnchecked && !verification.none_finite) {
    verification.unverified = report.note;
  }
  return verification;
}

bool MayLegacyFail(const spec::Op& op, const spec::Row& row, const Workload& workload) {
  const Sample sample = SampleOfOutlines(op, workload, {});
  const auto excuses = [&](const spec::Divergence& divergence) {
    const auto is_read = [&](const std::string& tensor) {
      return divergence.when && divergence.when->reads.arguments.contains(tensor);
    };
    return divergence.side == Side::kLegacy && Covers(divergence, row) &&
           std::ranges::none_of(op.tensors(), is_read) && Excuses(divergence, sample);
  };
  return std::ranges::any_of(op.divergences, excuses);
}

}  // namespace thaw::check
