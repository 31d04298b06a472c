#include "thaw/evidence/bench/bench.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <span>
#include <thread>
#include <utility>

#include "thaw/check/seen_shapes.h"
#include "thaw/check/stopwatch.h"
#include "thaw/evidence/bench/machine.h"
#include "thaw/evidence/bench/series.h"
#include "thaw/evidence/timings.h"
#include "thaw/evidence/words.h"

namespace thaw::evidence {
namespace {

using check::Measurement;
using check::Stopwatch;
using check::Style;
using check::Verification;
using internal::Concat;

// With this many, the interval leaves out the wildest round at each end.
constexpr int kRounds = 9;

// Powers of 4 up to 2^20 and of 10 from there, between the two ends.
std::vector<int64_t> Ladder(int64_t low, int64_t high) {
  std::vector<int64_t> sizes = {low};
  for (int64_t size = 1; size < high; size = size < 1 << 20    ? 4 * size
                                             : size == 1 << 20 ? 10'000'000
                                                               : 10 * size) {
    if (size > low) sizes.push_back(size);
  }
  if (high > low) sizes.push_back(high);
  return sizes;
}

// Whether more has lately wanted to run than there are cores for, with one to spare for thaw
// itself.
bool IsBusy() {
  double load = 0;
  return getloadavg(&load, 1) == 1 && load > std::thread::hardware_concurrency() + 1;
}

double SecondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Noise comes in spells, and where a buffer lands can favour one side. So the quick points are all
// visited in turn, several times over with new buffers, and their intervals take in both. The slow
// ones follow, from the smallest, while the time lasts.
class RowBench {
 public:
  RowBench(const check::RowKey& key, size_t index, const BenchOptions& options,
           Stopwatch& stopwatch)
      : key_(key),
        row_(*key.row),
        index_(index),
        options_(options),
        stopwatch_(stopwatch),
        result_{.name = key.name()} {
    result_.not_run = stopwatch.WhyNotRun(key);
    if (!result_.not_run.empty()) return;
    options.shapes != nullptr ? PlanSeenShapes() : PlanSizes();
    for (const bool strided : options.strided) {
      for (const int threads : row_.backend == Backend::kCpu ? options.threads : std::vector{1}) {
        series_.push_back({{strided, threads}});
      }
    }
  }

  BenchRow Run() && {
    for (Series& series : series_) StartQuickPoints(series);
    for (int round = 1; round < kRounds; ++round) {
      if (round >= kFewestRounds && SecondsLeft() < options_.seconds / 2) break;
      for (Series& series : series_) {
        for (Job& job : series.jobs) Visit(job, 1, job.cost);
      }
    }
    for (size_t i = 0; i < rungs_.size(); ++i) {
      for (Series& series : series_) {
        if (series.next == i) RunSlowPoint(series);
      }
    }
    for (const Series& series : series_) {
      if (series.setting.threads == series_[0].setting.threads) VerifyTop(series);
    }
    for (const Series& series : series_) {
      for (const Job& job : series.jobs) AddPoint(job);
    }
    for (Rung& rung : declared_) {
      for (const Series& series : series_) RunDeclaredPoint(rung, series.setting);
    }
    std::ranges::stable_sort(result_.points, {}, &Point::numel);
    if (!key_.op->exports.empty()) TimeExports();
    const auto threaded = [](const Point& point) { return point.setting.threads > 1; };
    if (std::ranges::any_of(result_.points, threaded) && IsBusy()) {
      Remark("the machine was busy, which slows threaded kernels most");
    }
    return std::move(result_);
  }

 private:
  void PlanSizes() {
    rungs_ = Rung::Plan(key_, Ladder(options_.min_size, options_.max_size));
    if (rungs_.empty()) {
      Remark("no arguments were found that meet the shapes, the domain and the requirements");
    }
    for (size_t entry = 0; entry < key_.op->sizes.size(); ++entry) {
      if (std::optional<Rung> rung = Rung::Declared(key_, entry)) {
        declared_.push_back(std::move(*rung));
      } else {
        Remark(Concat(
            {"entry ", entry + 1, " of `sizes` was not timed: the op takes no such arguments"}));
      }
    }
  }

