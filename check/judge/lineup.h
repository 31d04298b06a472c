// One output of one sample as the sides gave it, and the element of it that is in hand.

#ifndef THAW_CHECK_JUDGE_LINEUP_H_
#define THAW_CHECK_JUDGE_LINEUP_H_

#include <algorithm>
#include <optional>
#include <vector>

#include "thaw/check/judge/terms.h"
#include "thaw/check/oracle/given_oracle.h"

namespace thaw::check {

// The output of an observation with no fault, unless its contract is `any`.
struct Entrant {
  Side side() const { return observation->side; }
  const Trials& trials() const { return observation->trials; }

  const Observation* observation;
  Terms* terms;
  GivenOracle values;
  bool is_unstable = false;  // Its other errors here would be echoes of that.
};

// A result of each side, and the trials in which they stand against each other.
struct Pairing {
  Entrant* legacy;
  Entrant* native;
  Trials trials;
};

class Lineup {
 public:
  Lineup(Truth& truth, const std::vector<Observation>& observations, Ledger& ledger);
  Lineup(const Lineup&) = delete;

  const Sample& sample() const { return formulas_.sample(); }
  Formulas& formulas() const { return formulas_; }
  Oracle* oracle() const { return oracle_; }  // Null if there are no true values.
  Ledger& ledger() const { return ledger_; }
  Terms& terms(Side side) { return terms_[side].value(); }
  std::vector<Entrant>& entrants() { return entrants_; }
  const std::vector<Pairing>& pairings() const { return pairings_; }

  // Legacy's result beside one of native's; null if there is none.
  const Entrant* Opponent(const Entrant& native) const;

  template <typename F>
  void ForEachRun(F visit) {
    const Frame& frame = formulas_.frame();
    const int64_t length = frame.flat ? frame.groups : frame.outputs_per_group();
    const int64_t first = sample().stretched && length == Stretch::kKept ? Stretch::kBlock : 0;
    for (int64_t group = 0; group < (frame.flat ? 1 : frame.groups); ++group) {
      for (int64_t i = first; i < length; i += Run::kLongest) {
        visit(Run{frame.flat ? Position{i, 0} : Position{group, i},
                  std::min(Run::kLongest, length - i)});
      }
    }
  }

  // Chooses the elements to judge, if the output is too large for all to be.
  void Choose();
  bool IsChosen(Position at) const {
    return chosen_.empty() || chosen_[formulas_.frame().output(at)];
  }

  template <typename F>
  void ForEachChosenRun(F visit) {
    ForEachRun([&](const Run& run) {
      if (chosen_.empty()) return visit(run);
      for (int64_t first = 0, end = 0; first < run.count; first = ++end) {
        while (end < run.count && IsChosen(PlaceIn(run, end))) ++end;
        if (end > first) visit(Run{PlaceIn(run, first), end - first});
      }
    });
  }

  Position PlaceIn(const Run& run, int64_t place) const;
  Position at() const { return at_; }
  void MoveTo(Position at) { at_ = at; }
  void MoveTo(const Run& run, int64_t place) { at_ = PlaceIn(run, place); }

  // The rest is about the element in hand.

  Element Got(const Entrant& entrant) const { return entrant.values.ElementAt(at_); }
  Point TrueValue() { return oracle_->ValueAt(at_); }
  InputClass ClassOfInputs() const;

  // Holds a value to the oracle. With `quickly`, a glance is tried first.
  contract::Judgement Judge(Side side, Element got, bool quickly);

  // Whether the oracle has broken down here, or may have been given other scalars than the kernels.
  // Nobody is then blamed on its word.
  bool IsUnreliable();

  // Whether that judgement leaves it to the sides to be compared with each other.
  bool IsOpen(const contract::Judgement& judgement, const Entrant& entrant);

  // How far `got` is from what `first` gave, unless they agree: either meets its contract with the
  // other as the truth.
  std::optional<Mistake> Disagreement(const Entrant& first, const Entrant& second, Element got);

  // The error of legacy that a native result is to be no worse than. Nothing if legacy has no
  // result here, or one that is waived or infinitely far off.
  std::optional<double> Par(const Entrant& native, bool quickly);

  // Under no_worse_than_legacy, how many ULP native may be off without a par, or the sides apart
  // where the oracle is silent.
  std::optional<double> Leeway(const Entrant& entrant) const;

  // Whether a divergence allows the entrant's value. Excuse also enters it as having shown.
  bool IsExcusable(const Entrant& entrant) const;
  bool Excuse(const Entrant& entrant);

  // Adds the element, its inputs, and what each side gave for it in `trial`.
  void Locate(Site& site, const Trial& trial) const;

 private:
  void Match(const std::vector<Observation>& observations);

  Formulas& formulas_;
  Oracle* oracle_;
  Ledger& ledger_;
  bool may_be_narrowed_;
  BySide<std::optional<Terms>> terms_;
  std::vector<Entrant> entrants_;
  std::vector<Pairing> pairings_;
  std::vector<bool> chosen_;  // By offset; empty for all.
  Position at_;
};

// Two calls that differ only in their poison need no reference to know whom to blame. It reports
// unwritten and unstable results, and marks the entrants of their side.
void JudgeTwins(Lineup& lineup);

// Finds out whether a result could have failed, by judging a wrong value in its place.
class Prober {
 public:
  explicit Prober(Lineup& lineup);

  // Tries a few elements of the run, until each entrant has one that could have failed.
  void Probe(const Run& run);

 private:
  Obstacle ObstacleTo(const Entrant& entrant);
  Obstacle ObstacleBetweenSides(const Entrant& entrant, Element decoy);

  Lineup& lineup_;
  std::vector<const Entrant*> waiting_;
  int runs_ = 0;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_LINEUP_H_
