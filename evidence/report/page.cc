#include <algorithm>
#include <span>

#include "thaw/codegen/template.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"
#include "thaw/evidence/bench/machine.h"
#include "thaw/evidence/report/formats.h"
#include "thaw/evidence/report/markup.h"
#include "thaw/evidence/words.h"

namespace thaw::evidence {
namespace {

using check::Verdict;
using codegen::Fill;
using internal::Concat;

// Every hole takes HTML.
constexpr std::string_view kOpSection = R"(
<section class="op">
<header><h2>${name}</h2><code>${schema}</code></header>
<div class="columns" aria-hidden="true"><span>Row</span><span>Route</span><span>Verdict</span><span>Legacy error</span><span>Native error</span><span>Speedup</span></div>
${rows}
${divergences}
</section>
)";

constexpr std::string_view kRowDetails = R"(
<details class="row" data-words="${words}" data-tags="${tags}"${open}>
<summary>
<span class="name">${backend} <b>${dtype}</b></span>
<span class="route"><span class="dot ${stage}"></span>${route}</span>
<span class="verdict"><span class="chip ${tone}">${verdict}</span></span>
<span class="figure" data-label="Legacy error">${legacy_error}</span>
<span class="figure" data-label="Native error">${native_error}</span>
<span class="figure" data-label="Speedup">${speedup}</span>
</summary>
<div class="body">
${findings}
<div class="plots">${plots}</div>
<p class="notes">${notes}</p>
</div>
</details>
)";

constexpr size_t kLongestCase = 1 << 15;
constexpr size_t kFewRows = 3;

std::string_view Tone(Verdict verdict) {
  if (verdict == Verdict::kMatch) return "good";
  if (verdict == Verdict::kWaived) return "fair";
  return verdict == Verdict::kUnchecked || verdict == Verdict::kNotRun ? "none" : "bad";
}

std::string Spaced(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', ' ');
  return text;
}

struct Segment {
  std::string name;
  std::string_view style;
  int64_t count;
};

std::string Bar(std::string_view title, const std::vector<Segment>& segments) {
  std::string bar;
  std::string legend;
  for (const auto& [name, style, count] : segments) {
    if (count == 0) continue;
    bar += fmt::format(R"(<span class="{}" style="flex:{}"></span>)", style, count);
    legend +=
        fmt::format(R"(<li><span class="dot {}"></span><b>{}</b> {}</li>)", style, count, name);
  }
  return Tag("div", "", Tag("h2", "", title) + Tag("div", "bar", bar) + Tag("ul", "", legend));
}

std::string Progress(const Status& status) {
  std::vector<Segment> stages;
  for (const Stage stage : kAllStages) {
    stages.push_back({Spaced(to_string(stage)), to_string(stage),
                      std::ranges::count(status.rows, stage, &StatusRow::stage)});
  }
  std::vector<Segment> verdicts;
  for (const Verdict verdict : check::kAllVerdicts) {
    verdicts.push_back({Spaced(to_string(verdict)), Tone(verdict),
                        std::ranges::count(status.rows, verdict, [](const StatusRow& row) {
                          return row.check.verdict;
                        })});
  }
  return Bar("Routes", stages) + Bar("Verdicts", verdicts);
}

std::string SavedCase(const std::string& path) try {
  if (!path.ends_with(cases::kCaseSuffix)) return "";
  const std::string text = internal::ReadFile(path, /*max_mib=*/1);
  if (text.size() > kLongestCase) return "";
  return Tag("details", "",
             "<summary>The saved case</summary>" + Tag("pre", "", EscapeMarkup(text)));
} catch (const Error&) {
  return "";
}

std::string FindingBox(const std::string& clause, const check::Finding& finding = {}) {
  const check::Site& site = finding.site;
  std::string html = Tag("h3", "", EscapeMarkup(clause));
  if (site.call.empty()) return Tag("div", "finding", html);
  html +=
      Tag("p", "", Tag("code", "", EscapeMarkup(site.call)) + " " + EscapeMarkup(site.settings));
  std::string values;
  for (const check::Quantity& quantity : QuantitiesOf(site)) {
    values += Tag("div", "",
                  Tag("dt", "", EscapeMarkup(quantity.name)) +
                      Tag("dd", "", EscapeMarkup(Decimal(quantity))));
  }
  if (!values.empty()) html += Tag("dl", "", values);
  if (!finding.replay.empty()) {
    html += Tag("pre", "replay", EscapeMarkup(finding.replay)) + SavedCase(finding.case_path);
  }
  return Tag("div", "finding", html);
}

std::string SpeedupMarkup(const BenchRow& row) {
  const Point* point = HeadlineSpeedup(row);
  if (point == nullptr) return "-";
  return Concat({"<b title=\"", *point->speedup, " at ", Count(point->numel, "element"), "\">",
                 Figure(point->speedup->value), "\u00d7</b>"});
}

