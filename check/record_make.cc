#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "thaw/check/cases/case_file.h"
#include "thaw/check/record.h"
#include "thaw/check/record_compare.h"
#include "thaw/check/row_run.h"

namespace thaw::check {
namespace {

using internal::Concat;
using spec::Kind;

constexpr size_t kLongestLine = 1 << 18;
constexpr int64_t kDraws = 1 << 13;

// The elements that a case of the sample would hold.
int64_t Stored(const Sample& sample) {
  int64_t elements = 0;
  for (const Output& output : sample.outputs) elements += Product(output.sizes);
  for (const Input& input : sample.inputs) {
    if (input.tensor() != nullptr && !input.blank) elements += input.tensor()->numel();
  }
  return elements;
}

// Evenly through the plan: many small samples, and one of each larger power of two.
std::vector<Sample> FromPlan(const Sampler& sampler) {
  constexpr int kMostBits = 13;
  std::map<int, std::vector<Sample>> by_bits;
  for (int64_t index = 0; index < sampler.size(); ++index) {
    std::optional<Sample> sample = sampler.Make(index);
    if (!sample) continue;
    const auto bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(Stored(*sample))));
    if (bits <= kMostBits || by_bits.empty()) by_bits[bits].push_back(std::move(*sample));
  }
  std::vector<Sample> chosen;
  for (auto& [bits, samples] : by_bits) {
    const size_t count = std::min(samples.size(), size_t{1} << std::clamp(11 - bits, 0, 4));
    for (size_t i = 0; i < count; ++i) {
      chosen.push_back(std::move(samples[i * samples.size() / count]));
    }
  }
  return chosen;
}

// A case stores a run of equal elements once, so a long tensor of a few runs takes little room.
void MakeRuns(const Sample& sample) {
  for (const Input& input : sample.inputs) {
    const TensorBase* tensor = input.tensor();
    if (tensor == nullptr) continue;
    auto* bytes = static_cast<std::byte*>(tensor->data_ptr());
    const int64_t size = tensor->element_size();
    const int64_t run = tensor->numel() / 61 + 1;
    for (int64_t i = tensor->numel() - 1; i > 0; --i) {
      std::memmove(bytes + i * size, bytes + i / run * size, size);
    }
  }
}

std::vector<Sample> Choose(const spec::Op& op, const Sampler& sampler) {
  std::vector<Sample> samples;
  const int last = std::max(0, static_cast<int>(ShapeVariables(op).size()) - 1);
  int64_t index = sampler.size();
  const auto add = [&](const Recipe& recipe) {
    std::optional<Sample> sample = sampler.Make(recipe, index++);
    if (sample) samples.push_back(std::move(*sample));
    return sample.has_value();
  };
  if (op.kind == Kind::kRandom) {
    for (const int variant : {5, 6, 11, 17}) {
      add({.shape = {kDraws}, .variable = last, .fill = Fill::kConstant, .variant = variant});
    }
    return samples;
  }
  samples = FromPlan(sampler);
  for (int i = 0; op.kind != Kind::kReduction && i < std::ssize(op.arguments); ++i) {
    if (op.arguments[i].type != spec::Type::kTensor) continue;
    const int64_t sweep = sampler.values(i)->Length(Fill::kSweep);
    add({{521}, last, Fill::kSpecials, i});
    add(sweep <= 2500 ? Recipe{{sweep}, last, Fill::kSweep, i}
                      : Recipe{{2053}, last, Fill::kAnyBinade, i});
  }
  for (const int64_t length : {(1 << 16) + 1, (1 << 20) + 37}) {
    if (add({{length}, last, Fill::kPositive, -1, 0})) MakeRuns(samples.back());
  }
  return samples;
}

// Puts legacy's results in the cases of one row.
class Recorder {
 public:
  Recorder(const Subject& subject, const RowKey& key, Crew& crew, Recording& recording)
      : name_space_(subject.declarations().name_space),
        key_(key),
        recording_(recording),
        ledger_(*key.op, *key.row),
        examiner_(crew, ledger_) {
    examiner_.Bench(Side::kNative);
  }

