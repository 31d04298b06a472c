// Where `auto` departs from its tolerance. Beyond it, overflow or underflow on the way may excuse a
// result. Within it, an unstable formula does not excuse what legacy shows to be needless.

#ifndef THAW_CHECK_JUDGE_LENIENCY_H_
#define THAW_CHECK_JUDGE_LENIENCY_H_

#include <deque>

#include "thaw/check/judge/variant.h"

namespace thaw::check {

// Each function speaks of the lineup's element in hand, and of entrants whose contract is `auto`.
class Leniency {
 public:
  Leniency(Lineup& lineup, const VisitNeighbour& visit) : lineup_(lineup), visit_(visit) {}

  // For a result that breaks the tolerance.
  bool Excuses(const Entrant& entrant);

  // For two that disagree where the oracle cannot say.
  bool ExcusesGap(const Entrant& legacy, const Entrant& native);

  // For a result that meets it.
  bool LosesNeedlessly(const Entrant& entrant);

 private:
  // Whether it has overflowed, as a value within the tolerance would.
  bool IsOnTheEdge(const Entrant& entrant);
  bool HasInfinity();  // Among the inputs.
  bool FormulaSuffers(const Entrant& entrant);
  bool LegacySuffers(const Entrant& legacy, const Entrant& native);
  // How far the true value moves while the inputs move by a rounding for each term.
  Number Sensitivity();

  Lineup& lineup_;
  const VisitNeighbour& visit_;
  std::optional<bool> has_infinity_;
  std::deque<Variant> scaled_;
  std::deque<Variant> jittered_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_LENIENCY_H_
