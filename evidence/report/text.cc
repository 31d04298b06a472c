#include "thaw/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "thaw/evidence/bench/machine.h"
#include "thaw/evidence/ranking.h"
#include "thaw/evidence/report/formats.h"
#include "thaw/evidence/words.h"

namespace thaw::evidence {
namespace {

using internal::Concat;
using Strings = std::vector<std::string>;

std::string Time(const Point& point, Side side) {
  if (!point.seconds[side]) return "-";
  const std::optional<double>& share = point.bandwidth_share[side];
  return fmt::format("{} {:>4}", Duration(*point.seconds[side]), share ? Percent(*share) : "");
}

std::string Sizes(const BenchRow& row) {
  constexpr size_t kLeading = 3;
  const std::vector<Setting> settings = SettingsOf(row);
  std::vector<Strings> lines = {{"elements", "legacy   bw", "native   bw"}};
  for (const Setting setting : settings) lines[0].push_back(Describe(setting, row.name.backend));
  for (const Point& point : row.points) {
    const std::string numel = Concat({point.numel});
    if (lines.back()[0] != numel) lines.emplace_back(kLeading + settings.size(), "-")[0] = numel;
    Strings& line = lines.back();
    const size_t column = std::ranges::find(settings, point.setting) - settings.begin();
    line[kLeading + column] =
        point.speedup ? to_string(*point.speedup)
                      : Time(point, point.seconds.native ? Side::kNative : Side::kLegacy);
    if (column > 0) continue;
    line[1] = Time(point, Side::kLegacy);
    line[2] = Time(point, Side::kNative);
  }
  return Columns(lines, std::string(lines[0].size(), 'r'));
}

std::string Speedup(const BenchRow& row) {
  const Point* point = HeadlineSpeedup(row);
  return point == nullptr ? "-" : Concat({Figure(point->speedup->value), "x at ", point->numel});
}

std::string Rankings(const BenchReport& report) {
  constexpr size_t kMostPlaces = 5;
  std::string text;
  for (const std::vector<const BenchRow*>& rows : Contests(report)) {
    std::vector<Strings> lines;
    for (const auto& [numel, places] : Rank(rows)) {
      const bool has_legacy = std::ranges::count(places, "legacy", &Place::side) > 0;
      Strings order;
      for (const auto& [side, cost] :
           std::span(places).first(std::min(places.size(), kMostPlaces))) {
        order.push_back(side + " " + (has_legacy ? Figure(1 / cost) + "x" : Duration(cost)));
      }
      lines.push_back({Concat({numel}), internal::Join(order)});
    }
    if (!lines.empty())
      text +=
          Concat({rows[0]->name.declared(), ", the fastest first\n", Columns(lines, "rl"), "\n"});
  }
  return text;
}

// Each once, however many rows it covers.
std::string Divergences(const Status& status) {
  Strings lines;
  for (const StatusRow& row : status.rows) {
    for (const DeclaredDivergence& divergence : row.divergences) {
      std::string line = Concat({"  ", row.name.op, ", ", divergence.side, ": ",
                                 internal::Trim(divergence.reason), "\n"});
      if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
    }
  }
  return lines.empty() ? "" : "\nDivergences\n" + internal::Join(lines, "");
}

// Each once, however many rows it is about.
std::string TimingNotes(const Status& status) {
  std::set<std::string> lines;
  for (const StatusRow& row : status.rows) {
    for (const std::string& remark : row.bench.remarks) lines.insert("  " + remark + "\n");
    if (row.bench.legacy_wrong.empty()) continue;
    lines.insert(Concat({"  ", row.name, ": ", row.bench.legacy_wrong, "\n"}));
  }
  return lines.empty() ? "" : "\nTimings\n" + internal::Join({lines.begin(), lines.end()}, "");
}

std::string Findings(const Status& status) {
  std::string text;
  for (const StatusRow& row : status.rows) {
    for (const check::Finding& finding : row.check.findings) {
      text += Concat({"  ", row.name, ": ", finding, "\n"});
      if (!finding.replay.empty()) text += "    " + finding.replay + "\n";
    }
    for (const Failure& failure : row.bench.failures) {
      text += Concat({"  ", row.name, ": ", failure.message, "\n"});
    }
  }
  return text.empty() ? "" : "\nFindings\n" + text;
}

}  // namespace

std::string ToText(const BenchRow& row) {
  if (!row.not_run.empty()) return Concat({row.name, ": not run: ", row.not_run, "\n"});
  std::string text = Concat({row.name, "\n", row.points.empty() ? "" : Sizes(row)});
  for (const auto& [symbol, shapes, exported, direct] : row.exports) {
    text += Concat({"  export ", symbol, ": ", Duration(exported), " a call for ", shapes, ", and ",
                    Duration(direct), " for its kernel alone\n"});
  }
  for (const Failure& failure : row.failures) text += "  failed: " + failure.message + "\n";
  if (!row.legacy_wrong.empty()) text += "  note: " + row.legacy_wrong + "\n";
  for (const std::string& remark : row.remarks) text += "  note: " + remark + "\n";
  if (row.verified_beyond > 0) {
    text += "  note: results were also verified at " + Count(row.verified_beyond, "element") + "\n";
  }
  return text + "\n";
}

std::string Footer(const BenchReport& report) {
  if (report.bandwidths.empty()) return "Nothing was timed.\n";
  Strings copies;
  for (const Bandwidth& bandwidth : report.bandwidths) {
    if (bandwidth.bytes_per_second == 0) continue;
    copies.push_back(Concat(
        {Figure(bandwidth.bytes_per_second / 1e9), " GB/s on ",
         bandwidth.backend == Backend::kCuda ? "the GPU" : Count(bandwidth.threads, "thread")}));
  }
  return Concat(
      {Rankings(report),
       "Ratios are legacy's time over native's, with 95% intervals: above 1, native is faster.\n",
       "Times are for the first setting. bw is the share of the speed of copying memory",
       copies.empty() ? "" : ":\n", internal::Join(copies), ".\nMachine: ", report.machine, ".\n"});
}

std::string ToText(const Promotions& promotions) {
  std::vector<Strings> lines = {{"op", "backend", "dtype", "route", "isa", "why"}};
  for (const auto& [name, decision, ran] : promotions.rows) {
    lines.push_back({name.op, Concat({name.backend}), Concat({name.dtype}),
                     decision.route ? to_string(*decision.route) : "-",
                     decision.cap ? Concat({*decision.cap}) : "-", decision.reason});
  }
  return Columns(lines, "llllll");
}

std::string Summary(const Status& status) {
  const auto count = [&](auto holds) { return std::ranges::count_if(status.rows, holds); };
  const auto native = count([](const StatusRow& row) { return row.stage <= Stage::kNative; });
  const auto split = count([](const StatusRow& row) { return row.stage == Stage::kRollingOut; });
  const auto failing = count(&StatusRow::has_findings);
  const auto unchecked =
      count([](const StatusRow& row) { return row.check.verdict == check::Verdict::kUnchecked; });
  const auto not_run =
      count([](const StatusRow& row) { return row.check.verdict == check::Verdict::kNotRun; });
  std::string text = Concat({native, " of ", Count(std::ssize(status.rows), "row"), " on native"});
  if (split > 0) text += Concat({", ", split, " rolling out"});
  text += failing > 0 ? Concat({"; ", failing, " with findings"}) : "; no findings";
  if (unchecked > 0) text += Concat({"; ", unchecked, " unchecked"});
  if (not_run > 0) text += Concat({"; ", not_run, " not run here"});
  return text + ".";
}

std::string ToText(const Status& status) {
  std::vector<Strings> lines = {{"op", "backend", "dtype", "route", "verdict", "legacy error",
                                 "native error", "speedup", "divergences"}};
  for (const StatusRow& row : status.rows) {
    lines.push_back({row.name.title(), Concat({row.name.backend}), Concat({row.name.dtype}),
                     row.route, Concat({row.check.verdict}), WorstError(row.check, Side::kLegacy),
                     WorstError(row.check, Side::kNative), Speedup(row.bench),
                     row.divergences.empty() ? "-" : Concat({row.divergences.size()})});
  }
  return Concat({Columns(lines, "lllllrrrr"), Divergences(status), TimingNotes(status),
                 Findings(status), "\n", Summary(status), "\n"});
}

}  // namespace thaw::evidence
