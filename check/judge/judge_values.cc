#include <algorithm>
#include <bitset>
#include <cmath>
#include <optional>

#include "thaw/check/cases/scalars.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/judge/leniency.h"
#include "thaw/check/judge/lineup.h"
#include "thaw/check/judge/screen.h"
#include "thaw/check/judge/sizes.h"

namespace thaw::check {
namespace {

using contract::Judgement;
using contract::Standing;

// Beyond this many elements, neighbours are not visited for what has been found already.
constexpr int64_t kLargestToRecount = 4096;
// A glance that is this narrow, as a share of the value, has all the digits that a report shows.
constexpr Number kTightEnoughToShow = 0x1p-45L;

// The ways in which something has been reported as wrong in this sample.
class Reported {
 public:
  bool Has(Manner manner, InputClass inputs = {}) const { return bits_[Bit(manner, inputs)]; }
  // Returns whether it is new.
  bool Add(Manner manner, InputClass inputs = {}) {
    const bool is_new = !Has(manner, inputs);
    bits_.set(Bit(manner, inputs));
    return is_new;
  }

 private:
  static size_t Bit(Manner manner, InputClass inputs) {
    return static_cast<size_t>(manner) * kInputClasses + static_cast<size_t>(inputs);
  }

  std::bitset<kManners * kInputClasses> bits_;
};

// Whether no product of a few of its values comes near the ends of the range. Elsewhere, the share
// of `auto` that a result uses rises smoothly to where it is excused, and says nothing of the
// kernel.
bool IsModerate(const Sample& sample) {
  const Dtype range = spec::WorkingPrecision(sample.dtype, sample.dtype).range;
  const Number least = std::cbrt(internal::DtypeInfo::Of(range).min_normal);
  const auto is_moderate = [&](Number x) {
    return !std::isnormal(x) || (std::fabs(x) >= least && std::fabs(x) * least <= 1);
  };
  return std::ranges::all_of(sample.inputs, [&](const Input& input) {
    return input.tensor() == nullptr || input.blank || AllNumbers(*input.tensor(), is_moderate);
  });
}

std::string WhatIsAllowed(const Terms& terms, const contract::Criterion& rule) {
  return terms.par() != nullptr ? terms.par()->Describe() : DescribeRule(rule, terms.is_auto());
}

// Holds each result to the oracle, and the sides to each other wherever that cannot say.
class ValueJudge {
 public:
  ValueJudge(Lineup& lineup, const VisitNeighbour& visit)
      : lineup_(lineup),
        visit_(visit),
        leniency_(lineup, visit),
        ledger_(lineup.ledger()),
        oracle_(lineup.oracle()),
        output_(lineup.formulas().output()),
        is_long_(lineup.formulas().is_long()),
        screen_(Screen::Make(lineup.formulas())),
        disagreements_(lineup.pairings().size()) {
    for (Entrant& entrant : lineup.entrants()) {
      scores_.push_back({&entrant, ledger_.Worst(entrant.side(), output_, entrant.trials())});
    }
  }

  void Judge() {
    lineup_.Choose();
    if (Par* par = lineup_.terms(ledger_.tested()).par()) par->Measure(lineup_, visit_);
    JudgeTwins(lineup_);
    Prober prober(lineup_);
    lineup_.ForEachChosenRun([&](const Run& run) {
      open_.reset();
      for (Score& score : scores_) {
        // With no legacy there is nothing to be no worse than.
        if (oracle_ != nullptr &&
            (!score.entrant->terms->is_rival() || ledger_.row().has(Side::kLegacy))) {
          JudgeRun(run, score);
        }
      }
      for (size_t i = 0; i < disagreements_.size(); ++i) CompareRun(run, i);
      prober.Probe(run);
    });
    JudgeRivalry();
    for (const Score& score : scores_) {
      if (!score.first_blamed) continue;
      lineup_.MoveTo(*score.first_blamed);
      Diagnose(lineup_, *score.entrant, visit_);
    }
    ProbeContract(lineup_, visit_);
    for (const Score& score : scores_) {
      if (score.worst) NotePeak(*score.entrant, *score.worst);
      if (score.unbounded) NotePeak(*score.entrant, *score.unbounded);
      if (score.unopposed) NotePeak(*score.entrant, *score.unopposed, /*contests=*/false);
    }
    if (!lineup_.pairings().empty()) ledger_.NoteDistance(distance_);
    ledger_.CountUndecided(undecided_);
    ledger_.CountExcused(excused_);
  }

