#include "thaw/check/check.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <mutex>
#include <utility>

#include "thaw/check/oracle/truths.h"
#include "thaw/check/row_run.h"
#include "thaw/check/run/crew.h"
#include "thaw/core/cores.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using spec::Op;
using spec::Row;

// No number of draws shows that a rare value has stopped coming.
bool CanBeStale(const Op& op, const spec::Divergence& divergence) {
  if (op.kind != spec::Kind::kRandom || !divergence.when) return true;
  return std::ranges::none_of(op.outputs(), [&](const std::string& output) {
    return divergence.when->reads.arguments.contains(output);
  });
}

// Only a row without a legacy kernel has use for them.
std::vector<RecordFile> LoadRecords(const Subject& subject) {
  const auto retired = [](const Op* op) {
    return std::ranges::any_of(op->rows, [](const Row& row) { return !row.has(Side::kLegacy); });
  };
  if (std::ranges::none_of(subject.declarations().ops(), retired)) return {};
  return {subject.declarations().files.begin(), subject.declarations().files.end()};
}

// A renamed op would otherwise lose its regression cases without a word.
std::vector<std::string> RemarkOnOrphans(const Subject& subject,
                                         const std::vector<RegressionCase>& cases) {
  std::vector<std::string> remarks;
  for (const RegressionCase& each : cases) {
    const auto takes = [&](const RowKey& key) { return key.name().declared() == each.name(); };
    if (std::ranges::any_of(Select(subject, {}), takes)) continue;
    remarks.push_back(
        internal::Concat({each.path, " was not run, since ", each.name(), " is not declared"}));
  }
  return remarks;
}

// Runs rows on every core, and hands them on in order, once all those of their op are done.
class Schedule {
 public:
  Schedule(const Subject& subject, const std::vector<RowKey>& keys, const Options& options)
      : subject_(subject),
        keys_(keys),
        options_(options),
        saved_(LoadRegressionCases(subject)),
        records_(LoadRecords(subject)),
        rows_(keys.size()),
        ready_(keys.size()) {
    for (size_t i = 0; i < keys.size(); ++i) {
      ops_[keys[i].op].rows.push_back(i);
      // A row's candidates come one after another.
      const bool follows = i > 0 && keys[i].name().declared() == keys[i - 1].name().declared();
      if (follows && truths_.back() == nullptr) truths_.back() = std::make_shared<Truths>();
      truths_.push_back(follows ? truths_.back() : nullptr);
    }
  }

  std::vector<RowReport> Rows() && {
    std::vector<size_t> on_gpu;
    std::vector<size_t> on_cpu;
    const bool has_gpu = cuda::is_available();
    for (size_t i = 0; i < keys_.size(); ++i) {
      (has_gpu && keys_[i].row->backend == Backend::kCuda ? on_gpu : on_cpu).push_back(i);
    }
    // The rows that run at once each get the same stretch of the time.
    const auto turns = [&](int64_t rows, int64_t most) {
      const int64_t jobs =
          std::min<int64_t>(options_.jobs > 0 ? options_.jobs : internal::UsableCores(), most);
      return (rows + jobs - 1) / jobs;
    };
    const int64_t all =
        turns(std::ranges::count_if(keys_, CanRunHere) - std::ssize(on_gpu), INT64_MAX) +
        turns(std::ssize(on_gpu), kMostCrewsOnGpu);
    seconds_ = options_.seconds / static_cast<double>(std::max<int64_t>(all, 1));
    RunAll(on_cpu, std::ssize(on_cpu));
    RunAll(on_gpu, kMostCrewsOnGpu);
    return std::move(rows_);
  }

 private:
  struct OpState {
    std::vector<size_t> rows;
    size_t done = 0;
    std::map<const Row*, RowReport> by_default;  // Rows as the default seed gives them.
  };

  void RunAll(const std::vector<size_t>& rows, int64_t most) {
    InParallel(subject_, options_.timeout, options_.jobs, std::ssize(rows), most,
               [&](Crew& crew, const std::function<int64_t()>& next) {
                 for (int64_t i = next(); i >= 0; i = next()) RunOne(rows[i], crew);
               });
  }