std::string Notes(const StatusRow& row) {
  std::vector<std::string> notes = {"routed by " + row.origin};
  if (row.check.cases > 0) notes.push_back(Count(row.check.cases, "case"));
  if (const std::optional<check::Coverage>& coverage = row.check.sides.native.coverage) {
    notes.push_back(
        Concat({coverage->lines_reached, " of ", Count(coverage->lines, "line"), " reached"}));
  }
  if (!row.divergences.empty()) {
    notes.push_back(Count(std::ssize(row.divergences), "declared divergence"));
  }
  if (const Point* point = Headline(row.bench)) {
    const std::optional<double>& share = point->bandwidth_share.native;
    notes.push_back(
        "timed up to " + point->shapes +
        (share ? ", where native moves " + Percent(*share) + " of the memory bandwidth" : ""));
  }
  if (!row.check.note.empty()) notes.push_back(row.check.note);
  notes.insert(notes.end(), row.check.remarks.begin(), row.check.remarks.end());
  notes.insert(notes.end(), row.bench.remarks.begin(), row.bench.remarks.end());
  if (!row.bench.legacy_wrong.empty()) notes.push_back(row.bench.legacy_wrong);
  return EscapeMarkup(internal::Join(notes, " \u00b7 "));
}

std::string RowDetails(const StatusRow& row, bool open) {
  std::string findings;
  for (const check::Finding& finding : row.check.findings) {
    findings += FindingBox(to_string(finding), finding);
  }
  for (const Failure& failure : row.bench.failures) findings += FindingBox(failure.message);
  return Fill(kRowDetails, {{"words", EscapeMarkup(internal::Lower(Concat(
                                          {row.name, " ", row.route, " ", row.check.verdict})))},
                            {"tags", Concat({row.has_findings() ? "findings " : "",
                                             row.stage > Stage::kNative ? "left " : "",
                                             row.divergences.empty() ? "" : "divergences ",
                                             row.check.verdict == Verdict::kNotRun ? "" : "ran"})},
                            {"open", open || row.has_findings() ? " open" : ""},
                            {"backend", Concat({row.name.backend})},
                            {"dtype", Concat({row.name.dtype})},
                            {"stage", Concat({row.stage})},
                            {"route", EscapeMarkup(row.route)},
                            {"tone", std::string(Tone(row.check.verdict))},
                            {"verdict", Concat({row.check.verdict})},
                            {"legacy_error", EscapeMarkup(WorstError(row.check, Side::kLegacy))},
                            {"native_error", EscapeMarkup(WorstError(row.check, Side::kNative))},
                            {"speedup", SpeedupMarkup(row.bench)},
                            {"findings", findings},
                            {"plots", PlotSpeed(row.bench) + PlotError(row.profile)},
                            {"notes", Notes(row)}});
}

// Each once, with its rows unless it covers them all.
std::string DivergenceList(std::span<const StatusRow> rows) {
  std::vector<DeclaredDivergence> seen;
  std::string items;
  for (const StatusRow& first : rows) {
    for (const DeclaredDivergence& divergence : first.divergences) {
      if (std::ranges::count(seen, divergence) > 0) continue;
      seen.push_back(divergence);
      std::vector<std::string> covered;
      for (const StatusRow& row : rows) {
        if (std::ranges::count(row.divergences, divergence) > 0) {
          covered.push_back(Concat({row.name.backend, " ", row.name.dtype}));
        }
      }
      std::string scope = divergence.when.empty()
                              ? ""
                              : "when " + Tag("code", "", EscapeMarkup(divergence.when)) + " ";
      if (covered.size() < rows.size()) scope += "in " + internal::Join(covered);
      items += Tag("li", "",
                   Tag("span", "chip fair", Concat({divergence.side, " diverges"})) +
                       Tag("span", "",
                           Tag("span", "reason", EscapeMarkup(divergence.reason)) +
                               Tag("small", "", scope)));
    }
  }
  return items.empty() ? "" : Tag("ul", "divergences", items);
}

}  // namespace

std::string ToHtml(const Status& status) {
  // One row starts open, to show that they open.
  const auto example = std::ranges::find_if(status.rows, [](const StatusRow& row) {
    return !row.bench.points.empty() && row.bench.points[0].speedup;
  });
  std::string ops;
  for (auto first = status.rows.begin(); first != status.rows.end();) {
    std::string rows;
    auto last = first;
    for (; last != status.rows.end() && last->name.title() == first->name.title(); ++last) {
      rows += RowDetails(*last, last == example || status.rows.size() <= kFewRows);
    }
    ops += Fill(kOpSection, {{"name", EscapeMarkup(first->name.title())},
                             {"schema", EscapeMarkup(first->schema)},
                             {"rows", rows},
                             {"divergences", DivergenceList({first, last})}});
    first = last;
  }
  const std::map<std::string, std::string> files = PageFiles();
  return Fill(files.at("page.html"), {{"namespace", EscapeMarkup(status.name_space)},
                                      {"style", files.at("page.css")},
                                      {"summary", EscapeMarkup(Summary(status))},
                                      {"progress", Progress(status)},
                                      {"ops", ops},
                                      {"build", EscapeMarkup(status.build)},
                                      {"machine", EscapeMarkup(to_string(status.machine))},
                                      {"script", files.at("page.js")}});
}

}  // namespace thaw::evidence