 private:
  // Where an error is at its largest.
  struct Peak {
    Position at;
    double error;
    std::optional<Point> truth = std::nullopt;
  };

  struct Score {
    Entrant* entrant;
    double record;                                 // The row's worst finite error so far.
    std::optional<Peak> worst = std::nullopt;      // If that is in this sample.
    std::optional<Peak> unbounded = std::nullopt;  // Its first infinite error.
    std::optional<Peak> unopposed = std::nullopt;  // Its worst where legacy set no standard.
    Reported reported = {};
    std::optional<Position> first_blamed = std::nullopt;  // For a finite error.
  };

  // Whether the element can only repeat what has been reported, and set no record.
  bool IsEcho(const Score& score, bool may_be_record) {
    const Point got = lineup_.Got(*score.entrant).point();
    const auto known = [&](Manner manner) {
      return score.entrant->is_unstable || score.reported.Has(manner, lineup_.ClassOfInputs());
    };
    if (!got.is_finite()) {
      return score.unbounded && known(got.is_infinite() ? Manner::kEdge : Manner::kNan);
    }
    if (!may_be_record) return known(Manner::kOff);
    return score.unbounded && known(Manner::kNan) && oracle_->Glance(lineup_.at()).is_nan();
  }

  static bool Challenges(const Entrant& entrant) {
    return entrant.terms->is_rival() && entrant.side() == Side::kNative;
  }

  bool MeasuresTolerance(const Entrant& entrant) {
    if (!entrant.terms->is_auto()) return entrant.terms->has_tolerance();
    if (!is_moderate_) is_moderate_ = IsModerate(lineup_.sample());
    return *is_moderate_;
  }

  void JudgeRun(const Run& run, Score& score) {
    Entrant& entrant = *score.entrant;
    const auto to_beat = [&] { return score.record < 0 ? -1 : score.record + Ledger::kResolution; };
    screen_->Aim(run, entrant, *oracle_);
    if (MeasuresTolerance(entrant)) {
      // The screen cannot tell what is waived, so then JudgeElement enters the larger shares.
      const bool may_be_waived = entrant.terms->has_divergences() || entrant.terms->is_auto();
      const double most = may_be_waived ? 1 : internal::kInfinity;
      const Screen::Most used = screen_->ToleranceUsed(most, 1);
      ledger_.NoteTolerance(entrant.side(), used.figure);
      NoteHeight(entrant, used.figure, lineup_.PlaceIn(run, used.place));
    }
    for (const Screen::Doubt& doubt :
         screen_->Sift(Challenges(entrant) ? std::min(to_beat(), Rivalry::kSlack) : to_beat())) {
      lineup_.MoveTo(run, doubt.place);
      if (IsEcho(score, doubt.error > to_beat()) || entrant.terms->IsKnownWaiver(lineup_.at())) {
        continue;
      }
      if (const Answer answer = JudgeElement(score); answer != Answer::kGiven) {
        if (answer == Answer::kNone) open_.set(doubt.place);
        ++undecided_;
      }
    }
  }

  // The oracle's. An error that it cannot tell from the bound is beyond the other side too.
  enum class Answer : uint8_t { kGiven, kAtBound, kNone };

  Answer JudgeElement(Score& score) {
    const Entrant& entrant = *score.entrant;
    const Judgement judgement = lineup_.Judge(entrant.side(), lineup_.Got(entrant), is_long_);
    const bool breaks = judgement.standing == Standing::kBreaks;
    if (breaks && lineup_.Excuse(entrant)) return Answer::kGiven;
    if (lineup_.IsOpen(judgement, entrant)) {
      const auto [low, high] = judgement.error;
      return !breaks && low == high && std::isfinite(low) && !lineup_.IsUnreliable()
                 ? Answer::kAtBound
                 : Answer::kNone;
    }
    if (breaks && entrant.terms->is_auto() && leniency_.Excuses(entrant)) {
      excused_ += entrant.terms->par() == nullptr || entrant.side() == Side::kNative ? 1 : 0;
      return Answer::kGiven;
    }
    const double error = ErrorOf(judgement);
    NoteError(score, error, !Challenges(entrant) || Challenge(score, error));
    if (breaks && !entrant.terms->is_rival()) Blame(score, error, "");
    if (!breaks && leniency_.LosesNeedlessly(entrant) && !lineup_.Excuse(entrant)) {
      Blame(score, error,
            "the reference's formula may lose as much, but legacy shows that no kernel need");
    }
    return Answer::kGiven;
  }