  void PlanSeenShapes() {
    const check::SeenShapes::OfRow* seen = options_.shapes->Find(key_.name());
    if (seen == nullptr) return Remark("the program made no such call");
    for (const std::string& remark : seen->remarks) Remark(remark);
    for (const cases::Call& call : seen->calls) {
      if (std::optional<Rung> rung = Rung::Like(key_, call)) declared_.push_back(std::move(*rung));
    }
  }

  // On a call that is short enough for their own cost to show.
  void TimeExports() {
    constexpr int64_t kShortCall = 16;
    if (result_.points.empty() || !result_.failures.empty() || !result_.name.candidate.empty() ||
        row_.backend != Backend::kCpu)
      return;
    for (const Rung& rung : Rung::Plan(key_, {kShortCall})) {
      const std::vector<check::ExportCost> costs = stopwatch_.MeasureExports(rung);
      for (const spec::Export& function : key_.op->exports) {
        if (function.dtype != row_.dtype) continue;
        const auto [exported, direct] = costs.at(result_.exports.size());
        result_.exports.push_back({function.symbol, rung.shapes(), exported, direct});
      }
    }
  }

  double SecondsLeft() const { return options_.seconds - SecondsSince(start_); }

  void Remark(const std::string& text) {
    if (std::ranges::count(result_.remarks, text) == 0) result_.remarks.push_back(text);
  }

  void StartQuickPoints(Series& series) {
    while (series.next < rungs_.size()) {
      const Rung& rung = rungs_[series.next];
      const Cost cost = series.Predict(rung);
      if (cost.setup + cost.pair > kQuickSeconds || rung.numel() > 1 << 20 ||
          series.IsSlowToVerify()) {
        return;
      }
      Advance(series, 1);
    }
  }

  // Besides the tensors there may be staged copies, and there are the copies that are verified: in
  // the worker alone if it makes an excerpt, and otherwise on their way to the judges too.
  static bool FitsInMemory(const Rung& rung, Setting setting) {
    const int copies = (setting.strided ? 7 : 5) + (rung.is_judged_whole() ? 8 : 0);
    return static_cast<double>(rung.bytes()) * copies <= AvailableMemory();
  }

  void RunSlowPoint(Series& series) {
    const Rung& rung = rungs_[series.next];
    if (rung.numel() >= ceiling_) return;
    const Cost cost = series.Predict(rung);
    if (!FitsInMemory(rung, series.setting)) return RunOutOfMemory(rung);
    if (!series.jobs.empty() && cost.Visit(kFewestRounds) > SecondsLeft()) {
      return Remark(Concat(
          {"some sizes would not fit in ", Figure(options_.seconds), " s; --seconds allows more"}));
    }
    Advance(series, 50 * kRounds * cost.pair < SecondsLeft() ? kRounds : kFewestRounds);
  }

  // It is timed whatever time is left, and takes the place of a rung with the same shapes.
  void RunDeclaredPoint(Rung& rung, Setting setting) {
    if (!FitsInMemory(rung, setting)) return RunOutOfMemory(rung);
    Job job = NewJob(rung, setting);
    Visit(job, kFewestRounds, {});
    if (job.rounds.empty()) return;
    if (job.cost.Visit(kRounds) < options_.seconds / 2)
      Visit(job, kRounds - kFewestRounds, job.cost);
    std::erase_if(result_.points, [&](const Point& point) {
      return point.setting == setting && point.shapes == rung.shapes();
    });
    AddPoint(job);
  }

