#include "thaw/check/record_compare.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/case_file.h"
#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/decided.h"
#include "thaw/check/judge/examiner.h"
#include "thaw/check/judge/ledger.h"

namespace thaw::check {
namespace {

using cases::SavedCase;
using internal::Concat;

// Null if the case lacks it.
const TensorBase* FindResult(const SavedCase& saved, const std::string& output) {
  for (const auto& [name, values] : saved.observed) {
    if (name == Concat({Side::kLegacy, ".", output})) return &values;
  }
  return nullptr;
}

Outcome Recall(const SavedCase& saved, const Sample& sample) {
  Outcome outcome;
  for (const Output& output : sample.outputs) {
    const TensorBase* result = FindResult(saved, output.name);
    THAW_CHECK(result != nullptr, "it has no result called ", output.name);
    Dims sizes = output.sizes;
    if (output.decided >= 0 && result->dim() > 0) sizes[0] = std::min(sizes[0], result->size(0));
    THAW_CHECK(result->dtype() == output.dtype && result->sizes() == sizes, "its ", output.name,
               " is ", result->dtype(), result->sizes(), ", not ", output.dtype,
               IntArrayRef(output.sizes));
    outcome.outputs.push_back(*result);
  }
  const Sample decided = WithDecided(sample, DecidedBy(sample, outcome.outputs));
  for (size_t i = 0; i < outcome.outputs.size(); ++i) {
    THAW_CHECK(outcome.outputs[i].sizes() == decided.outputs[i].sizes,
               "its results differ in a size that they share");
  }
  return outcome;
}

// A row in which the record is legacy.
class RecordComparer {
 public:
  RecordComparer(const RowKey& key, std::optional<double> worst_error, Crew& crew)
      : op_(*key.op),
        row_(WithLegacy(*key.row)),
        worst_error_(worst_error),
        ledger_(op_, row_),
        examiner_(crew, ledger_) {}

  void Add(const SavedCase& saved) {
    const int64_t index = count_++;
    std::optional<std::pair<Sample, Trial>> restored;
    Outcome recorded;
    try {
      restored = FromSavedCase(saved, op_);
      recorded = Recall(saved, restored->first);
    } catch (const Error& error) {
      if (misfits_++ == 0) first_misfit_ = error.what();
      return;
    }
    auto& [sample, trial] = *restored;
    if (!IsInDomain(sample)) return;
    sample.index = index;
    trial.settings.isa = std::min(trial.settings.isa, current_isa());
    trial.settings.calls = 1;
    std::vector<Trial> trials = {trial};
    if (op_.kind != spec::Kind::kRandom) {
      for (Trial& other : PlanTrials(sample, row_, current_isa())) {
        trials.push_back(std::move(other));
      }
    }
    for (size_t i = 0; worst_error_ && used_.empty() && i < sample.outputs.size(); ++i) {
      ledger_.NoteError(Side::kLegacy, i, *worst_error_, sample, {&trial}, [](Finding&) {});
    }
    used_[index] = &saved;
    examiner_.ExamineAgainst(std::move(recorded), sample, trials);
  }

  // Nothing can be done about legacy's faults any more, so they fail nothing.
  RowReport Finish() {
    std::vector<Lead> leads;
    for (Lead& lead : ledger_.Leads()) {
      if (lead.finding.side == Side::kLegacy) {
        ledger_.Remark("in its record, legacy " + lead.finding.message);
        continue;
      }
      if (!lead.needs_row) {
        lead.finding.reproducer = ToSavedCase(lead.sample, lead.trial, row_.backend);
        lead.finding.reproducer->observed = used_.at(lead.sample.index)->observed;
      }
      leads.push_back(std::move(lead));
    }
    ledger_.Remark(Concat({"legacy is retired; ", used_.size(), " of its ", count_,
                           " recorded cases were compared"}));
    RowReport row = ledger_.Finish(Fold(std::move(leads)));
    if (misfits_ == 0) return row;
    row.findings.push_back(
        {.symptom = Symptom::kStaleRecord,
         .side = Side::kLegacy,
         .message = Concat({"has a record that no longer fits the op, in ", misfits_, " of its ",
                            count_, " cases: ", first_misfit_})});
    row.findings.back().forms.set();
    return row;
  }