  // Sets native against legacy on this element. Returns whether legacy set a standard there.
  bool Challenge(const Score& score, double error) {
    const Entrant& entrant = *score.entrant;
    const Element got = lineup_.Got(entrant);
    const std::optional<double> par = lineup_.Par(entrant, is_long_);
    // Whether a slow legacy has been lucky here cannot be found out, so it is taken to have been.
    const bool is_strict = par && !IsLegacySlow();
    const double allowed = std::max(par ? Rivalry::kSlack * std::max(*par, 1.0) : 0,
                                    is_strict ? 0 : lineup_.Leeway(entrant).value_or(0));
    // Legacy makes the same mistake here, or has made one elsewhere and was spared this case.
    const Entrant* legacy = lineup_.Opponent(entrant);
    const bool shared = std::isinf(error) && !par &&
                        (legacy != nullptr ? IsSameKind(lineup_.Got(*legacy), got)
                                           : ledger_.HasUnbounded(Side::kLegacy));
    if (error > allowed && !shared && !entrant.is_unstable) {
      rivalry_.Add({.owner = static_cast<size_t>(&score - scores_.data()),
                    .at = lineup_.at(),
                    .got = got,
                    .error = error,
                    .terms = is_strict ? 1 : lineup_.formulas().terms()});
    }
    return par.has_value();
  }

  bool IsLegacySlow() {
    if (!is_legacy_slow_) {
      is_legacy_slow_ = ledger_.pace().IsSlow(Party::kLegacy, Load::Of(lineup_.sample()));
    }
    return *is_legacy_slow_;
  }

  void JudgeRivalry() {
    const Sample& sample = lineup_.sample();
    if (sample.stretched || (sample.size() > kLargestToRecount &&
                             ledger_.HasCharged({Symptom::kValue, Side::kNative}))) {
      return;
    }
    for (const Rivalry::Suspect& suspect : rivalry_.Convict(lineup_, visit_)) {
      lineup_.MoveTo(suspect.at);
      if (suspect.standard) {
        ReportGap(suspect.owner, {suspect.got.point(), suspect.truth, suspect.error});
        continue;
      }
      Score& score = scores_[suspect.owner];
      Blame(score, suspect.error,
            lineup_.Par(*score.entrant, is_long_)
                ? "legacy is far closer, here and on nearby inputs"
                : "legacy sets no standard here, and rounding cannot explain that much");
    }
  }

  void NoteError(Score& score, double error, bool contests) {
    const Peak peak = {lineup_.at(), error};
    if (std::isinf(error)) {
      if (!score.unbounded) score.unbounded = peak;
    } else if (!contests) {
      if (!score.unopposed || error > score.unopposed->error) score.unopposed = peak;
    } else if (error > score.record) {
      score.record = error;
      score.worst = peak;
      const bool glances = is_long_ && oracle_->imaginary() == nullptr;
      const Bounds near = glances ? oracle_->Glance(peak.at) : Bounds::Unknown();
      if (near.high - near.low < std::fabs(near.low) * kTightEnoughToShow) {
        score.worst->truth = near.middle();
      }
    }
  }

