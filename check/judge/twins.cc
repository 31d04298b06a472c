#include "thaw/check/judge/lineup.h"

namespace thaw::check {
namespace {

// A right kernel may sum in another order each time, so a small difference says nothing. Nor does
// an overflow that only some orders meet.
std::optional<Symptom> Instability(Lineup& lineup, const Entrant& a, const Entrant& b,
                                   const Trial& trial, const Trial& twin) {
  const Element x = lineup.Got(a);
  const Element y = lineup.Got(b);
  if (IsSameValue(x, y)) return std::nullopt;
  if (IsPoison(x, trial) && IsPoison(y, twin)) return Symptom::kUnwritten;
  if (!lineup.IsChosen(lineup.at())) return std::nullopt;  // Others differ more.
  Allowance* allowance = a.terms->allowance();
  const bool one_has_overflowed = !x.point().is_finite() || !y.point().is_finite();
  if (one_has_overflowed && allowance != nullptr && allowance->IsIn(Peril::kOrder, lineup.at()))
    return std::nullopt;
  bool is_open = lineup.oracle() == nullptr;
  for (const Element got : {x, y}) {
    if (is_open || a.terms->is_rival()) break;
    const contract::Judgement judgement = lineup.Judge(a.side(), got, /*quickly=*/false);
    is_open = lineup.IsOpen(judgement, a);
    if (!is_open && judgement.standing == contract::Standing::kBreaks) return Symptom::kUnstable;
  }
  return is_open && lineup.Disagreement(a, b, y) ? std::optional(Symptom::kUnstable) : std::nullopt;
}

void Compare(Lineup& lineup, const Entrant& a, const Entrant& b, const Trial& trial) {
  const Trial twin = trial.Twin();
  lineup.ForEachRun([&](const Run& run) {
    for (int64_t place = 0; place < run.count && !a.is_unstable; ++place) {
      lineup.MoveTo(run, place);
      const std::optional<Symptom> symptom = Instability(lineup, a, b, trial, twin);
      if (!symptom || lineup.Excuse(a)) continue;
      const auto describe = [&](Finding& finding) {
        finding.message =
            symptom == Symptom::kUnwritten
                ? "leaves an element unwritten"
                : "gives two results for one input: it reads its output's old contents or "
                  "memory around a tensor, or depends on earlier calls";
        lineup.Locate(finding.site, trial);
        finding.site.results.push_back({"again", lineup.Got(b)});
        if (lineup.oracle() == nullptr) return;
        finding.site.results.push_back({"true", lineup.TrueValue()});
      };
      lineup.ledger().Report({*symptom, a.side()}, lineup.sample(), {&trial}, describe);
      for (Entrant& each : lineup.entrants()) each.is_unstable |= each.side() == a.side();
    }
  });
}

}  // namespace

void JudgeTwins(Lineup& lineup) {
  for (const Entrant& a : lineup.entrants()) {
    for (const Entrant& b : lineup.entrants()) {
      if (const Trial* trial = FindTwin(*a.observation, *b.observation)) {
        Compare(lineup, a, b, *trial);
      }
    }
  }
}

}  // namespace thaw::check
