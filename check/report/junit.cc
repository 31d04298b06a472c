#include <fmt/format.h>

#include "thaw/check/report/formats.h"
#include "thaw/check/report/words.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using fmt::literals::operator""_a;

constexpr std::string_view kDocument = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {counts}>
  <testsuite name="{namespace}" {counts}>
    <properties><property name="format" value="1"/><property name="seed" value="{seed}"/></properties>
{cases}  </testsuite>
</testsuites>
)";

bool IsSkipped(const Report& report, const RowReport& row) {
  return !report.Fails(row) && !row.was_checked();
}

std::string Failure(const RowReport& row) {
  std::string text = row.note.empty() ? "" : row.note + "\n";
  for (const Finding& finding : row.findings) text += Explain(row, finding);
  for (const std::string& remark : row.remarks) text += remark + "\n";
  // Such a row fails by what it declares, and not by its kernels.
  const bool agrees =
      (row.verdict == Verdict::kMatch || row.verdict == Verdict::kWaived) && !row.findings.empty();
  return fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                     agrees ? to_string(row.findings[0].symptom) : to_string(row.verdict),
                     EscapeMarkup(text.substr(0, text.find('\n'))), EscapeMarkup(text));
}

std::string Waivers(const RowReport& row) {
  std::vector<std::string> lines;
  lines.reserve(row.waivers.size());
  for (const Waiver& waiver : row.waivers) {
    lines.push_back(fmt::format("waived for {}: {}", to_string(waiver.side), waiver.reason));
  }
  return lines.empty()
             ? ""
             : "<system-out>" + EscapeMarkup(internal::Join(lines, "\n")) + "</system-out>";
}

std::string TestCase(const Report& report, const RowReport& row) {
  std::string outcome;
  if (report.Fails(row)) {
    outcome = Failure(row);
  } else if (IsSkipped(report, row)) {
    outcome = fmt::format(R"(<skipped message="{}: {}"/>)", to_string(row.verdict),
                          EscapeMarkup(row.note));
  }
  return fmt::format(R"(    <testcase classname="{}" name="{}" time="{:f}">{}{}</testcase>)"
                     "\n",
                     EscapeMarkup(report.name_space + "." + row.name.op),
                     EscapeMarkup(to_string(row.name)), row.seconds, outcome, Waivers(row));
}

}  // namespace

std::string ToJunit(const Report& report) {
  int failures = 0;
  int skipped = 0;
  std::string cases;
  for (const RowReport& row : report.rows) {
    failures += report.Fails(row) ? 1 : 0;
    skipped += IsSkipped(report, row) ? 1 : 0;
    cases += TestCase(report, row);
  }
  // Skips alone would pass.
  const bool idle = failures == 0 && !report.passed();
  if (idle) {
    ++failures;
    cases += fmt::format(R"(    <testcase classname="{}" name="any row">)"
                         R"(<failure type="unchecked" message="nothing was checked"/></testcase>)"
                         "\n",
                         EscapeMarkup(report.name_space));
  }
  const std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}")",
                                         report.rows.size() + (idle ? 1 : 0), failures, skipped);
  return fmt::format(kDocument, "counts"_a = counts,
                     "namespace"_a = EscapeMarkup(report.name_space), "seed"_a = report.seed,
                     "cases"_a = cases);
}

}  // namespace thaw::check