 private:
  static spec::Row WithLegacy(spec::Row row) {
    row.sides.insert(row.sides.begin(), {"record", Side::kLegacy, {}});
    return row;
  }

  const spec::Op& op_;
  const spec::Row row_;
  std::optional<double> worst_error_;
  Ledger ledger_;
  Examiner examiner_;
  int64_t count_ = 0;
  std::map<int64_t, const SavedCase*> used_;  // By the index of the sample.
  int64_t misfits_ = 0;
  std::string first_misfit_;
};

// How much a verdict says against native.
int Weight(Verdict verdict) {
  using enum Verdict;
  constexpr Verdict kRising[] = {kUnchecked, kMatch, kWaived, kDiffer, kNativeWrong};
  return static_cast<int>(std::ranges::find(kRising, verdict) - kRising);
}

}  // namespace

// What `cases` makes of the values need not lie in it.
bool IsInDomain(const Sample& sample) {
  const spec::Op& op = *sample.op;
  for (size_t i = 0; i < sample.inputs.size() && op.cases.empty(); ++i) {
    const auto range = op.domain.find(op.arguments[i].name);
    const Input& input = sample.inputs[i];
    if (range == op.domain.end() || input.blank) continue;
    const auto within = [&](internal::Number x) {
      return x >= range->second.low && x <= range->second.high;
    };
    const bool is_number =
        std::holds_alternative<double>(input.value) || std::holds_alternative<int64_t>(input.value);
    if (is_number && !within(internal::AsNumber(input.value))) return false;
    const auto* z = std::get_if<Complex128>(&input.value);
    if (z != nullptr && !(within(z->real) && within(z->imag))) return false;
    if (input.tensor() != nullptr && !AllNumbers(*input.tensor(), within)) return false;
  }
  return SizesAreInDomain(sample) && (!op.cases.empty() || Conforms(sample));
}

bool HasLegacyResults(const SavedCase& saved, const spec::Op& op) {
  return std::ranges::all_of(op.outputs(), [&](const std::string& output) {
    return FindResult(saved, output) != nullptr;
  });
}

void CompareWithRecord(const RowKey& key, const std::vector<SavedCase>& cases,
                       std::optional<double> worst_error, Crew& crew, RowReport& row) {
  // A native that hangs or crashes is wrong already, and would only take time.
  if (row.verdict == Verdict::kNotRun || row.verdict == Verdict::kNativeWrong) return;
  RecordComparer comparer(key, worst_error, crew);
  for (const SavedCase& saved : cases) comparer.Add(saved);
  RowReport recorded = comparer.Finish();

  if (Weight(recorded.verdict) > Weight(row.verdict)) {
    row.verdict = recorded.verdict;
    row.note.clear();
  }
  for (const Isa isa : recorded.isas) {
    if (std::ranges::count(row.isas, isa) == 0) row.isas.push_back(isa);
  }
  std::ranges::sort(row.isas);
  row.cases += recorded.cases;
  for (size_t form = 0; form < kForms; ++form) {
    row.cases_by_form[form] += recorded.cases_by_form[form];
  }
  row.sides.legacy.worst = recorded.sides.legacy.worst;
  if (!row.sides.native.worst) row.sides.native.worst = recorded.sides.native.worst;
  row.worst_distance = recorded.worst_distance;
  row.sides.legacy.tolerance_used = recorded.sides.legacy.tolerance_used;
  row.tolerance_apart = recorded.tolerance_apart;
  row.remarks.insert(row.remarks.end(), recorded.remarks.begin(), recorded.remarks.end());
  std::ranges::move(recorded.findings, std::back_inserter(row.findings));
  for (const Waiver& waiver : recorded.waivers) {
    if (std::ranges::count(row.waivers, waiver.divergence, &Waiver::divergence) == 0) {
      row.waivers.push_back(waiver);
    }
  }
}

}  // namespace thaw::check
