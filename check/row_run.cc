#include "thaw/check/row_run.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/case_file.h"
#include "thaw/check/corpus.h"
#include "thaw/check/judge/ledger.h"
#include "thaw/check/judge/statistics.h"
#include "thaw/check/long_runs.h"
#include "thaw/check/mixed_dtypes.h"
#include "thaw/check/record_compare.h"
#include "thaw/check/report/words.h"
#include "thaw/check/run/process.h"
#include "thaw/check/run/sanitizers.h"
#include "thaw/check/seen_shapes.h"
#include "thaw/check/shrink/shrink.h"
#include "thaw/check/tiers.h"

namespace thaw::check {

using internal::Concat;

RowRun::RowRun(const Subject& subject, const spec::Op& op, const spec::Row& row,
               const Options& options, Crew& crew, Truths* truths)
    : subject_(subject),
      op_(op),
      row_(row),
      options_(options),
      crew_(crew),
      ledger_(op, row),
      examiner_(crew, ledger_) {
  ledger_.Share(truths);
}

std::optional<RowReport> RowRun::NotRun() {
  Runner& runner = crew_.runner(row_.sides[0]);
  if (std::string why = runner.WhyNotRun(InquiryAbout(op_, row_)); !why.empty()) {
    RowReport report = ledger_.Finish({});
    report.verdict = Verdict::kNotRun;
    report.note = std::move(why);
    return report;
  }
  const std::string& changed = runner.changed_on_load();
  if (!changed.empty()) {
    ledger_.Remark(Concat({"loading the kernels changes ", changed,
                           ", as a library that was linked with -ffast-math does; native is "
                           "checked in that floating-point mode, and legacy in the standard one"}));
  }
  return std::nullopt;
}

void RowRun::ExaminePlan(const Sampler& sampler) {
  std::vector<Appointment> costly;
  const auto is_put_off = [&](const Sample& sample) {
    const Load load = Load::Of(sample);
    if (!ledger_.pace().IsCostly(load)) return false;
    costly.push_back({sample.index, load, sample.declared ? Priority::kRung : Priority::kSpare});
    return true;
  };
  const auto examine = [&](const Sample& sample, const Portion& portion) {
    examiner_.ExaminePlanned(sample, portion);
    if (search_) search_->Inspect(sample);
  };
  for (int64_t index = 0; index < sampler.size(); ++index) {
    // Once one sample has been costly, the shapes of each are looked at before it is filled.
    if (!costly.empty()) {
      const std::optional<Sample> sketch = sampler.MakeSketch(index).sample;
      if (!sketch || is_put_off(*sketch)) continue;
    }
    std::optional<Sample> sample = sampler.Make(index);
    if (sample && !is_put_off(*sample) && examiner_.Prepare(*sample)) {
      examine(*sample, {});
    }
  }
  for (const Appointment& each : Arrange(std::move(costly))) {
    const std::optional<Portion> portion =
        examiner_.Apportion(sampler.MakeSketch(each.index).sample.value(), each.priority);
    std::optional<Sample> sample = portion ? sampler.Make(each.index) : std::nullopt;
    if (sample && examiner_.Prepare(*sample)) examine(*sample, *portion);
  }
}

int64_t RowRun::ExamineSeenShapes(const Sampler& sampler, int64_t index) {
  const SeenShapes::OfRow* seen =
      options_.shapes ? options_.shapes->Find(RowKey{&op_, &row_}.name()) : nullptr;
  if (seen == nullptr) return index;
  for (const std::string& remark : seen->remarks) ledger_.Remark(remark);
  for (const Call& call : seen->calls) {
    Sample outline(op_, call);
    Bind(outline, kMostDeclared);
    Sample sample = sampler.MakeLike(std::move(outline), index++);
    const std::optional<Portion> portion = examiner_.Apportion(sample, Priority::kDeclared);
    if (portion && examiner_.Prepare(sample)) examiner_.ExaminePlanned(sample, *portion);
  }
  return index;
}

// The new draws have a seed of their own, so the first look adds nothing to their false alarms.
void RowRun::ExamineSuspects(int64_t index) {
  constexpr int64_t kMostCalls = 1 << 13;  // A short sample would take minutes to give them all.
  for (auto& [sample, trial] : ledger_.suspects()) {
    sample.index = index++;
    sample.seed = Random(sample.seed).Bits();
    const int64_t calls = (kManyMoreDraws + sample.size() - 1) / sample.size();
    trial.settings.calls = static_cast<int>(std::min(calls, kMostCalls));
    examiner_.Examine(sample, {trial});
  }
}

bool RowRun::ExamineSaved(const cases::SavedCase& saved, int64_t index) {
  auto [sample, trial] = FromSavedCase(saved, op_);
  sample.index = index;
  if (row_.backend == Backend::kCpu && trial.settings.isa > current_isa()) {
    ledger_.Remark(
        Concat({"a case that was saved on ", trial.settings.isa, " ran on ", current_isa()}));
    trial.settings.isa = current_isa();
  }
  const Trial sanitized = trial;
  const Sanitizer sanitizer = std::exchange(trial.settings.sanitizer, Sanitizer::kNone);
  examiner_.Examine(sample, WithTwin(sample, trial));
  if (sanitizer == Sanitizer::kNone) return true;
  if (options_.blind || !crew_.HasSanitizer(sanitizer)) return false;
  examiner_.Examine(sample, {sanitized});
  return true;
}

void RowRun::RunSearch(double seconds) {
  const RowName name = RowKey{&op_, &row_}.name();
  Corpus corpus(options_.corpus, subject_.declarations().name_space, name.declared());
  std::vector<std::string> complaints;
  for (const std::string& path : corpus.Paths()) {
    try {
      auto [sample, trial] = FromSavedCase(ReadCase(path), op_);
      trial.settings.isa = std::min(trial.settings.isa, current_isa());
      trial.settings.sanitizer = Sanitizer::kNone;
      THAW_CHECK(search_->Resume({sample, trial}), "the declaration no longer allows ", path);
    } catch (const Error& error) {
      complaints.emplace_back(error.what());
    }
  }
  if (!complaints.empty()) {
    ledger_.Remark(Concat({Count(std::ssize(complaints), "case"),
                           " of the corpus could not be used: ", complaints[0]}));
  }
  search_->Run(seconds);
  if (options_.corpus.empty()) return;
  for (const Case& find : search_->ToKeep()) {
    cases::SavedCase saved = ToSavedCase(find.sample, find.trial, row_.backend);
    Label(saved);
    corpus.Add(saved);
  }
}

void RowRun::Label(Finding& finding) const {
  if (!finding.reproducer) return;
  finding.reproducer->note = to_string(finding);
  Label(*finding.reproducer);
}

void RowRun::Label(cases::SavedCase& saved) const {
  saved.name_space = subject_.declarations().name_space;
  saved.candidate = row_.candidate();
  if (saved.row_seed) saved.row_seed = options_.seed;
  if (subject_.prebuilt()) return;
  for (const spec::SourceFile& file : subject_.files()) {
    saved.files.push_back(std::filesystem::absolute(file.path).lexically_normal());
  }
}

void RowRun::ExamineRecord(const std::vector<RecordFile>& records, RowReport& report) {
  for (const RecordFile& record : records) {
    const RecordedRow* recorded = FindRow(record.rows(), report.name.declared());
    if (recorded == nullptr) continue;
    const size_t known = report.findings.size();
    CompareWithRecord({&op_, &row_}, recorded->Cases(), recorded->worst_error, crew_, report);
    for (Finding& finding : std::span(report.findings).subspan(known)) Label(finding);
    if (!report.findings.empty()) crew_.DismissRunners();
    return;
  }
  if (report.verdict != Verdict::kUnchecked) return;
  for (const RecordFile& record : records) {
    for (const RecordedRow& other : record.rows()) {
      const auto named = [&](const spec::Op* op) { return op->full_name == other.name.op; };
      if (other.name.backend == row_.backend && other.name.dtype == row_.dtype &&
          std::ranges::none_of(subject_.declarations().ops(), named)) {
        report.remarks.push_back(
            Concat({other.at, " records ", other.name.op, ", which is no longer declared"}));
      }
    }
  }
  for (size_t i = 0; i < records.size(); ++i) {
    const std::vector<spec::Op>& ops = subject_.declarations().files[i].ops;
    if (std::ranges::count(ops, op_.full_name, &spec::Op::full_name) > 0) {
      report.remarks.push_back("there is no record of it in " + records[i].path());
    }
  }
}

void RowRun::ExamineAll(const Sampler& sampler, const std::vector<RegressionCase>& saved,
                        double seconds) {
  ledger_.BeginWholeRow();
  crew_.Import(op_, row_);
  if (!options_.blind) search_.emplace(sampler, examiner_, ledger_, crew_, options_.seed);
  ExaminePlan(sampler);
  int64_t index = sampler.size();
  for (const RegressionCase& each : saved) {
    if (each.name() != RowKey{&op_, &row_}.name().declared()) continue;
    try {
      if (ExamineSaved(each.saved, index++)) continue;
      ledger_.Remark(
          Concat({each.path, " was run without ", TitleOf(each.saved.passing.settings.sanitizer)}));
    } catch (const Error& error) {
      internal::Fail({each.path, ": ", error.what()});
    }
  }
  index = ExamineSeenShapes(sampler, ExamineLongRuns(sampler, row_, examiner_, index));
  ExamineSuspects(ExamineMixedDtypes(sampler, row_, examiner_, index));
  if (search_) RunSearch(seconds);
  if (options_.exhaustive) SweepExhaustively(subject_, sampler, options_, crew_, ledger_);
  if (options_.huge) ExamineHuge(sampler, examiner_, ledger_);
  for (const std::string& shortfall : sampler.Shortfalls()) ledger_.Remark(shortfall);
}

void RowRun::Attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    if (!error_) error_ = DescribeFailure(error);
    crew_.DismissAll();
    crew_.set_timeout(options_.timeout);
  }
}

