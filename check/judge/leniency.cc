#include "thaw/check/judge/leniency.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "thaw/check/cases/variants.h"
#include "thaw/check/run/random.h"

namespace thaw::check {
namespace {

// Two kernels that do the same arithmetic in different orders leave the range within a factor of 16
// of each other's inputs. The range in which legacy suffers may also be narrow, and begin just
// beside native's.
constexpr std::array<Number, 4> kScalings = {16, 1.0L / 16, 1 + 0x1p-6L, 1 - 0x1p-6L};

constexpr int kJitters = 8;
// A stable kernel's error is within this many times the greatest effect of those jitters.
constexpr Number kStable = 8;

}  // namespace

bool Leniency::Excuses(const Entrant& entrant) {
  if (Par* par = entrant.terms->par()) return par->Excuses(lineup_, entrant, visit_);
  Allowance& allowance = *entrant.terms->allowance();
  const Position at = lineup_.at();
  if (allowance.is_flooded() || IsOnTheEdge(entrant) || allowance.IsIn(Peril::kOrder, at))
    return true;
  const Point got = lineup_.Got(entrant).point();
  if (!got.is_finite() && allowance.weighs_huge_values()) return true;
  // A factor may have been narrowed or have underflowed to zero, and then have met an infinity.
  if (got.is_nan() && HasInfinity() &&
      ((entrant.terms->contract().operands && lineup_.TrueValue().is_infinite()) ||
       allowance.IsIn(Peril::kExtreme, at))) {
    return true;
  }
  const bool is_legacy = entrant.side() == Side::kLegacy;
  const Entrant* legacy = is_legacy ? &entrant : lineup_.Opponent(entrant);
  if (legacy == nullptr || !lineup_.ledger().row().has(Side::kNative))
    return FormulaSuffers(entrant);
  return (allowance.IsIn(Peril::kExtreme, at) || FormulaSuffers(entrant)) &&
         (is_legacy || LegacySuffers(*legacy, entrant));
}

bool Leniency::HasInfinity() {
  const auto has_one = [](const Input& input) {
    return input.tensor() != nullptr && !input.blank &&
           !AllNumbers(*input.tensor(), [](Number x) { return !std::isinf(x); });
  };
  if (!has_infinity_) has_infinity_ = std::ranges::any_of(lineup_.sample().inputs, has_one);
  return *has_infinity_;
}

bool Leniency::IsOnTheEdge(const Entrant& entrant) {
  const Point got = lineup_.Got(entrant).point();
  if (got.is_finite()) return false;
  const internal::DtypeInfo& format = lineup_.formulas().format();
  const Point truth = lineup_.TrueValue();
  const Number allowed = entrant.terms->allowance()->At(lineup_.at());
  if (!truth.is_finite() || std::isinf(allowed)) return false;
  if (got.is_complex || !format.has_infinity()) return truth.modulus() + allowed >= format.limit();
  return got.is_infinite() &&
         std::copysign(Number{1}, got.real) * truth.real + allowed >= format.limit();
}

bool Leniency::ExcusesGap(const Entrant& legacy, const Entrant& native) {
  if (Par* par = native.terms->par()) return par->Excuses(lineup_, native, visit_);
  Allowance& allowance = *native.terms->allowance();
  if (!lineup_.Got(native).point().is_finite() && allowance.weighs_huge_values()) return true;
  if (lineup_.Got(native).point().is_nan() && HasInfinity() &&
      allowance.IsIn(Peril::kExtreme, lineup_.at()))
    return true;
  return allowance.is_flooded() || allowance.IsIn(Peril::kOrder, lineup_.at()) ||
         (!lineup_.Got(legacy).point().is_finite() &&
          allowance.IsIn(Peril::kExtreme, lineup_.at()));
}

bool Leniency::FormulaSuffers(const Entrant& entrant) {
  Allowance& allowance = *entrant.terms->allowance();
  const Position at = lineup_.at();
  if (allowance.IsIn(Peril::kOverflow, at)) return true;
  const Point got = lineup_.Got(entrant).point();
  const Point truth = lineup_.TrueValue();
  if (!truth.is_finite()) return false;
  const Number usual = allowance.At(at);
  const Number widened = allowance.WithUnderflowAt(at);
  if (got.is_finite())
    return (got - truth).modulus() <= entrant.terms->WithRounding(widened, truth.modulus());
  if (std::isinf(widened) && !std::isinf(usual)) return true;
  // A difference that has lost every digit may end under a root, or as a divisor.
  return allowance.may_be_unstable() && usual > truth.modulus() && usual > kStable * Sensitivity();
}

bool Leniency::LegacySuffers(const Entrant& legacy, const Entrant& native) {
  const Position at = lineup_.at();
  if (lineup_.Judge(Side::kNative, lineup_.Got(legacy), /*quickly=*/true).standing !=
      contract::Standing::kMeets) {
    return true;
  }
  const auto has_overflowed = [&](const Entrant& each) {
    return !lineup_.Got(each).point().is_finite();
  };
  if (has_overflowed(legacy) && has_overflowed(native) && lineup_.TrueValue().is_finite())
    return true;
  // All the tensors together, and then each of several by itself.
  const Sample& sample = lineup_.sample();
  std::vector<std::optional<size_t>> choices = {std::nullopt};
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    if (sample.inputs[i].tensor() != nullptr) choices.emplace_back(i);
  }
  if (choices.size() == 2) choices.pop_back();
  for (size_t i = 0; i < kScalings.size() * choices.size(); ++i) {
    const auto factor = [=](const auto& /*format*/) { return kScalings[i % kScalings.size()]; };
    if (i == scaled_.size())
      scaled_.emplace_back(lineup_, Moved(sample, factor, choices[i / kScalings.size()]), visit_,
                           /*with_legacy=*/true);
    const std::optional<Element> got = scaled_[i].Legacy(at);
    if (got && scaled_[i].Judge(*got, native.terms->contract(), at) == contract::Standing::kBreaks)
      return true;
  }
  return false;
}

