#include <algorithm>

#include "thaw/check/report/json_field.h"
#include "thaw/dispatch/rules.h"
#include "thaw/evidence/ranking.h"
#include "thaw/evidence/report/formats.h"

namespace thaw::evidence {
namespace {

using check::JsonField;
using check::SideKey;

bool IsPossible(const Point& point) {
  const auto positive = [](const std::optional<double>& x) { return x > 1e-30 && x < 1e30; };
  const auto& [legacy, native] = point.seconds;
  if (point.numel < 0 || point.numel >= int64_t{1} << 55) return false;
  if (!point.speedup) {
    return (legacy || native) && positive(legacy.value_or(1)) && positive(native.value_or(1));
  }
  const auto [value, low, high] = *point.speedup;
  return positive(legacy) && positive(native) && positive(low) && positive(high) && low <= value &&
         value <= high;
}

}  // namespace

// These are static, since a template finds nothing in an unnamed namespace that comes after it.

// The median alone. Its interval is a field of its own.
static void Transfer(JsonField json, Estimate& estimate) { Transfer(json, estimate.value); }

static void Transfer(JsonField json, Point& point) {
  json.Required("numel", point.numel);
  point.setting.strided = json["layout"].Choose(point.setting.strided ? "strided" : "contiguous",
                                                {"contiguous", "strided"}) == 1;
  json.Required("threads", point.setting.threads);
  json.Optional("shapes", point.shapes);
  json.Required("bytes", point.bytes);
  json.Required("rounds", point.rounds);
  for (const Side side : internal::kBothSides) {
    json.Optional(SideKey(side, "_seconds"), point.seconds[side]);
    json.Optional(SideKey(side, "_bandwidth_share"), point.bandwidth_share[side]);
  }
  json.Optional("speedup", point.speedup);
  if (point.speedup) {
    Transfer(json["interval"].item(0), point.speedup->low);
    Transfer(json["interval"].item(1), point.speedup->high);
  } else {
    json.WriteOnly("interval", std::optional<double>());
  }
  json.IfAny("verified", point.verified);
  THAW_CHECK(!json.reading() || IsPossible(point), "the figures of a point of ", point.numel,
             " elements are impossible");
}

static void Transfer(JsonField json, ExportTiming& cost) {
  json.Required("symbol", cost.symbol);
  json.Required("shapes", cost.shapes);
  json.Required("seconds", cost.seconds);
  json.Required("direct_seconds", cost.direct_seconds);
}

static void TransferTimings(JsonField json, BenchRow& row) {
  json.Required("points", row.points);
  if (json.reading()) std::ranges::stable_sort(row.points, {}, &Point::numel);
  json.Required("failures", row.failures);
  json.IfAny("legacy_wrong", row.legacy_wrong);
  json.IfAny("verified_beyond", row.verified_beyond);
  json.IfAny("exports", row.exports);
}

static void Transfer(JsonField json, BenchRow& row) {
  Transfer(json, row.name);
  json.IfAny("not_run", row.not_run);
  json.IfAny("remarks", row.remarks);
  TransferTimings(json, row);
}

static void Transfer(JsonField json, Machine& machine) {
  json.Optional("cpu", machine.cpu);
  json.Optional("isa", machine.isa);
  json.Required("threads", machine.threads);
  json.IfAny("gpu", machine.gpu);
}

static void Transfer(JsonField json, Bandwidth& bandwidth) {
  json.Required("backend", bandwidth.backend);
  json.Required("threads", bandwidth.threads);
  json.Required("bytes_per_second", bandwidth.bytes_per_second);
}

static void TransferHeading(JsonField json, Heading& heading) {
  json.Required("namespace", heading.name_space);
  json.Optional("build", heading.build);
  json.Required("machine", heading.machine);
}

static void Transfer(JsonField json, BenchReport& report) {
  TransferHeading(json, report);
  json.Required("bandwidth", report.bandwidths);
  json.Required("results", report.rows);
  std::vector<std::vector<const BenchRow*>> contests = Contests(report);
  if (json.reading() || contests.empty()) return;
  TransferList(json["rankings"], contests,
               [](JsonField item, const std::vector<const BenchRow*>& rows) {
                 RowName name = rows[0]->name.declared();
                 Transfer(item, name);
                 std::vector<Ranking> sizes = Rank(rows);
                 TransferList(item["sizes"], sizes, [](JsonField size, Ranking& ranking) {
                   size.WriteOnly("numel", ranking.numel);
                   TransferList(size["order"], ranking.places,
                                [](JsonField at, Place& place) { Transfer(at, place.side); });
                 });
               });
}

// Nothing reads the rest back.

static void Transfer(JsonField json, DeclaredDivergence& divergence) {
  json.WriteOnly("side", divergence.side);
  json.WriteOnly("reason", divergence.reason);
  json.IfAny("when", divergence.when);
}

static void Transfer(JsonField json, StatusRow& row) {
  Transfer(json, row.name);
  json.WriteOnly("stage", to_string(row.stage));
  json.WriteOnly("route", row.route);
  json.WriteOnly("origin", row.origin);
  json.WriteOnly("verdict", row.check.verdict);
  json.WriteOnly("unit", row.check.unit());
  for (const Side side : internal::kBothSides) {
    json.WriteOnly(SideKey(side, "_error"), row.check.sides[side].worst);
  }
  const Point* headline = Headline(row.bench);
  json.WriteOnly("speedup", headline != nullptr ? headline->speedup : std::nullopt);
  json.WriteOnly("divergences", row.divergences);
  TransferList(json["findings"], row.check.findings, [](JsonField item, check::Finding& finding) {
    TransferCharge(item, finding);
    item.IfAny("replay", finding.replay);
  });
  TransferTimings(json, row.bench);
}

static void Transfer(JsonField json, RowDecision& row) {
  const auto& [route, reason, cap] = row.decision;
  Transfer(json, row.name);
  json.WriteOnly("route", route ? std::optional(to_string(*route)) : std::nullopt);
  if (cap) json.WriteOnly("isa", *cap);
  json.WriteOnly("reason", reason);
}

std::string ToJson(BenchReport report) {
  return check::WriteDocument([&](JsonField json) { Transfer(json, report); });
}

std::string ToJson(Status status) {
  return check::WriteDocument([&](JsonField json) {
    TransferHeading(json, status);
    json.Required("results", status.rows);
  });
}

std::string ToJson(Promotions promotions) {
  return check::WriteDocument([&](JsonField json) {
    TransferHeading(json, promotions);
    json.Required("results", promotions.rows);
  });
}

BenchReport ParseBenchReport(const std::string& path, std::string_view text) {
  BenchReport report;
  check::ReadDocument(path, text, "bench", [&](JsonField json) { Transfer(json, report); });
  return report;
}

}  // namespace thaw::evidence
