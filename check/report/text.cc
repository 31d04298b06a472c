#include "thaw/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "thaw/check/report/formats.h"
#include "thaw/check/report/words.h"

namespace thaw::check {
namespace {

using internal::Concat;
using internal::Join;

constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kYellow = "33";

constexpr int kVerdictWidth = 12;

std::string Names(std::string_view op, TextReport::Widths widths, std::string_view backend,
                  std::string_view dtype) {
  return fmt::format("{:{}}  {:9}{:{}}  ", op, widths.op, backend, dtype, widths.dtype);
}

std::string Names(const RowName& name, TextReport::Widths widths) {
  return Names(name.title(), widths, to_string(name.backend), to_string(name.dtype));
}

std::string Figures(std::string_view cases, std::string_view legacy, std::string_view native,
                    std::string_view distance) {
  return fmt::format("{:>7}{:>14}{:>14}{:>14}", cases, legacy, native, distance);
}

// What several rows have to say is said once.
std::string Notes(const Report& report) {
  std::map<std::string, std::vector<const RowReport*>> notes;
  for (const RowReport& row : report.rows) {
    if (!row.note.empty()) notes[Concat({row.verdict, ": ", row.note})].push_back(&row);
    if (row.swept > 0) notes[Concat({"swept all ", row.swept, " inputs"})].push_back(&row);
    for (const std::string& remark : row.remarks) notes[remark].push_back(&row);
  }
  std::string text;
  for (const auto& [note, rows] : notes) {
    text += Concat({rows.size() == 1 ? to_string(rows[0]->name) : Count(std::ssize(rows), "row"),
                    ": ", note, "\n"});
  }
  return text;
}

// In place of the notes on the rows that pass, but for why some were not run.
std::string BriefNotes(const Report& report) {
  Report told = {};
  int64_t remarked = 0;
  int64_t unreached = 0;
  for (const RowReport& row : report.rows) {
    if (report.Fails(row) || !row.was_checked() || row.swept > 0) {
      told.rows.push_back(row);
    } else if (!CountUnreached(row).empty()) {
      ++unreached;
    } else if (!row.remarks.empty()) {
      ++remarked;
    }
  }
  std::vector<std::string> clauses;
  if (unreached > 0)
    clauses.push_back(Count(unreached, "row") + " passed with code that no case reached");
  if (remarked > 0) clauses.push_back(Count(remarked, "row") + " passed with a remark");
  clauses.emplace_back("--verbose shows every row");
  return Notes(told) + Join(clauses, "; ") + "\n";
}

std::string WhyFailed(const Report& report) {
  int64_t findings = 0;
  int64_t unchecked = 0;
  for (const RowReport& row : report.rows) {
    findings += std::ssize(row.findings);
    unchecked += row.failed() && row.findings.empty() ? 1 : 0;
  }
  if (findings > 0) return "with " + Count(findings, "finding");
  if (unchecked > 0) return "with " + Count(unchecked, "unchecked row");
  const auto fails = [&](const RowReport& row) { return report.Fails(row); };
  return std::ranges::any_of(report.rows, fails) ? "because CUDA is required"
                                                 : "because nothing was checked";
}

}  // namespace

std::string TextReport::Paint(std::string_view style, const std::string& text) const {
  return colour_ ? Concat({"\x1b[", style, "m", text, "\x1b[0m"}) : text;
}

std::string TextReport::Section(const std::string& title, const std::string& text) const {
  return text.empty() ? "" : "\n" + Paint(kBold, title) + "\n" + text;
}

std::string TextReport::Header() const {
  return Paint(kBold, Names("op", widths_, "backend", "dtype") +
                          fmt::format("{:{}}", "verdict", kVerdictWidth) +
                          Figures("cases", "legacy error", "native error", "distance")) +
         "\n";
}

std::string TextReport::Line(const RowReport& row) const {
  const std::string names = Names(row.name, widths_);
  if (row.verdict == Verdict::kNotRun) return Paint(kFaint, names + "not_run") + "\n";
  const auto figure = [&](const std::optional<double>& value) {
    return value ? Concat({FormatError(*value), " ", row.unit()}) : "-";
  };
  // Near zero, an error that a tolerance allows is a vast number of ULP.
  const auto share = [](double used) { return FormatError(100 * used) + "% tol"; };
  const auto error = [&](Side side) {
    const auto& [present, worst, worst_finite, used, coverage] = row.sides[side];
    if (used) return share(worst && std::isinf(worst->error) ? INFINITY : *used);
    return worst ? figure(worst->error) : row.FindWaiver(side) != nullptr ? "waived" : "-";
  };
  const std::string gap = CountUnreached(row);
  const std::string_view style = row.failed()                     ? kRed
                                 : row.verdict == Verdict::kMatch ? kGreen
                                                                  : kYellow;
  return names + Paint(style, fmt::format("{:{}}", to_string(row.verdict), kVerdictWidth)) +
         Figures(Concat({row.cases}), error(Side::kLegacy), error(Side::kNative),
                 row.tolerance_apart ? share(*row.tolerance_apart) : figure(row.worst_distance)) +
         (row.Shows(Symptom::kStaleDivergence) ? Paint(kRed, "  stale divergence") : "") +
         (row.Shows(Symptom::kWeakContract) ? Paint(kRed, "  weak contract") : "") +
         (gap.empty() || row.failed() ? "" : Paint(kYellow, "  " + gap)) + "\n";
}

std::string TextReport::Waivers(const Report& report) const {
  struct SharedWaiver {
    const RowReport* first;
    const Waiver* waiver;
    std::map<Backend, std::vector<std::string>> dtypes;
  };
  std::vector<SharedWaiver> groups;
  for (const RowReport& row : report.rows) {
    for (const Waiver& waiver : row.waivers) {
      auto group = std::ranges::find_if(groups, [&](const SharedWaiver& g) {
        return g.first->name.op == row.name.op && g.waiver->reason == waiver.reason &&
               g.waiver->side == waiver.side;
      });
      if (group == groups.end()) group = groups.insert(group, {&row, &waiver, {}});
      std::vector<std::string>& dtypes = group->dtypes[row.name.backend];
      if (dtypes.empty() || dtypes.back() != to_string(row.name.dtype)) {
        dtypes.emplace_back(to_string(row.name.dtype));
      }
    }
  }
  std::string text;
  for (const SharedWaiver& group : groups) {
    std::vector<std::string> places;
    for (const auto& [backend, dtypes] : group.dtypes) {
      places.push_back(Concat({backend, " ", Join(dtypes)}));
    }
    text +=
        Concat({"  ", Paint(kYellow, Concat({group.waiver->side, " ", group.first->name.op})),
                " on ", Join(places, "; "), "\n    ", internal::Trim(group.waiver->reason), "\n"});
  }
  return Section("Waived", text);
}

std::string TextReport::WorstErrors(const Report& report) const {
  constexpr size_t kMostShown = 3;
  std::string text;
  for (const RowReport& row : report.rows) {
    for (const Side side : internal::kBothSides) {
      // The table has an infinite one, and its finding says where.
      const SideReport& own = row.sides[side];
      const std::optional<WorstError>& worst = own.worst_finite ? own.worst_finite : own.worst;
      // Up to half an ULP is rounding.
      if (!worst || worst->error <= 0.5 || worst->site.inputs.empty() || own.tolerance_used) {
        continue;
      }
      std::vector<std::string> inputs;
      for (const Quantity& input : worst->site.inputs) {
        if (inputs.size() < kMostShown) inputs.push_back(input.name + " = " + Decimal(input));
      }
      if (worst->site.inputs.size() > kMostShown) inputs.back() = "...";
      text += fmt::format("  {}{}{:>10} ulp at {}\n", Names(row.name, widths_), to_string(side),
                          FormatError(worst->error), Join(inputs));
    }
  }
  return Section("Worst errors", text);
}

std::string TextReport::Footer(const Report& report, bool is_brief) const {
  std::string findings;
  int64_t cases = 0;
  std::map<Verdict, size_t> verdicts;
  for (const RowReport& row : report.rows) {
    ++verdicts[row.verdict];
    cases += row.cases;
    for (const Finding& finding : row.findings) {
      const std::string text = Explain(row, finding);
      const size_t end = text.find('\n');
      findings += Concat(
          {findings.empty() ? "" : "\n", "  ", Paint(kRed, text.substr(0, end)), text.substr(end)});
    }
  }
  std::vector<std::string> tally;
  tally.reserve(verdicts.size());
  for (const auto& [verdict, count] : verdicts) tally.push_back(Concat({count, " ", verdict}));

  const std::string outcome =
      report.passed() ? Paint(kGreen, "PASSED") : Paint(kRed, "FAILED " + WhyFailed(report));
  return Concat({is_brief ? "" : WorstErrors(report) + Waivers(report),
                 Section("Findings", findings), is_brief && findings.empty() ? "" : "\n",
                 is_brief ? BriefNotes(report) : Notes(report), outcome, ": ", Join(tally), " (",
                 Count(cases, "case"), ", seed ", report.seed, ")\n"});
}

}  // namespace thaw::check