  // `why` takes the place of the contract's terms.
  void Blame(Score& score, double error, const std::string& why) {
    const Entrant& entrant = *score.entrant;
    Terms& terms = *entrant.terms;
    const Position at = lineup_.at();
    const Point got = lineup_.Got(entrant).point();
    // The true value is dear, and a finite error needs it only to be shown.
    const Point truth = std::isinf(error) || terms.has_tolerance() ? lineup_.TrueValue() : got;
    const Mistake mistake = {got, truth, error};
    if (terms.has_tolerance() && std::isfinite(error)) {
      ledger_.NoteTolerance(entrant.side(), mistake.Share(terms.RuleAt(at, truth.modulus())));
    }
    const InputClass inputs = lineup_.ClassOfInputs();
    if (entrant.is_unstable || !score.reported.Add(mistake.manner(), inputs)) return;
    if (std::isfinite(error) && why.empty() && !score.first_blamed) score.first_blamed = at;
    const auto describe = [&](Finding& finding) {
      Describe(finding, entrant, error, lineup_.TrueValue());
      if (std::isfinite(error)) {
        finding.message +=
            "; " + (why.empty() ? WhatIsAllowed(terms, terms.RuleAt(at, truth.modulus())) : why);
      }
      if (const std::optional<Point> declared = terms.DeclaredValue(at)) {
        finding.site.results.push_back({"declared", *declared});
      }
    };
    ledger_.Report({Symptom::kValue, entrant.side(), mistake.manner()}, lineup_.sample(),
                   entrant.trials(), describe, inputs);
  }

  void NotePeak(const Entrant& entrant, const Peak& peak, bool contests = true) {
    lineup_.MoveTo(peak.at);
    const auto describe = [&](Finding& finding) {
      Describe(finding, entrant, peak.error, peak.truth ? *peak.truth : lineup_.TrueValue());
    };
    ledger_.NoteError(entrant.side(), output_, peak.error, lineup_.sample(), entrant.trials(),
                      describe, contests);
    if (!entrant.terms->is_auto() && !entrant.terms->has_tolerance()) {
      NoteHeight(entrant, peak.error, peak.at);
    }
  }

  void NoteHeight(const Entrant& entrant, double height, Position at) {
    if (entrant.side() != ledger_.tested()) return;
    ledger_.summits().Note(output_, height, lineup_.sample(), *entrant.trials()[0],
                           lineup_.formulas().frame().output(at));
  }

  // What Terms::RuleAt gives, as far as an error's unit needs it. That would reduce again.
  contract::Criterion UnitOf(Terms& terms, Point truth) {
    if (terms.has_tolerance() || (!is_long_ && terms.scale() < 0)) {
      return terms.RuleAt(lineup_.at(), truth.modulus());
    }
    return {.scale = terms.scale() < 0 ? std::nullopt : std::optional(Bounds())};
  }

  void Describe(Finding& finding, const Entrant& entrant, double error, Point truth) {
    const Mistake mistake = {lineup_.Got(entrant).point(), truth, error};
    finding.message = mistake.Describe(UnitOf(*entrant.terms, truth));
    lineup_.Locate(finding.site, *entrant.trials()[0]);
    finding.site.results.push_back({"true", truth});
  }

  void CompareRun(const Run& run, size_t index) {
    const Pairing& pairing = lineup_.pairings()[index];
    Entrant& native = *pairing.native;
    Screen::Most apart;
    if (!std::isinf(distance_)) apart = screen_->Distance(run, pairing);
    distance_ = std::max(distance_, apart.figure);
    if (MeasuresTolerance(native)) {
      screen_->Aim(run, native, pairing.legacy->values);
      apart = native.terms->is_auto() ? screen_->ToleranceUsed(1, 2)
                                      : screen_->ToleranceUsed(internal::kInfinity, 1);
      ledger_.NoteTolerance(std::nullopt, apart.figure);
    } else if (native.terms->is_auto()) {
      apart = {};
    }
    if (oracle_ == nullptr) {
      open_.set();
      NoteHeight(native, apart.figure, lineup_.PlaceIn(run, apart.place));
    }
    if (pairing.legacy->is_unstable || native.is_unstable || open_.none()) return;
    screen_->Aim(run, native, pairing.legacy->values);
    const double leeway = native.terms->is_rival() ? lineup_.Leeway(native).value_or(0) : INFINITY;
    for (const Screen::Doubt& doubt : screen_->Sift(leeway)) {
      lineup_.MoveTo(run, doubt.place);
      const bool echo = std::isfinite(doubt.error) && disagreements_[index].Has(Manner::kOff);
      if (!echo && open_[doubt.place]) CompareElement(index);
    }
  }

