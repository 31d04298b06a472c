#include "thaw/check/judge/par.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "thaw/check/cases/variants.h"
#include "thaw/check/judge/rivalry.h"
#include "thaw/check/report/words.h"
#include "thaw/check/run/random.h"

namespace thaw::check {
namespace {

// How many times legacy's error native may have. In a narrow result that error is mostly the last
// rounding, which is the same in every kernel.
constexpr double kTimesLegacy = 8;
constexpr double kTimesNarrowLegacy = 4;
// The roundings of the inputs and of the result that any kernel may be off by: at the working
// precision, and at the row's if that is narrower.
constexpr double kWorkingRoundings = 8;
constexpr double kNarrowRoundings = 2;

constexpr int kPairsOfNeighbours = 8;
constexpr int kPairsOnceBlamed = 1;
// The second of a pair is this many times as far away. A slope moves the result by as much more,
// and a step, as of `round` at a tie, no more at all. So the far one caps what the close one shows.
constexpr double kFar = 64;
constexpr double kSlopeOverStep = 16;

// The real parts of the judged elements, and then any imaginary ones.
using Parts = std::vector<double>;

Parts PartsOf(Lineup& lineup, Oracle& values) {
  Parts column;
  std::array<Ball<double>, Run::kLongest> balls;
  for (Oracle* part : {&values, values.imaginary()}) {
    if (part == nullptr) break;
    lineup.ForEachChosenRun([&](const Run& run) {
      part->Over(run, balls.data());
      for (int64_t i = 0; i < run.count; ++i) {
        column.push_back(std::isfinite(balls[i].radius) ? balls[i].mid : NAN);
      }
    });
  }
  return column;
}

// Of the places where both are finite.
double WidestGap(const Parts& a, const Parts& b) {
  double most = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const double gap = std::fabs(a[i] - b[i]);
    if (gap > most && gap < INFINITY) most = gap;
  }
  return most;
}

double LargestFinite(const Sample& sample, size_t argument) {
  Number most = 0;
  const Input& input = sample.inputs[argument];
  if (input.tensor() == nullptr || input.blank || internal::IsIntegral(input.tensor()->dtype()))
    return 0;
  AllNumbers(*input.tensor(), [&](Number x) {
    if (std::isfinite(x)) most = std::max(most, std::fabs(x));
    return true;
  });
  return static_cast<double>(most);
}

Sample Nearby(const Sample& sample, int turn) {
  Random random = Random(sample.seed).Fork(turn);
  const auto factor = [&](const internal::DtypeInfo& format) {
    const Number reach = std::min<Number>(2 * format.epsilon * (turn % 2 == 0 ? 1 : kFar), 0.5);
    return 1 + reach * (2 * random.Unit() - 1);
  };
  return Rescaled(Moved(sample, factor), factor);
}

// How far legacy is from the truth, and how far that moves with the inputs.
class ParSurvey {
 public:
  explicit ParSurvey(Lineup& lineup) : lineup_(lineup), format_(lineup.formulas().format()) {
    std::vector<Entrant>& entrants = lineup.entrants();
    truth_ = PartsOf(lineup, lineup.oracle() != nullptr ? *lineup.oracle() : entrants[0].values);
    for (Entrant& entrant : entrants) {
      double& worst = entrant.side() == Side::kLegacy ? legacy_error_ : native_error_;
      worst = std::max(worst, WidestGap(PartsOf(lineup, entrant.values), truth_));
    }
    for (const double x : truth_) {
      if (std::fabs(x) <= format_.max) size_ = std::max(size_, std::fabs(x));
    }
  }

  double legacy_error() const { return legacy_error_; }
  bool Covers() const { return native_error_ <= Allowed(); }

