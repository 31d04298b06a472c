#include "thaw/evidence/gather.h"

#include <algorithm>
#include <utility>

#include "thaw/check/build/build.h"
#include "thaw/check/build/python.h"
#include "thaw/check/report/formats.h"
#include "thaw/core/file.h"
#include "thaw/evidence/bench/bench.h"
#include "thaw/evidence/bench/machine.h"
#include "thaw/evidence/report/formats.h"
#include "thaw/evidence/words.h"

namespace thaw::evidence {
namespace {

using internal::Concat;

constexpr double kMostSecondsForRow = 20;
constexpr size_t kMostReportMebibytes = 32;

// `thaw check --op` compiles only the ops that it checks, so its report names a build of those.
bool IsOfItsOwnOps(const check::Report& report, const check::Subject& subject) {
  if (subject.prebuilt() || subject.is_interpreted()) return false;
  build::OpNames ops;
  for (const RowReport& row : report.rows) ops.insert(row.name.op);
  return report.build == BuildId({subject.files(), build::BuildPlugin(subject.files(), ops),
                                  nullptr, build::OpenNursery(subject.declarations())});
}

}  // namespace

Gatherer::Gatherer(const check::Subject& subject, const check::Selection& selection,
                   GatherOptions options)
    : subject_(subject),
      options_(std::move(options)),
      rows_(Select(subject, selection)),
      build_(BuildId(subject)),
      cases_(LoadRegressionCases(subject)) {
  if (const std::string& path = options_.check_path; !path.empty()) {
    saved_check_ = check::ParseReport(path, internal::ReadFile(path, kMostReportMebibytes));
    if (saved_check_->build != build_ && IsOfItsOwnOps(*saved_check_, subject)) {
      saved_check_->build = build_;
    }
    RefuseStale(path, saved_check_->name_space, saved_check_->build, "check");
    RefuseOtherCases();
  }
  if (const std::string& path = options_.bench_path; !path.empty()) {
    saved_bench_ = ParseBenchReport(path, internal::ReadFile(path, kMostReportMebibytes));
    RefuseStale(path, saved_bench_->name_space, saved_bench_->build, "bench");
    RefuseOtherMachine(selection);
  }
}

void Gatherer::RefuseStale(const std::string& path, const std::string& name_space,
                           const std::string& build, std::string_view verb) const {
  THAW_CHECK(name_space == subject_.declarations().name_space, path, " is about the namespace ",
             name_space, ", and these ops are of ", subject_.declarations().name_space);
  THAW_CHECK(!build.empty(), path, " names no build, so it may be stale; run `thaw ", verb,
             "` again");
  THAW_CHECK(
      build == build_, path, " is stale: it is of build ", build, ", and this is ", build_,
      ". The declarations, the kernels, a library that they load or thaw has changed; run `thaw ",
      verb, "` again");
}

void Gatherer::RefuseOtherMachine(const check::Selection& selection) const {
  const Machine& then = saved_bench_->machine;
  const bool on_gpu = !then.gpu.empty() && selection.backend != Backend::kCpu;
  const Machine now = ThisMachine(subject_, on_gpu);
  THAW_CHECK(then.cpu == now.cpu && then.isa == now.isa && then.threads == now.threads &&
                 (!on_gpu || then.gpu == now.gpu),
             options_.bench_path, " is stale: it was timed on ", then, ", and this machine has ",
             now, "; run `thaw bench` again");
}

void Gatherer::RefuseOtherCases() const {
  for (const check::RowKey& key : rows_) {
    const RowReport* row = FindRow(saved_check_->rows, key.name());
    if (row == nullptr || row->verdict == check::Verdict::kNotRun) continue;
    THAW_CHECK(row->saved_cases == SavedCases(row->name), options_.check_path,
               " is stale: the saved cases of ", row->name,
               " have changed since; run `thaw check` again");
  }
}

check::Report Gatherer::Check() const {
  if (saved_check_) return *saved_check_;
  size_t done = 0;
  const auto show = [&] {
    options_.on_progress(Concat({"checking: ", done++, " of ", rows_.size(), " rows"}));
  };
  show();
  check::Options options = options_.check;
  options.on_row = [&](const RowReport&) { show(); };
  check::Report report = check::Check(subject_, rows_, options);
  options_.on_progress("");
  return report;
}

BenchReport Gatherer::Bench(const std::vector<check::RowKey>& rows, const BenchDefaults& defaults,
                            const std::function<void(const BenchRow&)>& on_row) const {
  if (saved_bench_) return *saved_bench_;
  const auto runnable = std::ranges::count_if(rows, check::CanRunHere);
  const double share =
      defaults.seconds_in_all / static_cast<double>(std::max<int64_t>(runnable, 1));
  const double min_size = options_.min_size.value_or(1);
  BenchOptions options = {.min_size = static_cast<int64_t>(min_size),
                          .max_size = static_cast<int64_t>(
                              options_.max_size.value_or(std::max(defaults.max_size, min_size))),
                          .seconds = options_.seconds.value_or(std::clamp(
                              share, defaults.least_seconds_for_row, kMostSecondsForRow)),
                          .timeout = options_.check.timeout,
                          .threads = {static_cast<int>(options_.threads.value_or(num_threads()))}};
  options.shapes = options_.check.shapes.get();
  if (options_.strided || !defaults.strided) options.strided = {options_.strided.value_or(false)};
  if (!options_.threads && defaults.one_thread && options.threads[0] > 1) {
    options.threads.push_back(1);
  }

  options.on_progress = [&](size_t row, int64_t numel) {
    options_.on_progress(Concat({"timing ", row + 1, " of ", rows.size(), ": ", rows[row].name(),
                                 ", ", Count(numel, "element")}));
  };
  options.on_row = [&](const BenchRow& row) {
    options_.on_progress("");
    if (on_row) on_row(row);
  };
  BenchReport report = evidence::Bench(subject_, rows, options);
  report.build = build_;
  return report;
}

bool Fails(const check::RowKey& key, const RowReport* checked, const BenchRow* timed) {
  if (timed != nullptr && !timed->failures.empty()) return true;
  return checked != nullptr &&
         (!checked->findings.empty() ||
          (key.row->has(Side::kNative) && checked->verdict == check::Verdict::kUnchecked));
}

}  // namespace thaw::evidence