Number Leniency::Sensitivity() {
  const Sample& sample = lineup_.sample();
  const Dtype dtype = sample.outputs[lineup_.formulas().output()].dtype;
  const Number roundings = std::ldexp(static_cast<Number>(lineup_.formulas().terms() + 2),
                                      3 - spec::WorkingPrecision(sample.dtype, dtype).digits);
  while (jittered_.size() < kJitters) {
    Random random = Random(sample.seed).Fork(jittered_.size());
    const auto next = [&](const internal::DtypeInfo& format) {
      return 1 + std::clamp<Number>(roundings, 2 * format.epsilon, 0.25) * (2 * random.Unit() - 1);
    };
    jittered_.emplace_back(lineup_, Moved(sample, next), visit_, /*with_legacy=*/true);
  }
  const Point truth = lineup_.TrueValue();
  Number most = roundings * truth.modulus();
  for (const Variant& jittered : jittered_) {
    if (jittered.oracle() == nullptr) return internal::kInfinity;
    const Number gap = (jittered.oracle()->ValueAt(lineup_.at()) - truth).modulus();
    most = std::isnan(gap) ? internal::kInfinity : std::max(most, gap);
  }
  return most;
}

bool Leniency::LosesNeedlessly(const Entrant& entrant) {
  const Entrant* legacy = lineup_.Opponent(entrant);
  if (legacy == nullptr || !entrant.terms->doubts_gross_errors()) return false;
  const Point got = lineup_.Got(entrant).point();
  const Point before = lineup_.Got(*legacy).point();
  if (!((got - before).modulus() > Terms::Gross(before.modulus()) / 2)) return false;
  const Point truth = lineup_.TrueValue();
  const Number reach = truth.modulus() + Terms::Gross(truth.modulus());
  if (got.is_infinite() && reach >= lineup_.formulas().format().max) return false;
  const Number error = (got - truth).modulus();
  const auto is_far_closer = [&](Point value, Point to) {
    return (value - to).modulus() <= error / kStable;
  };
  if (!(error > entrant.terms->WithRounding(Terms::Gross(truth.modulus()), truth.modulus())) ||
      !is_far_closer(before, truth) ||
      (before - truth).modulus() >
          entrant.terms->WithRounding(Terms::Gross(truth.modulus()), truth.modulus()) ||
      error <= kStable * Sensitivity()) {
    return false;
  }
  // Legacy may be as unstable, and have been lucky.
  return std::ranges::all_of(jittered_, [&](const Variant& jittered) {
    const std::optional<Element> near = jittered.Legacy(lineup_.at());
    return near && is_far_closer(near->point(), jittered.oracle()->ValueAt(lineup_.at()));
  });
}

}  // namespace thaw::check