  // A route gives native every size above those that were timed, and any arguments. So the largest
  // size is also tried with odd lengths, which leave a remainder after any block, and then with
  // both signs and other scalars, which may take other paths.
  void VerifyTop(const Series& series) {
    const auto against_native = [](const Failure& each) { return each.side != Side::kLegacy; };
    const auto reached = [&](const Job& job) { return job.rung->numel() < ceiling_; };
    const auto last = std::find_if(series.jobs.rbegin(), series.jobs.rend(), reached);
    if (!row_.has(Side::kNative) || last == series.jobs.rend()) return;
    const bool leads = &series == series_.data();
    const int64_t timed = last->rung->numel();
    const int64_t top = leads ? std::max(timed, Farthest(series)) : timed;
    for (const Style style : {Style{.odd = true}, Style{Style::Elements::kMixed, true, true}}) {
      if (std::ranges::any_of(result_.failures, against_native)) return;
      if (!leads && style.is_usual()) continue;
      for (Rung& rung : Rung::Plan(key_, {top}, style)) {
        Job job = NewJob(rung, series.setting);
        Visit(job, 1, series.Predict(rung));
        if (job.is_verified() && rung.numel() > timed && rung.numel() < ceiling_ && leads) {
          result_.verified_beyond = std::max(result_.verified_beyond, rung.numel());
        }
      }
    }
  }

  // One round is too few for a point, but shows whether the results are right, and so reaches
  // further. This is how far, or 0.
  int64_t Farthest(const Series& series) const {
    int64_t farthest = 0;
    for (const Rung& rung : std::span(rungs_).subspan(series.next)) {
      if (rung.numel() >= ceiling_ || !FitsInMemory(rung, series.setting) ||
          series.Predict(rung).Visit(1) > options_.seconds) {
        break;
      }
      farthest = rung.numel();
    }
    return farthest;
  }

  Job NewJob(Rung& rung, Setting setting) const {
    return {&rung, setting, {row_.has(Side::kLegacy), row_.has(Side::kNative)}};
  }

  void Advance(Series& series, int rounds) {
    Job job = NewJob(rungs_[series.next++], series.setting);
    Visit(job, rounds, series.Predict(*job.rung));
    if (!job.rounds.empty()) series.jobs.push_back(std::move(job));
  }

  void Visit(Job& job, int rounds, Cost expected) {
    const Rung& rung = *job.rung;
    if (rung.numel() >= ceiling_) return;
    if (rung.numel() >= legacy_ceiling_) job.sides.legacy = false;
    if (options_.on_progress) options_.on_progress(index_, rung.numel());
    const auto start = std::chrono::steady_clock::now();
    const check::Heat heat = {job.setting, rounds, static_cast<int>(job.rounds.size()), job.sides};
    // A GPU's first call may compile the kernels.
    const double patience =
        options_.timeout * (row_.backend == Backend::kCuda ? 3 : 1) + 10 * expected.setup +
        (expected.pair > 0 ? 30 * expected.pair
                           : 1e-5 * static_cast<double>(rung.numel()) + 1e-7 * rung.work());
    Measurement measurement = stopwatch_.Measure(rung, heat, patience);
    if (rung.numel() > 1 << 24) stopwatch_.Dismiss();  // It keeps all the memory that it has used.
    if (measurement.starved == Side::kNative && LegacyManages(rung, heat, patience)) {
      Blame(job, {Side::kNative, "runs out of memory where legacy does not"});
      ceiling_ = rung.numel();
      return;
    }
    if (MayBeDeclared(job, measurement)) return;
    if (DropsLegacy(job, measurement)) return Visit(job, rounds, expected);
    NoteTrouble(job, measurement);
    if (!measurement.witness) return;
    const Verification verification = Judge(job, *measurement.witness);
    if ((verification.none_finite || verification.unchanged) &&
        job.rung->Redraw(verification.none_finite)) {
      return Visit(job, rounds, expected);
    }
    NoteVerification(job, verification);
    job.rounds.insert(job.rounds.end(), measurement.rounds.begin(), measurement.rounds.end());
    const double pair = MedianSeconds(job, Side::kLegacy) + MedianSeconds(job, Side::kNative);
    job.cost = {measurement.setup_seconds, pair,
                std::max(SecondsSince(start) - (rounds + 1) * pair, measurement.setup_seconds)};
  }

  bool LegacyManages(const Rung& rung, check::Heat heat, double patience) {
    if (!heat.sides.legacy) return false;
    heat.sides.native = false;
    heat.rounds = 1;
    stopwatch_.Dismiss();
    const bool manages = stopwatch_.Measure(rung, heat, patience).witness != nullptr;
    stopwatch_.Dismiss();
    return manages;
  }