  void Add(const Par::Visit& visit, int turn) {
    const Sample moved = Nearby(lineup_.sample(), turn);
    const Neighbour neighbour = visit(moved);
    const size_t output = lineup_.formulas().output();
    const Truth near(moved, output, ClausesOf(lineup_.ledger(), output), neighbour.reference);
    std::optional<Parts> legacy;
    if (neighbour.legacy) {
      GivenOracle values(lineup_.formulas(), neighbour.legacy->outputs[output]);
      legacy = PartsOf(lineup_, values);
    }
    if (near.oracle == nullptr && !legacy) return;
    const Parts truth = near.oracle != nullptr ? PartsOf(lineup_, *near.oracle) : *legacy;
    if (legacy) legacy_error_ = std::max(legacy_error_, WidestGap(*legacy, truth));
    double& shift = turn % 2 == 0 ? close_ : far_;
    shift = std::max(shift, WidestGap(truth, truth_));
    is_inert_ = close_ == 0 && far_ == 0 && legacy_error_ == 0;
  }

  double Allowed() const {
    const double own = (format_.digits < 24 ? kTimesNarrowLegacy : kTimesLegacy) * legacy_error_;
    if (format_.is_integral()) return own;
    const Sample& sample = lineup_.sample();
    const Dtype result = sample.outputs[lineup_.formulas().output()].dtype;
    const auto& working =
        internal::DtypeInfo::Of(spec::WorkingPrecision(sample.dtype, result).range);
    const auto unit = static_cast<double>(working.epsilon);
    const double of_row = internal::IsIntegral(sample.dtype)
                              ? unit
                              : static_cast<double>(internal::DtypeInfo::Of(sample.dtype).epsilon);
    const double shift = std::min(close_, far_ / kSlopeOverStep);
    // Without a truth that has more digits, legacy's error is not known, and each term may add to
    // it. Even with one, a sum that is made in order strays from one made in pairs by a random
    // walk.
    const bool is_blind = lineup_.oracle() == nullptr || working.digits > 24;
    const double roundings =
        kWorkingRoundings + (is_blind ? GuessedTerms() : std::sqrt(GuessedTerms()) / 2);
    // A result that no input moves may be a difference of large numbers. One that is 0, as the
    // gradient of a norm of one element is, gives no clue to how far they were scaled up since.
    constexpr double kHiddenScale = 64;
    const double hidden = size_ == 0 ? std::max(kHiddenScale, of_row / unit) : of_row / unit;
    const double size = is_inert_ ? std::max(size_, ProductOfInputs() * hidden) : size_;
    return std::max({own, roundings * unit * (size + shift / of_row), kNarrowRoundings * shift,
                     LostByReference(), static_cast<double>(std::sqrt(working.min_normal))});
  }

 private:
  // A result may sum over what it lacks of an input, and along one of its own axes.
  double GuessedTerms() const {
    const Sample& sample = lineup_.sample();
    const Dims& sizes = sample.outputs[lineup_.formulas().output()].sizes;
    int64_t terms = sample.size() / std::max<int64_t>(Product(sizes), 1);
    for (const Input& input : sample.inputs) {
      for (const Axis& axis : input.axes) terms = std::max(terms, axis.size);
    }
    return sample.op->kind == spec::Kind::kElementwise ? 0 : static_cast<double>(terms);
  }

  // Terms cancel in float64 too, and a careful kernel may keep what the reference has lost.
  double LostByReference() const {
    if (lineup_.oracle() == nullptr) return 0;
    double largest = 0;
    for (size_t i = 0; i < lineup_.sample().inputs.size(); ++i) {
      largest = std::max(largest, LargestFinite(lineup_.sample(), i));
    }
    return kWorkingRoundings * 0x1p-53 * largest;
  }

  double ProductOfInputs() const {
    double product = 1;
    for (size_t i = 0; i < lineup_.sample().inputs.size(); ++i) {
      product *= std::max(LargestFinite(lineup_.sample(), i), 1.0);
    }
    return product;
  }