  void CompareElement(size_t index) {
    const Entrant& legacy = *lineup_.pairings()[index].legacy;
    const Entrant& native = *lineup_.pairings()[index].native;
    const Element got = lineup_.Got(native);
    const std::optional<Mistake> gap = lineup_.Disagreement(legacy, native, got);
    if (!gap || disagreements_[index].Has(gap->manner())) return;
    const bool legacy_excused = lineup_.Excuse(legacy);
    if (lineup_.Excuse(native) || legacy_excused) return;
    if (native.terms->is_auto() && leniency_.ExcusesGap(legacy, native)) {
      ++excused_;
      return;
    }
    if (!lineup_.Leeway(native)) return ReportGap(index, *gap);
    rivalry_.Add(
        {index, lineup_.at(), got, gap->error, lineup_.formulas().terms(), lineup_.Got(legacy)});
  }

  void ReportGap(size_t index, const Mistake& gap) {
    const Pairing& pairing = lineup_.pairings()[index];
    if (!disagreements_[index].Add(gap.manner())) return;
    const auto describe = [&](Finding& finding) {
      finding.message = "and legacy disagree";
      if (std::isfinite(gap.error)) {
        Terms& terms = *pairing.native->terms;
        const contract::Criterion rule = terms.RuleAt(lineup_.at(), gap.truth.modulus());
        finding.message += " by " + gap.Distance(rule);
        if (!terms.is_rival()) finding.message += "; " + WhatIsAllowed(terms, rule);
      }
      finding.message += WhyTheOracleIsSilent();
      lineup_.Locate(finding.site, *pairing.trials[0]);
    };
    ledger_.Report({Symptom::kDisagreement, std::nullopt, gap.manner()}, lineup_.sample(),
                   pairing.trials, describe);
  }

  std::string WhyTheOracleIsSilent() {
    if (oracle_ == nullptr) {
      return ledger_.op().has_reference() ? "; the reference could not take this case" : "";
    }
    if (MayBeNarrowed(lineup_.sample())) {
      return "; one side may take a scalar as a float, and the other as a double";
    }
    if (!lineup_.IsUnreliable()) return "; no precision decides the reference here";
    return lineup_.TrueValue().is_nan() ? "; the reference breaks down here, as inf - inf does"
                                        : "; the reference's float64 cannot hold the value here";
  }

  Lineup& lineup_;
  const VisitNeighbour& visit_;
  Leniency leniency_;
  Ledger& ledger_;
  Oracle* oracle_;
  size_t output_;
  bool is_long_;
  std::unique_ptr<Screen> screen_;
  std::vector<Score> scores_;            // By entrant.
  std::vector<Reported> disagreements_;  // By pairing.
  Rivalry rivalry_;
  std::optional<bool> is_legacy_slow_;
  std::optional<bool> is_moderate_;
  double distance_ = 0;
  int64_t undecided_ = 0;
  int64_t excused_ = 0;
  std::bitset<Run::kLongest> open_;  // Where in the run in hand no oracle can say.
};

}  // namespace

void JudgeValues(Truth& truth, const std::vector<Observation>& observations,
                 const VisitNeighbour& visit, Ledger& ledger) {
  Lineup lineup(truth, observations, ledger);
  const Output& output = lineup.sample().outputs[truth.formulas.output()];
  if (!lineup.entrants().empty() && Product(output.sizes) > 0) ValueJudge(lineup, visit).Judge();
}

void JudgeOutputs(const Sample& sample, const std::vector<Observation>& observations,
                  const Consultation& reference, const VisitNeighbour& visit, Ledger& ledger) {
  SharedFormulas shared;
  const auto judge = [&](const Sample& sized, size_t output, const std::vector<Observation>& alike,
                         const Consultation& said) {
    const auto is_free = [&](const spec::Implementation& side) {
      return ledger.row().allows_any(side.role, output);
    };
    if (sized.outputs[output].ignored || std::ranges::all_of(ledger.row().sides, is_free)) return;
    if (IsDrawn(ledger.op(), ledger.row(), output)) {
      JudgeDraws(sized, output, alike, said, ledger);
    } else {
      Truth truth(sized, output, ClausesOf(ledger, output), said,
                  &sized == &sample ? &shared : nullptr);
      JudgeValues(truth, alike, visit, ledger);
    }
  };
  JudgeBySizes(sample, observations, reference, ledger, judge);
}

}  // namespace thaw::check