  // Whether a divergence may let that side fail on some arguments.
  bool MayFail(Side side) const {
    return std::ranges::any_of(key_.op->divergences, [&](const spec::Divergence& divergence) {
      return divergence.side == side && Covers(divergence, row_) && !divergence.reference;
    });
  }

  // Whether native has failed on unusual arguments, which one of its divergences may be about.
  bool MayBeDeclared(const Job& job, const Measurement& measurement) {
    const bool died = measurement.death && measurement.death->side == Side::kNative;
    if (job.rung->is_usual() || (!died && measurement.refusals.native.empty()) ||
        !MayFail(Side::kNative)) {
      return false;
    }
    Remark("native fails on other signs or scalars, which a divergence may declare");
    return true;
  }

  // Whether legacy alone has failed, and native is still worth calling without it.
  bool DropsLegacy(Job& job, const Measurement& measurement) {
    const auto& [legacy_refusal, native_refusal] = measurement.refusals;
    const bool died = measurement.death && measurement.death->side == Side::kLegacy;
    if (!job.sides.native || !native_refusal.empty() || (!died && legacy_refusal.empty())) {
      return false;
    }
    if (job.rung->MayLegacyFail()) {
      Remark("legacy fails for some sizes, as a divergence declares");
    } else if (!job.rung->is_usual() && MayFail(Side::kLegacy)) {
      Remark("legacy fails on other signs or scalars, which a divergence may declare");
    } else if (key_.op->has_reference()) {
      Blame(job, died ? *measurement.death : Refusal(Side::kLegacy, legacy_refusal));
    } else {
      return false;
    }
    if (died) legacy_ceiling_ = job.rung->numel();
    job.sides.legacy = false;
    return true;
  }

  static Failure Refusal(Side side, const std::string& error) {
    return {side, "refuses valid arguments: " + error};
  }

  void NoteTrouble(const Job& job, const Measurement& measurement) {
    const BySide<std::string>& refusals = measurement.refusals;
    if (!refusals.legacy.empty() && !refusals.native.empty()) {
      Remark("both sides refuse " + job.rung->shapes());
    } else {
      for (const Side side : internal::kBothSides) {
        if (!refusals[side].empty()) Blame(job, Refusal(side, refusals[side]));
      }
    }
    if (measurement.out_of_memory) RunOutOfMemory(*job.rung);
    if (!measurement.death) return;
    Failure death = *measurement.death;
    if (!job.sides.legacy || !job.sides.native) {
      death.side = job.sides.legacy ? Side::kLegacy : Side::kNative;
    }
    if (!death.side) death.message = "one of the sides " + death.message;
    Blame(job, death);
    ceiling_ = job.rung->numel();
  }

  Verification Judge(const Job& job, check::Witness& witness) {
    try {
      return stopwatch_.Verify(*job.rung, witness);
    } catch (const std::exception& error) {
      ceiling_ = job.rung->numel() + 1;
      return {.unverified = error.what()};
    }
  }

  void NoteVerification(Job& job, const Verification& verification) {
    if (!verification.legacy_wrong.empty() && result_.legacy_wrong.empty()) {
      result_.legacy_wrong = Clause(job, {Side::kLegacy, verification.legacy_wrong});
    }
    if (verification.is_in_part) {
      Remark("large results were verified at a subset of their elements, as in a check");
    }
    if (std::optional<Failure> failure = verification.failure) {
      if (!failure->side) failure->message = "native " + failure->message;
      Blame(job, *failure);
      ceiling_ = job.rung->numel();
    } else if (!verification.unverified.empty()) {
      job.judged = false;
      Remark("some results were not verified: " + verification.unverified);
    } else if (!verification.none_finite && !verification.unchanged) {
      job.telling = true;
      job.rung->Settle();
    }
  }

  // The message of a failure that has no side is a clause already.
  std::string Clause(const Job& job, const Failure& failure) const {
    return Concat({failure.side ? Concat({*failure.side, " "}) : "", failure.message, ", for ",
                   job.rung->shapes(), " (", Describe(job.setting, row_.backend), ")"});
  }

