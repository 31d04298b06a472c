#include <cmath>

#include "thaw/check/judge/lineup.h"

namespace thaw::check {
namespace {

constexpr int kMostRuns = 16;
constexpr int kPlacesInARun = 3;
// A NaN or an infinity counts only in a row that has nothing else, and is slow to trace.
constexpr int64_t kLargestForSpecials = 1 << 10;

}  // namespace

Prober::Prober(Lineup& lineup) : lineup_(lineup) {
  const Ledger& ledger = lineup.ledger();
  for (const Entrant& entrant : lineup.entrants()) {
    if (entrant.side() == ledger.tested() &&
        ledger.NeedsProbe(lineup.formulas().output(), lineup.sample(), entrant.trials())) {
      waiting_.push_back(&entrant);
    }
  }
}

void Prober::Probe(const Run& run) {
  if (waiting_.empty() || runs_++ >= kMostRuns) return;
  const int64_t size = lineup_.sample().size();
  const int64_t step = (run.count + kPlacesInARun - 1) / kPlacesInARun;
  for (int64_t place = 0; place < run.count; place += step) {
    lineup_.MoveTo(run, place);
    std::erase_if(waiting_, [&](const Entrant* entrant) {
      const bool finite = lineup_.Got(*entrant).point().is_finite();
      if (!finite && size > kLargestForSpecials) return false;
      const Obstacle obstacle = ObstacleTo(*entrant);
      lineup_.ledger().NoteProbe({lineup_.formulas().output(), size, finite, obstacle},
                                 entrant->trials());
      return finite && obstacle == Obstacle::kNone;
    });
  }
}

Obstacle Prober::ObstacleTo(const Entrant& entrant) {
  const Element decoy = Decoy(lineup_.Got(entrant));
  if (!entrant.terms->Excuses(decoy, lineup_.at()).empty()) return Obstacle::kWaived;
  if (lineup_.oracle() == nullptr) return ObstacleBetweenSides(entrant, decoy);

  const contract::Judgement judgement = lineup_.Judge(entrant.side(), decoy, /*quickly=*/true);
  if (lineup_.IsOpen(judgement, entrant)) {
    const Obstacle obstacle = ObstacleBetweenSides(entrant, decoy);
    return obstacle == Obstacle::kAlone ? Obstacle::kUndecided : obstacle;
  }
  if (judgement.standing != contract::Standing::kBreaks) return Obstacle::kLoose;
  if (!entrant.terms->is_rival()) return Obstacle::kNone;
  return lineup_.Par(entrant, /*quickly=*/true) ? Obstacle::kNone : Obstacle::kUnopposed;
}

Obstacle Prober::ObstacleBetweenSides(const Entrant& entrant, Element decoy) {
  const Entrant* legacy = lineup_.Opponent(entrant);
  if (legacy == nullptr) return Obstacle::kAlone;
  if (lineup_.IsExcusable(*legacy)) return Obstacle::kWaived;
  return lineup_.Disagreement(*legacy, entrant, decoy) ? Obstacle::kNone : Obstacle::kLoose;
}

}  // namespace thaw::check
