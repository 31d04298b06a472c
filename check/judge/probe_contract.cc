// Finding out whether a contract would pass results that are plainly wrong.

#include <algorithm>
#include <array>
#include <cmath>

#include "thaw/check/cases/variants.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/judge/variant.h"

namespace thaw::check {
namespace {

// A decoy is the true result for all that rounding can tell, unless it is this many ULP away.
constexpr Number kLeastWrong = 2;
// Past so many elements of one sample, only the likeliest of each run are judged.
constexpr int64_t kMostJudged = 1 << 10;

using Points = std::array<Point, Run::kLongest>;

// NaN wherever the value is not known closely.
void Load(Oracle& oracle, const Run& run, bool is_wide, Points& to) {
  const auto load = [&]<typename T>(Oracle& part, Number Point::* member, T /*type*/) {
    std::array<Ball<T>, Run::kLongest> balls;
    part.Over(run, balls.data());
    for (int64_t i = 0; i < run.count; ++i) {
      const bool is_close = balls[i].finite() &&
                            balls[i].radius <= std::fabs(balls[i].mid) / 64 + Ball<T>::kTiny * 64;
      to[i].*member = is_close ? balls[i].mid : internal::kNaN;
      to[i].is_complex = member == &Point::imag;
    }
  };
  is_wide ? load(oracle, &Point::real, Number()) : load(oracle, &Point::real, 0.0);
  if (oracle.imaginary() == nullptr) return;
  is_wide ? load(*oracle.imaginary(), &Point::imag, Number())
          : load(*oracle.imaginary(), &Point::imag, 0.0);
}

class ContractProbe {
 public:
  ContractProbe(Lineup& lineup, Oracle& standard, Weaknesses& weaknesses)
      : lineup_(lineup),
        standard_(standard),
        weaknesses_(weaknesses),
        terms_(lineup.terms(lineup.ledger().tested())),
        output_(lineup.sample().outputs[lineup.formulas().output()]) {}

  bool IsOpen(const std::string& decoy) const {
    return !weaknesses_.IsCaught({output_.name, decoy});
  }

  // A null `values` is all zeros.
  void Try(const std::string& decoy, Oracle* values) {
    const internal::DtypeInfo& format = lineup_.formulas().format();
    bool is_caught = false;
    int64_t judged = 0;
    lineup_.ForEachChosenRun([&](const Run& run) {
      if (is_caught) return;
      Points truths;
      Points wrongs = {};
      Load(standard_, run, lineup_.formulas().needs_long_double(), truths);
      if (values != nullptr) Load(*values, run, lineup_.formulas().needs_long_double(), wrongs);
      const auto gap = [&](int64_t i) { return (wrongs[i] - truths[i]).modulus(); };
      std::vector<int64_t> places;
      for (int64_t i = 0; i < run.count; ++i) {
        const Number size = truths[i].modulus();
        if (size <= format.max && gap(i) > kLeastWrong * format.Ulp(size)) places.push_back(i);
      }
      if (judged > kMostJudged && !places.empty()) {
        places = {std::ranges::max(places, {}, gap), std::ranges::max(places, {}, [&](int64_t i) {
                    return gap(i) / truths[i].modulus();
                  })};
      }
      for (const int64_t i : places) {
        const Position at = lineup_.PlaceIn(run, i);
        const Element got = Element::Of(output_.dtype, Rounded(wrongs[i]));
        if (is_caught || !got.point().is_finite() || !terms_.Excuses(got, at).empty()) continue;
        ++judged;
        is_caught = terms_.Judge(got, standard_, at, /*quickly=*/true).standing ==
                    contract::Standing::kBreaks;
      }
    });
    if (judged > 0) weaknesses_.Note({output_.name, decoy}, is_caught);
  }

 private:
  Point Rounded(Point x) const {
    const internal::DtypeInfo& format = lineup_.formulas().format();
    const auto part = [&](Number y) {
      return format.is_floating() ? format.Round(y)
                                  : std::clamp(std::rint(y), format.lowest, format.max);
    };
    return format.is_complex() ? Point(format.Round(x.real), format.Round(x.imag)) : part(x.real);
  }

  Lineup& lineup_;
  Oracle& standard_;
  Weaknesses& weaknesses_;
  Terms& terms_;
  const Output& output_;
};

}  // namespace

void ProbeContract(Lineup& lineup, const VisitNeighbour& visit) {
  Ledger& ledger = lineup.ledger();
  const Sample& sample = lineup.sample();
  const Terms& terms = lineup.terms(ledger.tested());
  if (ledger.weaknesses() == nullptr || sample.stretched ||
      (!terms.has_tolerance() && terms.ulps() < 0))
    return;
  Oracle* standard = lineup.oracle();
  if (!sample.op->has_reference() && !lineup.pairings().empty())
    standard = &lineup.pairings()[0].legacy->values;
  if (standard == nullptr) return;

  ContractProbe probe(lineup, *standard, *ledger.weaknesses());
  const size_t output = lineup.formulas().output();
  if (constexpr char kZeros[] = "all zeros"; probe.IsOpen(kZeros)) probe.Try(kZeros, nullptr);
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Input& input = sample.inputs[i];
    const Output& out = sample.outputs[output];
    const std::string decoy = sample.op->arguments[i].name + " unchanged";
    // Only by chance has any other tensor the same sizes, and then in few cases.
    if (input.tensor() == nullptr || input.blank || input.tensor()->dtype() != out.dtype ||
        input.tensor()->sizes() != out.sizes || input.axes != out.axes || !probe.IsOpen(decoy) ||
        sample.op->kind == spec::Kind::kReduction) {
      continue;
    }
    GivenOracle unchanged(lineup.formulas(), *input.tensor());
    probe.Try(decoy, &unchanged);
  }
  constexpr char kLostTerm[] = "a result with a lost term";
  for (const Axis& axis :
       probe.IsOpen(kLostTerm) ? SummedAxes(sample, output) : std::vector<Axis>()) {
    // The terms at one end of a series may all be negligible.
    for (const int64_t place : {axis.size - 1, int64_t{0}}) {
      if (!probe.IsOpen(kLostTerm)) return;
      const Variant lacking(lineup, WithZerosAt(sample, axis.name, place), visit,
                            /*with_legacy=*/false);
      if (lacking.oracle() != nullptr) probe.Try(kLostTerm, lacking.oracle());
    }
  }
}

}  // namespace thaw::check