  void Blame(const Job& job, const Failure& failure) {
    if (std::ranges::count(result_.failures, failure.side, &Failure::side) > 0) return;
    result_.failures.push_back({failure.side, Clause(job, failure)});
  }

  void RunOutOfMemory(const Rung& rung) {
    Remark(
        Concat({"there is too little memory for some calls of ", Count(rung.numel(), "element")}));
  }

  static double MedianSeconds(const Job& job, Side side) {
    std::vector<double> seconds(job.rounds.size());
    std::ranges::transform(job.rounds, seconds.begin(),
                           [&](const Round& round) { return round.seconds[side]; });
    return Median(seconds);
  }

  void AddPoint(const Job& job) {
    if (job.rounds.size() < kFewestRounds || job.rung->numel() >= ceiling_) return;
    Point& point =
        result_.points.emplace_back(Point{job.rung->numel(), job.setting, job.rung->shapes(),
                                          job.rung->bytes(), static_cast<int>(job.rounds.size())});
    for (const Side side : internal::kBothSides) {
      if (job.sides[side]) point.seconds[side] = MedianSeconds(job, side);
    }
    point.verified = job.is_verified();
    if (job.judged && !job.telling) {
      Remark("some results were not verified: none was finite, or the call changed nothing");
    }
    if (!job.sides.legacy || !job.sides.native || !point.verified) return;
    std::vector<double> speedups(job.rounds.size());
    std::ranges::transform(job.rounds, speedups.begin(), &Round::speedup);
    point.speedup = EstimateMedian(speedups);
  }

  check::RowKey key_;
  const spec::Row& row_;
  size_t index_;
  const BenchOptions& options_;
  Stopwatch& stopwatch_;
  BenchRow result_;
  std::vector<Rung> rungs_;
  std::vector<Rung> declared_;  // Of the op's `sizes`, or of a program's calls.
  std::vector<Series> series_;
  // From this size up nothing is timed or reported, since a kernel has died or been wrong there.
  int64_t ceiling_ = INT64_MAX;
  int64_t legacy_ceiling_ = INT64_MAX;  // Likewise for legacy alone.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void AddBandwidthShares(BenchRow& row, std::vector<Bandwidth>& bandwidths, Stopwatch& stopwatch) {
  for (Point& point : row.points) {
    const Bandwidth request = {row.name.backend, point.setting.threads};
    auto known = std::ranges::find_if(bandwidths, [&](const Bandwidth& each) {
      return each.backend == request.backend && each.threads == request.threads;
    });
    if (known == bandwidths.end()) {
      const bool has_room = AvailableMemory() > 1e9;
      known = bandwidths.insert(
          known, {request.backend, request.threads,
                  has_room ? stopwatch.Bandwidth(request.backend, request.threads) : 0});
    }
    for (const Side side : internal::kBothSides) {
      if (!point.seconds[side] || known->bytes_per_second == 0) continue;
      point.bandwidth_share[side] =
          static_cast<double>(point.bytes) / *point.seconds[side] / known->bytes_per_second;
    }
  }
}

}  // namespace

BenchReport Bench(const check::Subject& subject, const std::vector<check::RowKey>& rows,
                  const BenchOptions& options) {
  const bool uses_gpu = std::ranges::any_of(
      rows, [](const check::RowKey& key) { return key.row->backend == Backend::kCuda; });
  BenchReport report = {
      {.name_space = subject.declarations().name_space, .machine = ThisMachine(subject, uses_gpu)}};
  Stopwatch stopwatch(subject, options.timeout);
  for (size_t i = 0; i < rows.size(); ++i) {
    BenchRow row = RowBench(rows[i], i, options, stopwatch).Run();
    if (row.not_run.empty() && (row.name.backend == Backend::kCpu || !row.failures.empty() ||
                                !row.name.candidate.empty())) {
      stopwatch.Dismiss();
    }
    stopwatch.DismissJudges();
    AddBandwidthShares(row, report.bandwidths, stopwatch);
    if (options.on_row) options.on_row(row);
    report.rows.push_back(std::move(row));
  }
  return report;
}

}  // namespace thaw::evidence