  Lineup& lineup_;
  const internal::DtypeInfo& format_;
  Parts truth_;
  double size_ = 0;
  double legacy_error_ = 0;
  double native_error_ = 0;
  double close_ = 0;
  double far_ = 0;
  bool is_inert_ = false;
};

// Each input that is NaN or infinite becomes that multiple of more than any other is.
std::optional<Sample> WithFiniteInputs(Sample sample, Number factor) {
  bool has_changed = false;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    Input& input = sample.inputs[i];
    const auto is_finite = [](Number x) { return std::isfinite(x); };
    if (input.tensor() == nullptr || input.blank || AllNumbers(*input.tensor(), is_finite))
      continue;
    const internal::DtypeInfo& format = internal::DtypeInfo::Of(input.tensor()->dtype());
    const Number stand_in = format.Round(
        std::clamp(factor * (1 + LargestFinite(sample, i)), format.lowest, format.max));
    input.value = input.tensor()->clone();
    const TensorBase parts = internal::PartsOf(*input.tensor());
    for (int64_t k = 0; k < parts.numel(); ++k) {
      if (!is_finite(NumberAt(parts, k))) SetNumber(parts, k, stand_in);
    }
    has_changed = true;
  }
  return has_changed ? std::optional(std::move(sample)) : std::nullopt;
}

}  // namespace

void Par::Measure(Lineup& lineup, const Visit& visit) {
  if (lineup.entrants()[0].side() != Side::kLegacy) return;
  ParSurvey survey(lineup);
  const Ledger& ledger = lineup.ledger();
  const bool is_blamed = ledger.HasCharged({Symptom::kValue, Side::kNative}) ||
                         ledger.HasCharged({Symptom::kDisagreement, std::nullopt});
  for (int pair = 0; pair < (is_blamed ? kPairsOnceBlamed : kPairsOfNeighbours) && !survey.Covers();
       ++pair) {
    survey.Add(visit, 2 * pair);
    survey.Add(visit, 2 * pair + 1);
  }
  allowed_ = survey.Allowed();
  legacy_error_ = survey.legacy_error();
}

bool Par::Excuses(Lineup& lineup, const Entrant& entrant, const Visit& visit) {
  const Entrant* legacy = lineup.Opponent(entrant);
  if (entrant.side() == Side::kLegacy || legacy == nullptr) return true;
  const Point got = lineup.Got(entrant).point();
  const Point before = lineup.Got(*legacy).point();
  // Where legacy has overflowed, or made a NaN of its own, it sets no standard.
  if (lineup.oracle() != nullptr && !(before.is_finite() && lineup.TrueValue().is_finite()) &&
      lineup.Judge(Side::kNative, lineup.Got(*legacy), /*quickly=*/false).standing ==
          contract::Standing::kBreaks) {
    return true;
  }
  if (got.is_infinite() && before.is_finite()) {
    return before.modulus() + allowed_ >= lineup.formulas().format().limit();
  }
  return got.is_finite() && !before.is_finite() && IgnoresWhatIsMasked(lineup, entrant, visit);
}

// Legacy may multiply a NaN by a weight of 0, where native skips it, as attention does in blocks.
bool Par::IgnoresWhatIsMasked(Lineup& lineup, const Entrant& entrant, const Visit& visit) {
  constexpr std::array<Number, 3> kStandIns = {2, -3, 0};
  const size_t output = lineup.formulas().output();
  if (!unmasked_) {
    unmasked_.emplace();
    for (const Number factor : kStandIns) {
      const std::optional<Sample> finite = WithFiniteInputs(lineup.sample(), factor);
      const std::optional<Outcome> outcome = finite ? visit(*finite).legacy : std::nullopt;
      if (outcome) unmasked_->push_back(outcome->outputs[output]);
    }
  }
  if (unmasked_->size() < kStandIns.size()) return false;
  const int64_t offset = lineup.formulas().frame().output(lineup.at());
  const Point plain = PointAt(unmasked_->back(), offset);
  const auto agrees = [&](const TensorBase& other) { return PointAt(other, offset) == plain; };
  // The allowance may have been measured on no finite result at all.
  const Number allowed = std::max(2 * allowed_, Terms::Gross(plain.modulus()));
  return std::ranges::all_of(*unmasked_, agrees) &&
         (lineup.Got(entrant).point() - plain).modulus() <= allowed;
}

std::string Par::Describe() const {
  return internal::Concat({"in this case legacy errs by up to ", FormatError(legacy_error_),
                           ", and like_legacy allows ",
                           FormatError(static_cast<double>(allowed_))});
}

}  // namespace thaw::check