  // If legacy gives no result today, the case keeps the one that it has.
  void Renew(cases::SavedCase saved) {
    std::optional<std::pair<Sample, Trial>> restored;
    try {
      restored = FromSavedCase(saved, *key_.op);
    } catch (const Error&) {
      ++misfits_;
      return;
    }
    auto& [sample, trial] = *restored;
    inputs_.insert(InputsOf(sample));
    trial.settings.isa = std::min(trial.settings.isa, current_isa());
    trial.settings.calls = 1;
    if (IsInDomain(sample)) Observe(sample, trial, saved);
    recording_.row.Add(saved);
  }

  void Add(Sample sample) {
    if (examiner_.IsTooSlow(sample) || !examiner_.Prepare(sample)) return;
    if (!inputs_.insert(InputsOf(sample)).second) return;
    const Trial trial = Trial::Plain(sample, current_isa());
    cases::SavedCase saved = ToSavedCase(sample, trial, key_.row->backend);
    saved.name_space = name_space_;
    if (!Observe(sample, trial, saved)) return;
    std::vector<spec::Text>& lines = recording_.row.lines;
    recording_.row.Add(saved);
    if (lines.size() > 1 && lines.back().text.size() > kLongestLine) lines.pop_back();
  }

  void Finish() {
    std::vector<std::string>& remarks = recording_.remarks;
    if (misfits_ > 0) {
      remarks.push_back(Concat({"the op no longer takes ", misfits_, " of the earlier cases"}));
    }
    if (failed_ > 0) {
      remarks.push_back(Concat({"legacy gave no result for ", failed_, " of the cases"}));
    }
    for (const Lead& lead : ledger_.Leads()) remarks.push_back("legacy " + lead.finding.message);
    if (answered_ == 0) recording_.row.lines.clear();
  }

 private:
  // What tells one case from another, whichever processor it was recorded on.
  std::string InputsOf(const Sample& sample) const {
    return ToJsonLine(ToSavedCase(sample, Trial::Plain(sample, Isa::kBaseline), key_.row->backend));
  }

  // Returns whether legacy gave results, which are then those of `saved`.
  bool Observe(const Sample& sample, const Trial& trial, cases::SavedCase& saved) {
    const std::vector<Trial> trials = {trial};
    const std::vector<Observation> observations = examiner_.Examine(sample, trials);
    if (observations.empty() || observations[0].outcome.fault) {
      ++failed_;
      return false;
    }
    ++answered_;
    saved.observed.clear();
    for (size_t i = 0; i < sample.outputs.size(); ++i) {
      saved.observed.emplace_back(Concat({Side::kLegacy, ".", sample.outputs[i].name}),
                                  observations[0].outcome.outputs[i]);
    }
    return true;
  }

  std::string name_space_;
  RowKey key_;
  Recording& recording_;
  Ledger ledger_;
  Examiner examiner_;
  std::set<std::string> inputs_;
  int64_t misfits_ = 0;
  int64_t failed_ = 0;
  int64_t answered_ = 0;
};

}  // namespace

Recording RecordLegacy(const Subject& subject, const RowKey& key, const RecordedRow* earlier,
                       const Options& options) {
  Crew crew(subject, options.timeout);
  const auto [op, row] = key;
  const spec::Implementation& legacy = *row->side(Side::kLegacy);
  Recording recording = {.row = {key.name().declared()},
                         .not_run = crew.runner(legacy).WhyNotRun(
                             {op->full_name, {legacy.name}, row->backend, row->dtype})};
  if (!recording.not_run.empty()) return recording;
  Recorder recorder(subject, key, crew, recording);
  if (earlier != nullptr) {
    for (cases::SavedCase& saved : earlier->Cases()) recorder.Renew(std::move(saved));
  }
  const bool keeps_cases = earlier != nullptr && !recording.row.lines.empty();
  for (Sample& sample : Choose(*op, Sampler(*op, *row, options.seed))) {
    recorder.Add(std::move(sample));
  }
  recorder.Finish();

  if (row->has_contract(spec::Contract::Kind::kNoWorseThanLegacy)) {
    Options planned = options;
    planned.blind = true;  // Native's worst will be set against this one on the planned cases.
    const RowReport whole = Check(subject, {key}, planned).rows[0];
    const auto& worst = whole.sides.legacy.worst_finite ? whole.sides.legacy.worst_finite
                                                        : whole.sides.legacy.worst;
    if (worst) recording.row.worst_error = worst->error;
    // The earlier cases may have errors that this check did not come upon.
    if (keeps_cases) {
      recording.row.worst_error = std::max(recording.row.worst_error, earlier->worst_error);
    }
  }
  return recording;
}

}  // namespace thaw::check
