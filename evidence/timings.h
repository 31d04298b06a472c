// What `thaw bench` measures.

#ifndef THAW_EVIDENCE_TIMINGS_H_
#define THAW_EVIDENCE_TIMINGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/report/timing.h"

namespace thaw::evidence {

using check::BySide;
using check::Failure;
using check::Median;
using check::RowName;
using check::RowReport;
using check::Setting;

// A median, and a range that holds the true one with 95% confidence or more.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

// With fewer, not even the least and the greatest enclose the median 95% of the time.
inline constexpr int kFewestRounds = 6;

// The sign test's interval, which assumes nothing of how the values are distributed: timings have
// long tails, and an interval from their variance would not hold. It needs kFewestRounds values.
Estimate EstimateMedian(std::vector<double> values);

struct Point {
  int64_t numel = 0;  // Of the largest tensor, which is what `native@N` looks at.
  Setting setting = {};
  std::string shapes = {};
  int64_t bytes = 0;  // Read and written by one call, if it touches each element once.
  int rounds = 0;
  BySide<std::optional<double>> seconds = {};          // For one call.
  BySide<std::optional<double>> bandwidth_share = {};  // 1 is as fast as copying memory.
  std::optional<Estimate> speedup = std::nullopt;      // Legacy's time over native's.
  // Results of the timed calls were held to the reference or to each other, and native's passed.
  bool verified = false;
};

// What a call of one C function under `export` takes.
struct ExportTiming {
  bool operator==(const ExportTiming&) const = default;

  std::string symbol = {};
  std::string shapes = {};
  double seconds = 0;
  double direct_seconds = 0;  // For its kernel alone.
};

struct BenchRow {
  RowName name = {};
  std::string not_run = {};        // Why, if there is no such device here.
  std::vector<Point> points = {};  // By rising size.
  std::vector<Failure> failures = {};
  // A whole clause, if legacy broke its contract. It takes that long all the same, so its times
  // stand.
  std::string legacy_wrong = {};
  std::vector<std::string> remarks = {};
  int64_t verified_beyond = 0;  // A size above the points at which native passed, untimed.
  std::vector<ExportTiming> exports = {};
};

// What timings depend on, besides the build.
struct Machine {
  std::string cpu = {};
  std::string isa = {};
  int threads = 0;
  std::string gpu = {};  // Empty unless one was asked for and found.
};

struct Bandwidth {
  Backend backend{};
  int threads = 1;
  double bytes_per_second = 0;  // Read plus written.
};

// What a report is about.
struct Heading {
  std::string name_space = {};
  std::string build = {};
  Machine machine = {};
};

struct BenchReport : Heading {
  std::vector<Bandwidth> bandwidths = {};
  std::vector<BenchRow> rows = {};
};

// The settings that a row has points for: contiguous first, and then the most threads first.
std::vector<Setting> SettingsOf(const BenchRow& row);

// The point that stands for a row: the largest of its first setting. Null if it has none.
const Point* Headline(const BenchRow& row);

// That point, if it has a speedup.
const Point* HeadlineSpeedup(const BenchRow& row);

}  // namespace thaw::evidence

#endif  // THAW_EVIDENCE_TIMINGS_H_