  void RunOne(size_t index, Crew& crew) {
    const auto [op, row] = keys_[index];
    rows_[index] = RowRun(subject_, *op, *row, options_, crew, truths_[index].get())
                       .Check(saved_, records_, seconds_);
    truths_[index] = nullptr;
    crew.DismissCandidate(row->candidate());
    if (options_.on_done) options_.on_done();
    if (index == 0)
      std::ranges::move(RemarkOnOrphans(subject_, saved_), std::back_inserter(rows_[0].remarks));
    OpState& state = ops_.at(op);
    std::unique_lock lock(mutex_);
    if (++state.done < state.rows.size()) return;
    lock.unlock();
    FindStale(*op, state, crew);
    lock.lock();
    for (const size_t index : state.rows) ready_[index] = true;
    for (; handed_ < rows_.size() && ready_[handed_]; ++handed_) {
      RowReport& row = rows_[handed_];
      if (!options_.case_directory.empty())
        SaveCases(row, options_.case_directory, options_.program);
      if (options_.on_row) options_.on_row(row);
    }
  }

  // Only the default seed counts, and a row that cannot run here might have shown it.
  bool MightShow(const Op& op, const Row& row, int divergence, OpState& state, Crew& crew) const {
    if (!Covers(op.divergences[divergence], row)) return false;
    // A record is too few cases to show that a difference has gone.
    if (!row.has(Side::kLegacy) && !op.has_reference() && op.ensures.empty()) return true;
    if (!state.by_default.contains(&row)) {
      const Options plain = {.timeout = options_.timeout, .shapes = options_.shapes};
      state.by_default[&row] = RowRun(subject_, op, row, plain, crew).Check(saved_, records_);
    }
    const RowReport& report = state.by_default[&row];
    const auto cut_short = [&](const Finding& finding) {
      return finding.side == op.divergences[divergence].side &&
             (finding.symptom == Symptom::kCrash || finding.symptom == Symptom::kHang ||
              finding.symptom == Symptom::kOutOfBounds);
    };
    // Such a divergence shows only under a sanitizer, which not every build or machine has.
    const auto names = [&](Symptom symptom) {
      return std::ranges::count(op.divergences[divergence].faults, to_string(symptom)) > 0;
    };
    if (names(Symptom::kRace) || (names(Symptom::kSanitizer) && report.sanitizers.empty()))
      return true;
    return report.verdict == Verdict::kNotRun || report.stopped ||
           std::ranges::any_of(report.findings, cut_short) ||
           std::ranges::count(report.waivers, divergence, &Waiver::divergence) > 0;
  }

  void FindStale(const Op& op, OpState& state, Crew& crew) {
    if (options_.blind) return;  // It may be only the search that comes upon a divergence.
    for (const size_t index : state.rows) {
      if (options_.seed == kDefaultSeed) state.by_default[keys_[index].row] = rows_[index];
    }
    for (int i = 0; i < std::ssize(op.divergences); ++i) {
      const spec::Divergence& divergence = op.divergences[i];
      const auto first = std::ranges::find_if(
          state.rows, [&](size_t index) { return Covers(divergence, *keys_[index].row); });
      const auto shows = [&](const Row* row) { return MightShow(op, *row, i, state, crew); };
      const auto row_shows = [&](size_t index) { return shows(keys_[index].row); };
      const std::vector<const Row*> all = op.CheckedRows();
      // Backwards, since a CUDA row that cannot run settles it at no cost.
      if (first == state.rows.end() || !CanBeStale(op, divergence) ||
          std::ranges::any_of(state.rows, row_shows) ||
          std::any_of(all.rbegin(), all.rend(), shows)) {
        continue;
      }
      Finding& finding = rows_[*first].findings.emplace_back(Finding{
          .symptom = Symptom::kStaleDivergence,
          .side = divergence.side,
          .message = internal::Concat({"no longer shows the divergence at ", divergence.at, " (\"",
                                       divergence.reason, "\"); it is stale, so remove it"})});
      finding.forms.set();
    }
  }

  const Subject& subject_;
  const std::vector<RowKey>& keys_;
  const Options& options_;
  std::vector<RegressionCase> saved_;
  std::vector<RecordFile> records_;
  std::map<const Op*, OpState> ops_;
  std::vector<RowReport> rows_;
  std::vector<std::shared_ptr<Truths>> truths_;  // By row, until it is done.
  double seconds_ = 0;                           // For the search of each row.

