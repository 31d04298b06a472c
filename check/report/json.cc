#include <set>

#include "thaw/check/report/formats.h"
#include "thaw/check/report/json_field.h"
#include "thaw/check/report/words.h"
#include "thaw/dispatch/rules.h"

namespace thaw::check {

// Those of this file alone are static, since a template finds nothing in an unnamed namespace that
// is declared after it.

void Transfer(JsonField json, Failure& failure) {
  json.Optional("side", failure.side);
  json.Optional("message", failure.message);
}

void Transfer(JsonField json, RowName& name) {
  json.Required("op", name.op);
  json.Required("backend", name.backend);
  json.Required("dtype", name.dtype);
  json.IfAny("candidate", name.candidate);
}

// An object, by their names.
static void Transfer(JsonField json, std::vector<Quantity>& quantities) {
  std::vector<std::string> names;
  names.reserve(quantities.size());
  for (const Quantity& quantity : quantities) names.push_back(quantity.name);
  names = json.Keys(names);
  quantities.resize(names.size(), {"", Numeral()});
  for (size_t i = 0; i < names.size(); ++i) {
    Numeral numeral = Spell(quantities[i]);
    json[names[i]].Optional("decimal", numeral.decimal);
    json[names[i]].Optional("hex", numeral.hex);
    quantities[i] = {names[i], numeral};
  }
}

static void Transfer(JsonField json, Dims& index) {
  std::vector<int64_t> list(index.begin(), index.end());
  Transfer(json, list);
  index = Dims(IntArrayRef(list));
}

static void Transfer(JsonField json, Site& site) {
  const bool has_element = site.index.has_value();
  json.Optional("call", site.call);
  json.Optional("settings", site.settings);
  json.Optional("output", site.output, has_element);
  json.Optional("index", site.index, has_element);
  json.Optional("element", site.element, !site.element.empty());
  json.Optional("inputs", site.inputs, has_element || !site.inputs.empty());
  json.Optional("values", site.results, has_element);
}

void TransferCharge(JsonField json, Finding& finding) {
  json.Required("kind", finding.symptom);
  json.Optional("side", finding.side);
  std::string clause = to_string(finding);
  json.Required("message", clause);
  const std::string subject = SideKey(Blamed(finding), " ");
  finding.message = clause.substr(clause.starts_with(subject) ? subject.size() : 0);
}

static void Transfer(JsonField json, Finding& finding) {
  TransferCharge(json, finding);
  if (!json.Has("call", !finding.site.call.empty())) return;
  json.IfAny("location", finding.location);
  json.Optional("cases", finding.cases);
  Transfer(json, finding.site);
  json.IfAny("case", finding.case_path);
  json.IfAny("replay", finding.replay);
}

static void Transfer(JsonField json, Waiver& waiver) {
  json.Required("side", waiver.side);
  json.Optional("reason", waiver.reason);
}

void Transfer(JsonField json, WorstError& worst) { Transfer(json, worst.error); }

static void TransferWhere(JsonField json, WorstError& worst) {
  Transfer(json, worst.site);
  if (!json.Has("by_isa", !worst.by_isa.empty())) return;
  for (const Isa isa : std::set(std::begin(internal::kAllIsas), std::end(internal::kAllIsas))) {
    if (!json["by_isa"].Has(to_string(isa), worst.by_isa.contains(isa))) continue;
    json["by_isa"].Required(to_string(isa), worst.by_isa[isa]);
  }
}

static void TransferErrors(JsonField json, RowReport& row) {
  std::string unit(row.unit());
  json.Optional("unit", unit);
  row.is_distribution = unit == "cdf";
  for (const Side side : internal::kBothSides) {
    std::optional<WorstError>& worst = row.sides[side].worst;
    json.Optional(SideKey(side, "_error"), worst);
    const std::string where = SideKey(side, "_worst");
    if (worst && json.Has(where)) TransferWhere(json[where], *worst);
  }
  for (const Side side : internal::kBothSides) {
    std::optional<WorstError>& finite = row.sides[side].worst_finite;
    json.Optional(SideKey(side, "_finite_error"), finite, finite.has_value());
  }
  json.Optional("distance", row.worst_distance);
  for (const Side side : internal::kBothSides) {
    std::optional<double>& used = row.sides[side].tolerance_used;
    if (!json.Has("tolerance_used", used.has_value())) continue;
    json["tolerance_used"].Optional(SideKey(side), used);
  }
}

static void Transfer(JsonField json, Coverage& coverage) {
  json.Required("lines", coverage.lines);
  json.Required("lines_reached", coverage.lines_reached);
  json.Required("unreached", coverage.unreached);
  json.Optional("partly_reached", coverage.partly_reached);
}

static void Transfer(JsonField json, RowReport& row) {
  Transfer(json, row.name);
  json.Required("verdict", row.verdict);
  json.Required("cases", row.cases);
  TransferErrors(json, row);
  json.Optional("undecided", row.undecided);
  json.Optional("isas", row.isas, row.name.backend == Backend::kCpu);
  json.IfAny("saved_cases", row.saved_cases);
  json.IfAny("note", row.note);
  json.IfAny("remarks", row.remarks);
  json.IfAny("unsampled", row.unsampled);
  json.IfAny("excused", row.excused);
  json.IfAny("swept", row.swept);
  json.IfAny("searched", row.searched);
  json.IfAny("sanitizers", row.sanitizers);
  for (const Side side : internal::kBothSides) {
    std::optional<Coverage>& coverage = row.sides[side].coverage;
    json.Optional(side == Side::kNative ? "coverage" : "legacy_coverage", coverage,
                  coverage.has_value());
  }
  json.Required("waivers", row.waivers);
  json.Required("findings", row.findings);
}

static void Transfer(JsonField json, Shard& shard) {
  int64_t number = shard.index + 1;
  json.Required("number", number);
  shard.index = number - 1;
  json.Required("of", shard.count);
  json.Required("rows", shard.rows);
  THAW_CHECK(number >= 1 && number <= shard.count, "there is no shard ", number, "/", shard.count);
}

static void Transfer(JsonField json, Report& report) {
  report.saved_as_passed = report.passed();
  json.Required("namespace", report.name_space);
  json.Optional("seed", report.seed);
  json.IfAny("build", report.build);
  json.Optional("shard", report.shard, report.shard.has_value());
  json.Optional("require_cuda", report.require_cuda, report.shard && report.require_cuda);
  json.Optional("passed", report.saved_as_passed);
  json.Required("results", report.rows);
}

std::string ToJson(Report report) {
  return WriteDocument([&](JsonField json) { Transfer(json, report); });
}

Report ParseReport(const std::string& path, std::string_view text) {
  Report report;
  ReadDocument(path, text, "check", [&](JsonField json) { Transfer(json, report); });
  return report;
}

}  // namespace thaw::check
