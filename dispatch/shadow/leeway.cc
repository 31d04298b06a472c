#include "thaw/dispatch/shadow/leeway.h"

#include <algorithm>
#include <numbers>

namespace thaw::internal::shadow {
namespace {

using Kind = Bound::Kind;

// Rounding to nearest. An exact integer has no error, and two halves never make a whole step.
constexpr Number kExactUlps = 0.5;

// Whether the bound sets no limit: it is not declared, or it is infinite.
bool IsOpen(const Bound& bound, TermEvaluator& evaluator, int64_t element) {
  return bound.kind == Kind::kUnknown ||
         (bound.kind == Kind::kUlp && std::isinf(evaluator.At(bound.ulps, element)));
}

// For any bound but a tolerance. One that is open vouches for nothing beyond rounding.
Number Ulps(const Bound& bound, TermEvaluator& evaluator, int64_t element) {
  const Number rounding =
      kExactUlps * (evaluator.dtype().is_complex() ? std::numbers::sqrt2_v<Number> : 1);
  if (bound.kind == Kind::kExact || bound.kind == Kind::kAuto) return rounding;
  const Number ulps = bound.kind == Kind::kUlp ? evaluator.At(bound.ulps, element) : INFINITY;
  if (std::isinf(ulps)) return evaluator.dtype().is_floating() ? rounding : 0;
  return std::fmax(0, ulps);
}

// One side's bound, if the true value has that magnitude. A scale that has broken down, to an
// infinity or a NaN, is left out, so that the sides are still held to each other.
Number Allowance(const Bound& bound, Number magnitude, TermEvaluator& evaluator, int64_t element) {
  if (bound.kind == Kind::kTolerance) return bound.atol + bound.rtol * magnitude;
  const Number scale = bound.scale ? std::fabs(evaluator.At(bound.scale, element)) : 0;
  if (std::isfinite(scale)) magnitude = std::max(magnitude, scale);
  return Ulps(bound, evaluator, element) * evaluator.dtype().Ulp(magnitude);
}

// An overflow stands one step beyond the largest finite value. One that does not say which way it
// went, as a complex one or that of a dtype with no infinity, is taken to lie towards `other`.
Point Placed(Point x, Point other, const DtypeInfo& dtype) {
  if (x.is_finite()) return x;
  if (x.is_complex) {
    const Number stretch = std::max(Number{1}, dtype.limit() / other.modulus());
    return {other.real * stretch, other.imag * stretch};
  }
  if (x.is_infinite()) return std::copysign(dtype.limit(), x.real);
  return dtype.has_infinity() ? x : std::copysign(dtype.limit(), other.real);
}

struct Support {
  Number least;
  Number most;
};

// As in `thaw check`, a tail of probability below 1e-300 is impossible.
std::optional<Support> RealSupport(Operation family, Number a, Number b) {
  constexpr Number kLogOfTail = -691;
  constexpr Number kDeviations = 37.1;
  if (!std::isfinite(a) || !std::isfinite(b)) return std::nullopt;
  const auto valid_if = [](bool valid, Support range) {
    return valid ? std::optional(range) : std::nullopt;
  };
  switch (family) {
    case Operation::kBernoulli:
      return valid_if(a >= 0 && a <= 1, {std::floor(a), std::ceil(a)});
    case Operation::kExponential:
      return valid_if(a > 0, {0, -kLogOfTail / a});
    case Operation::kGeometric:
      return valid_if(a > 0 && a <= 1, {1, std::fmax(1, std::ceil(kLogOfTail / std::log1p(-a)))});
    case Operation::kNormal:
      return valid_if(b >= 0, {a - kDeviations * b, a + kDeviations * b});
    case Operation::kUniform:
      return valid_if(a <= b, {a, b});
    default:
      return std::nullopt;
  }
}

Number RoundUp(Number x, const DtypeInfo& dtype) {
  const Number nearest = dtype.Round(std::max(x, dtype.lowest));
  return nearest < x ? dtype.Next(nearest) : nearest;
}

Number RoundDown(Number x, const DtypeInfo& dtype) {
  const Number nearest = dtype.Round(std::min(x, dtype.max));
  return nearest > x ? dtype.Previous(nearest) : nearest;
}

}  // namespace

int Leeway::count(Kind kind) const {
  return static_cast<int>(std::ranges::count(bounds_, kind, &Bound::kind));
}

bool Leeway::has_signed_zeros() const {
  return std::ranges::all_of(bounds_, [](const Bound* bound) {
    return bound->kind == Kind::kExact || (bound->kind == Kind::kUlp && !bound->scale);
  });
}

Sieve Leeway::MakeSieve(TermEvaluator& evaluator) const {
  if (is_exact()) return WithinSteps{0};
  const DtypeInfo& dtype = evaluator.dtype();
  Number steps = 0;
  Number atol = 0;
  Number rtol = 0;
  for (const Bound* bound : bounds_) {
    atol += bound->kind == Kind::kAuto ? cheap_.Allowance(*bound) : bound->atol;
    rtol += bound->rtol;
    if (bound->kind == Kind::kTolerance || bound->ulps.varies()) continue;
    if (bound->scale && !bound->scale.varies()) {
      atol += Allowance(*bound, 0, evaluator, 0);
    } else {
      steps += Ulps(*bound, evaluator, 0);
    }
  }
  if (dtype.is_integral() || (atol + rtol == 0 && !dtype.is_complex())) {
    return WithinSteps{static_cast<int64_t>(std::fmin(steps + atol, 0x1p62L))};
  }
  return WithinTolerance{.atol = static_cast<double>(atol),
                         .rtol = static_cast<double>(rtol + steps * dtype.epsilon / 2)};
}

Ruling Leeway::Rule(Point legacy, Point native, TermEvaluator& evaluator, int64_t element) const {
  using enum Ruling::Kind;
  const DtypeInfo& dtype = evaluator.dtype();
  if (legacy.is_complex && is_exact()) {
    return {std::max(Rule(legacy.real, native.real, evaluator, element).kind,
                     Rule(legacy.imag, native.imag, evaluator, element).kind)};
  }
  if (legacy.is_complex ? !legacy.is_finite() && !native.is_finite()
                        : legacy.is_nan() && native.is_nan()) {
    return {kAgree};
  }
  if (legacy == native) {
    const bool signs_count = has_signed_zeros() && !legacy.is_complex;
    return {signs_count && std::signbit(legacy.real) != std::signbit(native.real) ? kDiffer
                                                                                  : kAgree};
  }
  if (is_exact()) return {kDiffer};

  // Terms that are too large for the dtype may overflow in one order and not in another. A term
  // that is itself infinite explains no finite result.
  const auto may_overflow = [&](const Bound* bound) {
    const Number scale = bound->scale ? std::fabs(evaluator.At(bound->scale, element)) : 0;
    const int finite = int{legacy.is_finite()} + int{native.is_finite()};
    return scale > dtype.max && finite < (std::isinf(scale) ? 1 : 2);
  };
  const auto is_open = [&](const Bound* bound) { return IsOpen(*bound, evaluator, element); };
  const auto apart = [&](Number allowed) -> Ruling {
    if (std::ranges::any_of(bounds_, may_overflow)) return {kUndecided};
    // `auto` holds native to nothing where legacy has overflowed on the way.
    if (is_auto() && !legacy.is_finite()) return {kUndecided};
    if (std::ranges::none_of(bounds_, is_open)) return {kDiffer, allowed};
    return {legacy.is_finite() && !native.is_finite() ? kDiffer : kUndecided};
  };
  const Point a = Placed(legacy, native, dtype);
  const Point b = Placed(native, legacy, dtype);
  if (!a.is_finite() || !b.is_finite()) return apart(0);

  const auto allowance = [&](int side, Number magnitude) {
    const Bound& bound = *bounds_[side];
    return Allowance(bound, magnitude, evaluator, element) +
           (bound.kind == Kind::kAuto ? cheap_.Allowance(bound) : 0);
  };
  // The true value may be a little larger than both, and past a power of two, where ULPs double.
  Number magnitude = std::max(a.modulus(), b.modulus());
  magnitude += 2 * std::min({allowance(0, magnitude), allowance(1, magnitude), magnitude});
  const Number allowed = allowance(0, magnitude) + allowance(1, magnitude);
  return (a - b).modulus() <= allowed ? Ruling{kAgree} : apart(allowed);
}

std::optional<WithinRange> SupportOf(const Law& law, TermEvaluator& evaluator) {
  if (law.first.varies() || law.last.varies()) return std::nullopt;
  const std::optional<Support> real =
      RealSupport(law.family, evaluator.At(law.first), evaluator.At(law.last));
  if (!real) return std::nullopt;
  const DtypeInfo& dtype = evaluator.dtype();
  const bool overflows = real->least < dtype.lowest || real->most > dtype.max;
  if (overflows && law.wraps && !law.saturates && dtype.is_integral()) return std::nullopt;
  Support range = {RoundDown(real->least, dtype), RoundUp(real->most, dtype)};
  if (law.saturates) {
    range = {std::max(range.least, dtype.lowest), std::min(range.most, dtype.max)};
  }
  return WithinRange{
      .low = static_cast<double>(range.least),
      .high = static_cast<double>(range.most),
      .whole = law.family == Operation::kBernoulli || law.family == Operation::kGeometric};
}

}  // namespace thaw::internal::shadow
