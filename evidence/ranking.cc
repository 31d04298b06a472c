#include "thaw/evidence/ranking.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace thaw::evidence {
namespace {

// The logarithm of each kernel's cost, by layout and shapes and then by side.
using Heats = std::map<std::tuple<bool, std::string>, std::map<std::string, double>>;

// A kernel that has had time for only some of the layouts must not gain by that.
std::vector<Place> PlacesIn(const Heats& heats, bool has_legacy) {
  std::map<std::string, std::vector<double>> logs;
  for (const auto& [setting, costs] : heats) {
    for (const auto& [side, cost] : costs) logs[side];
  }
  for (const auto& [setting, costs] : heats) {
    if (costs.size() < logs.size()) continue;
    for (const auto& [side, cost] : costs) logs[side].push_back(cost);
  }
  std::vector<Place> places;
  if (has_legacy) places.push_back({"legacy", 1});
  for (const auto& [side, own] : logs) {
    double sum = 0;
    for (const double each : own) sum += each;
    if (!own.empty()) places.push_back({side, std::exp(sum / static_cast<double>(own.size()))});
  }
  std::ranges::stable_sort(places, {}, &Place::cost);
  return places;
}

}  // namespace

std::string SideOf(const RowName& name) {
  return name.candidate.empty() ? "native" : name.candidate;
}

std::vector<Ranking> Rank(const std::vector<const BenchRow*>& rows) {
  int threads = 0;
  bool has_legacy = false;
  for (const BenchRow* row : rows) {
    for (const Point& point : row->points) {
      threads = std::max(threads, point.setting.threads);
      has_legacy |= point.speedup.has_value();
    }
  }
  std::map<int64_t, Heats> by_size;
  for (const BenchRow* row : rows) {
    const auto is_its_own = [](const Failure& failure) { return failure.side != Side::kLegacy; };
    if (std::ranges::any_of(row->failures, is_its_own)) continue;
    for (const Point& point : row->points) {
      if (point.setting.threads != threads || !point.verified || !point.seconds.native ||
          point.speedup.has_value() != has_legacy) {
        continue;
      }
      by_size[point.numel][{point.setting.strided, point.shapes}][SideOf(row->name)] =
          std::log(point.speedup ? 1 / point.speedup->value : *point.seconds.native);
    }
  }
  std::vector<Ranking> rankings;
  rankings.reserve(by_size.size());
  for (const auto& [numel, heats] : by_size)
    rankings.push_back({numel, PlacesIn(heats, has_legacy)});
  return rankings;
}

std::vector<std::vector<const BenchRow*>> Contests(const BenchReport& report) {
  std::vector<std::vector<const BenchRow*>> contests;
  for (const BenchRow& row : report.rows) {
    if (contests.empty() || contests.back()[0]->name.declared() != row.name.declared())
      contests.emplace_back();
    contests.back().push_back(&row);
  }
  std::erase_if(contests, [](const auto& rows) { return rows.back()->name.candidate.empty(); });
  return contests;
}

}  // namespace thaw::evidence