  std::mutex mutex_;
  std::vector<bool> ready_;
  size_t handed_ = 0;
};

}  // namespace

std::vector<RowKey> Select(const Subject& subject, const Selection& selection) {
  const auto matches = [&](const std::string& name) {
    return fnmatch(selection.op.c_str(), name.c_str(), 0) == 0;
  };
  std::vector<RowKey> rows;
  std::vector<std::string> names;
  bool named = false;
  for (const Op* op : subject.declarations().ops()) {
    if (op->rows.empty()) continue;
    names.push_back(op->full_name);
    if (!matches(op->full_name) && !matches(op->name)) continue;
    named = true;
    for (const Row* row : op->CheckedRows()) {
      const std::string side = row->candidate().empty() ? "native" : row->candidate();
      if (selection.backend.value_or(row->backend) == row->backend &&
          selection.dtype.value_or(row->dtype) == row->dtype &&
          fnmatch(selection.candidate.c_str(), side.c_str(), 0) == 0) {
        rows.push_back({op, row});
      }
    }
  }
  THAW_CHECK(named, "no op with kernels matches \"", selection.op, "\"",
             internal::Suggest(selection.op, names));
  std::vector<std::string> filters;
  if (selection.backend) filters.emplace_back(to_string(*selection.backend));
  if (selection.dtype) filters.emplace_back(to_string(*selection.dtype));
  if (selection.candidate != "*") filters.push_back("\"" + selection.candidate + "\"");
  THAW_CHECK(!rows.empty(), "no op that matches \"", selection.op, "\" has a ",
             internal::Join(filters, " "), " kernel");
  return rows;
}

std::optional<Shard> ShardOfTest() {
  const int64_t total =
      internal::ParseNumber<int64_t>(internal::Variable("TEST_TOTAL_SHARDS")).value_or(0);
  const int64_t index =
      internal::ParseNumber<int64_t>(internal::Variable("TEST_SHARD_INDEX")).value_or(0);
  if (total < 1) return std::nullopt;
  THAW_CHECK(index >= 0 && index < total, "TEST_SHARD_INDEX must be in [0, ", total, "), got ",
             index);
  // Bazel takes this file to mean that the test has heeded it.
  if (const char* status = std::getenv("TEST_SHARD_STATUS_FILE")) std::ofstream(status).flush();
  return Shard{index, total};
}

std::vector<RowKey> RowsOf(const std::optional<Shard>& shard, const std::vector<RowKey>& rows) {
  std::vector<RowKey> own;
  for (int64_t i = 0; i < std::ssize(rows); ++i) {
    if (!shard || i % shard->count == shard->index) own.push_back(rows[i]);
  }
  return own;
}

bool CanRunHere(const RowKey& key) {
  return key.row->backend == Backend::kCpu || cuda::is_available();
}

Report Check(const Subject& subject, const std::vector<RowKey>& rows, const Options& options) {
  return {.name_space = subject.declarations().name_space,
          .seed = options.seed,
          .require_cuda = options.require_cuda,
          .rows = Schedule(subject, rows, options).Rows()};
}

Report Replay(const Subject& subject, const cases::SavedCase& saved, const Options& options) {
  THAW_CHECK(saved.name_space == subject.declarations().name_space, "the case is of the namespace ",
             saved.name_space, ", and these ops are of ", subject.declarations().name_space,
             "; name its declaration file after the case");
  const std::vector<RowKey> rows = Select(
      subject,
      {saved.op, saved.backend, saved.dtype, saved.candidate.empty() ? "*" : saved.candidate});
  const auto key =
      std::ranges::find(rows, saved.op, [](const RowKey& row) { return row.op->full_name; });
  THAW_CHECK(key != rows.end(), "there is no op called ", saved.op);
  Options own = options;
  own.seed = saved.row_seed.value_or(kDefaultSeed);
  Crew crew(subject, options.timeout);
  RowRun run(subject, *key->op, *key->row, own, crew);
  return {.name_space = saved.name_space,
          .seed = own.seed,
          .require_cuda = options.require_cuda,
          .rows = {saved.row_seed ? run.Check({}, LoadRecords(subject)) : run.Replay(saved)}};
}

}  // namespace thaw::check
