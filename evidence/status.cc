#include <algorithm>
#include <map>

#include "thaw/dispatch/process_routes.h"
#include "thaw/evidence/gather.h"

namespace thaw::evidence {
namespace {

// What the declaration and this process's routes say.
StatusRow DescribeRow(const check::Subject& subject, const check::RowKey& key) {
  const auto [op, declared] = key;
  StatusRow row = {.name = key.name(),
                   .schema = op->schema.text,
                   .route = std::string(to_string(declared->route)),
                   .origin = "the declaration"};
  const internal::OpTable& table = *subject.bundle().library->FindOp(op->full_name);
  if (const internal::TableRow* built = table.FindRow(declared->backend, declared->dtype)) {
    const Explanation explanation =
        internal::ProcessRoutes::Get().Explain(table, *built, INT64_MAX);
    row.route = explanation.route;
    row.origin = explanation.origin;
  }
  row.stage = !declared->has(Side::kLegacy)                      ? Stage::kNativeOnly
              : !declared->has(Side::kNative)                    ? Stage::kNotPorted
              : row.route == declared->side(Side::kNative)->name ? Stage::kNative
              : internal::Route::Parse(row.route).is_plain()     ? Stage::kLegacy
                                                                 : Stage::kRollingOut;
  for (const spec::Divergence& divergence : op->divergences) {
    if (!Covers(divergence, *declared)) continue;
    row.divergences.push_back(
        {divergence.side, divergence.reason, divergence.when ? to_string(*divergence.when) : ""});
  }
  return row;
}

// A kernel that has hung once would only take time.
bool IsWorthMeasuring(const RowReport& row) {
  return row.verdict != check::Verdict::kNotRun && !row.Shows(check::Symptom::kHang);
}

}  // namespace

Status GatherStatus(const Gatherer& gatherer, bool with_profiles) {
  const check::Subject& subject = gatherer.subject();
  const std::vector<check::RowKey>& keys = gatherer.rows();
  Status status = {{subject.declarations().name_space, gatherer.build()}};
  for (const check::RowKey& key : keys) status.rows.push_back(DescribeRow(subject, key));

  const check::Report report = gatherer.Check();
  std::vector<check::RowKey> to_time;
  for (size_t i = 0; i < keys.size(); ++i) {
    StatusRow& row = status.rows[i];
    const RowReport* checked = FindRow(report.rows, row.name);
    row.check =
        checked != nullptr ? *checked : RowReport{.note = "the check report has no such row"};
    if (IsWorthMeasuring(row.check)) to_time.push_back(keys[i]);
  }
  const BenchReport bench = gatherer.Bench(to_time, {.max_size = 1 << 20,
                                                     .seconds_in_all = 15,
                                                     .least_seconds_for_row = 0.5,
                                                     .strided = false,
                                                     .one_thread = false});
  status.machine = bench.machine;

  for (size_t i = 0; i < keys.size(); ++i) {
    StatusRow& row = status.rows[i];
    if (const BenchRow* timed = FindRow(bench.rows, row.name)) row.bench = *timed;
    status.failed |= Fails(keys[i], &row.check, &row.bench);
    if (!with_profiles || !CanRunHere(keys[i]) || !IsWorthMeasuring(row.check)) continue;
    gatherer.options().on_progress(internal::Concat({"measuring errors: ", row.name}));
    row.profile = MeasureProfile(subject, keys[i], gatherer.options().check);
  }
  gatherer.options().on_progress("");
  // The rows of each candidate go together.
  std::map<std::string, size_t> places;
  for (const StatusRow& row : status.rows) places.emplace(row.name.title(), places.size());
  std::ranges::stable_sort(status.rows, {},
                           [&](const StatusRow& row) { return places.at(row.name.title()); });
  return status;
}

}  // namespace thaw::evidence
