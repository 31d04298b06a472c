#include "thaw/check/judge/lineup.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "thaw/check/cases/scalars.h"
#include "thaw/check/judge/describe.h"
#include "thaw/check/judge/rivalry.h"
#include "thaw/check/judge/subset.h"

namespace thaw::check {

using contract::Judgement;
using contract::Standing;

Lineup::Lineup(Truth& truth, const std::vector<Observation>& observations, Ledger& ledger)
    : formulas_(truth.formulas),
      oracle_(truth.oracle.get()),
      ledger_(ledger),
      may_be_narrowed_(MayBeNarrowed(sample())) {
  for (const Side side : internal::kBothSides) {
    if (ledger.row().binding(side)) {
      const Terms* other = terms_.legacy ? &*terms_.legacy : nullptr;
      terms_[side].emplace(side, formulas_, oracle_, ledger, other);
    }
  }
  for (const Observation& observation : observations) {
    if (observation.outcome.fault ||
        ledger.row().allows_any(observation.side, formulas_.output())) {
      continue;
    }
    entrants_.push_back({&observation,
                         &terms(observation.side),
                         {formulas_, observation.outcome.outputs[formulas_.output()]}});
  }
  Match(observations);
}

// A trial that legacy was spared is held to what legacy gave in another.
void Lineup::Match(const std::vector<Observation>& observations) {
  for (Entrant& native : entrants_) {
    if (native.side() != Side::kNative || entrants_[0].side() != Side::kLegacy) continue;
    for (Entrant& legacy : entrants_) {
      Trials trials = SharedTrials(*legacy.observation, *native.observation);
      if (!trials.empty()) pairings_.push_back({&legacy, &native, std::move(trials)});
    }
    const auto shares = [&](const Observation& other) {
      return !SharedTrials(other, *native.observation).empty();
    };
    if (std::ranges::none_of(observations, shares)) {
      pairings_.push_back({entrants_.data(), &native, native.trials()});
    }
  }
}

void Lineup::Choose() {
  const size_t output = formulas_.output();
  const std::optional<int64_t> count = AffordableResults(sample(), output, ledger_);
  if (!count) return;
  std::vector<TensorBase> results;
  results.reserve(entrants_.size());
  for (const Entrant& each : entrants_)
    results.push_back(each.observation->outcome.outputs[output]);
  chosen_ = ChooseSubset(sample(), output, results, *count);
  ledger_.CountSubset(std::count(chosen_.begin(), chosen_.end(), true), std::ssize(chosen_));
}

const Entrant* Lineup::Opponent(const Entrant& native) const {
  const auto pairing = std::ranges::find(pairings_, &native, &Pairing::native);
  return pairing == pairings_.end() ? nullptr : pairing->legacy;
}

Position Lineup::PlaceIn(const Run& run, int64_t place) const {
  Position at = run.start;
  (formulas_.frame().flat ? at.group : at.member) += place;
  return at;
}

InputClass Lineup::ClassOfInputs() const {
  const Frame& frame = formulas_.frame();
  size_t oddest = 0;
  for (size_t i = 0; frame.flat && i < sample().inputs.size(); ++i) {
    if (frame.inputs[i].groups.count == 0) continue;
    const TensorBase& tensor = *sample().inputs[i].tensor();
    const Point z = PointAt(tensor, frame.inputs[i](at_));
    const Number x = z.is_complex ? z.modulus() : z.real;
    const bool tiny = std::fabs(x) < internal::DtypeInfo::Of(tensor.dtype()).min_normal;
    const std::array<bool, kInputClasses> is = {
        true, x < 0, tiny && x > 0, x == 0, x == internal::kInfinity, std::isnan(x)};
    for (size_t k = oddest; k < kInputClasses; ++k) oddest = is[k] ? k : oddest;
  }
  return static_cast<InputClass>(oddest);
}

Judgement Lineup::Judge(Side side, Element got, bool quickly) {
  // A glance does not know the sign of a zero.
  return terms(side).Judge(got, *oracle_, at_, quickly && got.point() != Point());
}

// To doubt all that is shaky is affordable only with a second side to compare with.
bool Lineup::IsUnreliable() {
  if (may_be_narrowed_) return true;
  const Reliability reliability = oracle_->ReliabilityAt(at_);
  return reliability == Reliability::kBroken ||
         (reliability == Reliability::kShaky && terms_.legacy && terms_.native);
}

bool Lineup::IsOpen(const Judgement& judgement, const Entrant& entrant) {
  if (judgement.standing == Standing::kBreaks) return IsUnreliable();
  // A rival is judged by its error alone.
  return judgement.standing == Standing::kUndecided &&
         (!entrant.terms->is_rival() || judgement.error.high > judgement.error.low + 1);
}

std::optional<double> Lineup::Par(const Entrant& native, bool quickly) {
  const Entrant* legacy = Opponent(native);
  if (legacy == nullptr) return std::nullopt;
  const Judgement judgement = Judge(Side::kNative, Got(*legacy), quickly);
  const bool waived = judgement.standing == Standing::kBreaks && IsExcusable(*legacy);
  const double error = ErrorOf(judgement);
  return waived || std::isinf(error) ? std::nullopt : std::optional(error);
}

std::optional<double> Lineup::Leeway(const Entrant& entrant) const {
  if (!entrant.terms->is_rival() || !ledger_.op().has_reference()) return std::nullopt;
  const double usual =
      std::min(ledger_.Worst(Side::kLegacy, formulas_.output(), {}), Ledger::kLargestUsualError);
  return Rivalry::kSlack * std::max(static_cast<double>(formulas_.terms()), usual);
}

std::optional<Mistake> Lineup::Disagreement(const Entrant& first, const Entrant& second,
                                            Element got) {
  const Element standard = Got(first);
  if (IsSameValue(standard, got)) return std::nullopt;
  const Judgement judgement = second.terms->Judge(got, standard, at_);
  if (judgement.standing != Standing::kBreaks ||
      first.terms->Judge(standard, got, at_).standing != Standing::kBreaks ||
      ErrorOf(judgement) <= Leeway(second).value_or(-1)) {
    return std::nullopt;
  }
  return Mistake{got.point(), standard.point(), ErrorOf(judgement)};
}

bool Lineup::IsExcusable(const Entrant& entrant) const {
  return !entrant.terms->Excuses(Got(entrant), at_).empty();
}

bool Lineup::Excuse(const Entrant& entrant) {
  const std::vector<int> excuses = entrant.terms->Excuses(Got(entrant), at_);
  for (const int divergence : excuses) ledger_.Waive(divergence);
  return !excuses.empty();
}

void Lineup::Locate(Site& site, const Trial& trial) const {
  const Output& output = sample().outputs[formulas_.output()];
  Place(site, output, formulas_.frame().output(at_), output.sizes, sample());
  site.inputs = ExhibitInputs(formulas_, at_);
  for (const Entrant& entrant : entrants_) {
    if (std::ranges::count(entrant.trials(), &trial) == 0) continue;
    site.results.push_back({std::string(to_string(entrant.side())), Got(entrant)});
  }
}

}  // namespace thaw::check
