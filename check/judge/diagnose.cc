// Guessing what a kernel does wrong, by holding its results to the reference of other inputs.

#include <algorithm>
#include <string>

#include "thaw/check/cases/variants.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/judge/screen.h"
#include "thaw/check/judge/variant.h"

namespace thaw::check {
namespace {

constexpr int64_t kLargestDiagnosed = 1 << 16;
constexpr size_t kMostWitnesses = 16;

spec::Contract Auto(std::optional<spec::Precision> accumulate = std::nullopt) {
  spec::Contract contract;
  contract.kind = spec::Contract::Kind::kAuto;
  contract.accumulate = accumulate;
  return contract;
}

class Diagnostician {
 public:
  Diagnostician(Lineup& lineup, const Entrant& entrant, const VisitNeighbour& visit)
      : lineup_(lineup),
        entrant_(entrant),
        visit_(visit),
        careful_(auto_, lineup.formulas(), lineup.oracle(), lineup.ledger()),
        witnesses_{lineup.at()} {
    lineup.ForEachChosenRun([&](const Run& run) {
      for (int64_t i = 0; i < run.count && witnesses_.size() < kMostWitnesses; ++i) {
        witnesses_.push_back(lineup.PlaceIn(run, i));
      }
    });
  }

  // Whether `auto` passes every result, or would excuse it.
  bool IsRounding() {
    Entrant judged = {entrant_.observation, &careful_, entrant_.values};
    const std::unique_ptr<Screen> screen = Screen::Make(lineup_.formulas());
    bool passes = true;
    lineup_.ForEachChosenRun([&](const Run& run) {
      if (!passes) return;
      screen->Aim(run, judged, *lineup_.oracle());
      for (const Screen::Doubt& doubt : screen->Sift(internal::kInfinity)) {
        const Position at = lineup_.PlaceIn(run, doubt.place);
        passes =
            passes && (Meets(careful_, at) || careful_.allowance()->IsIn(Peril::kExtreme, at) ||
                       lineup_.oracle()->ReliabilityAt(at) != Reliability::kSound);
      }
    });
    return passes;
  }

  // Nothing if the element in hand is off by rounding alone, which any guess would explain.
  std::optional<std::vector<std::string>> Guess() {
    if (Meets(careful_, witnesses_[0])) return std::nullopt;
    const Sample& sample = lineup_.sample();
    const std::vector<Axis> summed = SummedAxes(sample, lineup_.formulas().output());
    std::vector<std::string> guesses;
    for (const bool last : {true, false}) {
      const auto lacks = [&](const Axis& axis) {
        return Fits(WithZerosAt(sample, axis.name, last ? axis.size - 1 : 0));
      };
      if (std::ranges::any_of(summed, lacks)) {
        guesses.push_back(
            internal::Concat({"as if the ", last ? "last" : "first", " term were missing"}));
      }
    }
    for (const Dtype dtype : kNarrower) {
      const int digits = internal::DtypeInfo::Of(dtype).digits;
      if (digits >= internal::DtypeInfo::Of(sample.dtype).digits || !sample.op->cases.empty())
        continue;
      if (Fits(WithDigits(sample, digits, false)) || Fits(WithDigits(sample, digits, true))) {
        guesses.push_back(internal::Concat({"as if operands had ", digits - 1, " bits"}));
      }
    }
    // A difference that cancels has few digits too.
    const bool only_sums = !summed.empty() && !sample.op->reference.empty() &&
                           !careful_.allowance()->may_be_unstable();
    for (const Dtype dtype : kNarrower) {
      if (only_sums && FitsSumsIn(dtype))
        guesses.push_back(internal::Concat({"as if accumulated in ", dtype}));
    }
    return guesses;
  }

 private:
  static constexpr Dtype kNarrower[] = {Dtype::kFloat32, Dtype::kFloat16, Dtype::kBFloat16};

  bool Meets(Terms& terms, Position at) const {
    return terms.Judge(entrant_.values.ElementAt(at), *lineup_.oracle(), at, /*quickly=*/true)
               .standing != contract::Standing::kBreaks;
  }

  bool Fits(Sample other) const {
    Variant variant(lineup_, std::move(other), visit_, /*with_legacy=*/false);
    return std::ranges::all_of(witnesses_, [&](Position at) {
      return variant.Judge(entrant_.values.ElementAt(at), auto_, at) == contract::Standing::kMeets;
    });
  }

  // So wide a tolerance passes many faults, but only such a sum has no further digits.
  bool FitsSumsIn(Dtype dtype) const {
    const internal::DtypeInfo& format = internal::DtypeInfo::Of(dtype);
    const spec::Contract contract = Auto(spec::Precision{format.digits, dtype});
    Terms terms(contract, lineup_.formulas(), lineup_.oracle(), lineup_.ledger());
    return std::ranges::all_of(witnesses_, [&](Position at) {
      const Point got = entrant_.values.ElementAt(at).point();
      return format.Round(got.real) == got.real && Meets(terms, at);
    });
  }

  const spec::Contract auto_ = Auto();
  Lineup& lineup_;
  const Entrant& entrant_;
  const VisitNeighbour& visit_;
  Terms careful_;
  std::vector<Position> witnesses_;  // The element in hand, and the first few.
};

}  // namespace

void Diagnose(Lineup& lineup, const Entrant& entrant, const VisitNeighbour& visit) {
  Diagnoses* diagnoses = lineup.ledger().diagnoses();
  const Sample& sample = lineup.sample();
  if (diagnoses == nullptr || lineup.formulas().format().is_integral() || sample.stretched ||
      sample.size() > kLargestDiagnosed || !sample.op->has_reference() ||
      lineup.ledger().pace().IsSlow(Party::kReference, Load::Of(sample))) {
    return;
  }
  const Side side = entrant.side();
  const int64_t terms = lineup.formulas().terms();
  const bool asks_rounding = entrant.terms->contract().kind == spec::Contract::Kind::kExact &&
                             diagnoses->MayBeRounding(side);
  if (!asks_rounding && !diagnoses->Wants(side, terms)) return;
  Diagnostician diagnostician(lineup, entrant, visit);
  if (asks_rounding) diagnoses->NoteRounding(side, diagnostician.IsRounding());
  if (!diagnoses->Wants(side, terms)) return;
  if (const auto guesses = diagnostician.Guess()) diagnoses->Vote(side, terms, *guesses);
}

}  // namespace thaw::check