std::vector<Finding> RowRun::ShrinkLeads(const Sampler& sampler) {
  std::vector<Lead> leads = ledger_.Leads();
  for (Lead& lead : leads) {
    Attempt([&] { lead.finding = Reproduce(lead, sampler, ledger_, examiner_, crew_); });
    // A wrong kernel may have spoilt its worker for the rows to come.
    crew_.DismissRunners();
  }
  std::vector<Finding> findings = Fold(std::move(leads));
  for (Finding& finding : findings) Label(finding);
  return findings;
}

RowReport RowRun::Check(const std::vector<RegressionCase>& saved,
                        const std::vector<RecordFile>& records, double seconds) {
  if (std::optional<RowReport> report = NotRun()) return std::move(*report);
  const auto start = std::chrono::steady_clock::now();
  Attempt([&] { ExamineAll(sampler_.emplace(op_, row_, options_.seed), saved, seconds); });
  RowReport report = ledger_.Finish(sampler_ ? ShrinkLeads(*sampler_) : std::vector<Finding>());
  if (search_) search_->Describe(report);
  if (options_.blind) report.remarks.emplace_back("--blind left out the search and the sanitizers");
  if (report.cases == 0 && sampler_ && !error_) {
    if (std::string why = sampler_->WhyNoCases(); !why.empty()) report.note = std::move(why);
  }
  if (!row_.has(Side::kLegacy) && !error_) Attempt([&] { ExamineRecord(records, report); });
  if (error_) {
    report.stopped = true;
    report.note = *error_;
    const bool blames_native =
        report.verdict == Verdict::kNativeWrong || report.verdict == Verdict::kBothWrong;
    if (!blames_native) report.verdict = Verdict::kUnchecked;
  }
  report.saved_cases = DigestOfCases(saved, report.name);
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

RowReport RowRun::Replay(const cases::SavedCase& saved) {
  if (std::optional<RowReport> report = NotRun()) return std::move(*report);
  ledger_.BeginReplay();
  crew_.Import(op_, row_);
  THAW_CHECK(ExamineSaved(saved, 0), "the case needs ", TitleOf(saved.passing.settings.sanitizer),
             ", which cannot be had for these kernels here");
  RowReport report = ledger_.Finish(Fold(ledger_.Leads()));
  if (!row_.has(Side::kLegacy) && HasLegacyResults(saved, op_)) {
    CompareWithRecord({&op_, &row_}, {saved}, std::nullopt, crew_, report);
  }
  return report;
}

}  // namespace thaw::check
