#include "thaw/dispatch/compare/contract.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace thaw::contract {
namespace {

constexpr Bounds kNone = Bounds::Exactly(0);
constexpr Bounds kUnbounded = Bounds::Exactly(kInfinity);

// Infinity stands at format.limit(). It is right only for a true value beyond the largest finite
// one. A finite result may fall short of a true value that just overflows, by what its contract
// allows, but never of one from twice that limit.
Bounds Distance(Number got, Bounds truth, const DtypeInfo& format) {
  if (std::isnan(got) || truth.is_nan()) {
    return std::isnan(got) && truth.is_nan() ? kNone : kUnbounded;
  }
  if (std::isinf(got)) {
    if (got < 0) truth = {-truth.high, -truth.low};
    if (truth.high <= format.max) return kUnbounded;
    const auto shortfall = [&](Number x) { return std::max(Number{0}, format.limit() - x); };
    return {shortfall(truth.high), truth.low > format.max ? shortfall(truth.low) : kInfinity};
  }
  Bounds distance = Magnitude({truth.low - got, truth.high - got});
  if (format.is_floating() && (truth.high > format.max || truth.low < format.lowest)) {
    const Bounds magnitude = Magnitude(truth);
    if (magnitude.low >= 2 * format.limit()) return kUnbounded;
    if (magnitude.high >= 2 * format.limit()) distance.high = kInfinity;
  }
  return distance;
}

bool IsWrongZero(Number got, const Bounds& truth) {
  return got == 0 && truth.low == 0 && truth.high == 0 &&
         std::signbit(got) != std::signbit(truth.low) &&
         std::signbit(got) != std::signbit(truth.high);
}

// The finest evaluation rounds to odd, so a point whose last bit is set stands for anything short
// of its two neighbours. This is nearly how far those are, or else 0.
Number DoubtIn(const Bounds& truth) {
  const Number x = truth.low;
  if (x != truth.high || x == static_cast<double>(x) || !std::isnormal(x)) return 0;
  const Number step = std::ldexp(std::numeric_limits<Number>::epsilon(), std::ilogb(x));
  return std::fmod(x / step, 2) != 0 ? step * (1 - 0x1p-32L) : 0;
}

Standing AtMost(const Bounds& value, const Bounds& bound) {
  if (bound.is_nan()) return value.low > 0 ? Standing::kBreaks : Standing::kUndecided;
  if (value.high <= bound.low && value.high < kInfinity) return Standing::kMeets;
  return value.low > bound.high ? Standing::kBreaks : Standing::kUndecided;
}

Standing IsRounded(Number got, const Bounds& truth, const Bounds& error, const DtypeInfo& format) {
  const Number low = format.Round(truth.low);
  const Number high = format.Round(truth.high);
  if (got < low || got > high) return Standing::kBreaks;
  return low == high || error.high <= 0.5 ? Standing::kMeets : Standing::kUndecided;
}

}  // namespace

Bounds Magnitude(const Bounds& x) {
  return {std::max({Number{0}, x.low, -x.high}), std::max(-x.low, x.high)};
}

Judgement Judge(Number got, const Bounds& truth, const Criterion& rule, const DtypeInfo& format) {
  if (truth.is_unknown()) return {Standing::kUndecided, {0, kInfinity}};
  if (std::isnan(got) && !truth.is_nan() && !format.has_infinity()) {
    got = std::copysign(kInfinity, truth.middle());  // That is how such a format overflows.
  }
  const bool signed_zeros =
      format.is_floating() && rule.kind != Criterion::Kind::kTolerance && !rule.scale;
  if (signed_zeros && IsWrongZero(got, truth)) return {Standing::kBreaks, kUnbounded};

  const Bounds distance = Distance(got, truth, format);
  if (distance.high == 0) return {Standing::kMeets, kNone};
  const bool scaled = rule.scale && !rule.scale->is_nan();
  const Bounds size = Magnitude(scaled ? *rule.scale : truth);
  // Terms that are too large for the dtype may overflow in one order and not in another.
  if (scaled && !std::isfinite(got) && size.high > format.max) {
    return {size.low > format.max ? Standing::kMeets : Standing::kUndecided, kNone};
  }
  if (distance.low == kInfinity) return {Standing::kBreaks, kUnbounded};

  Judgement judgement = JudgeDistance(distance, size, rule, format);
  if (rule.kind == Criterion::Kind::kExact) {
    judgement.standing = IsRounded(got, truth, judgement.error, format);
  } else if (const Number doubt = format.is_floating() ? DoubtIn(truth) : 0; doubt > 0) {
    // Nothing could say more of a result that is this near its bound, least of all the other side.
    const Bounds least = {distance.low - doubt, distance.high - doubt};
    judgement.standing = JudgeDistance(least, size, rule, format).standing;
  }
  return judgement;
}

Judgement JudgeDistance(const Bounds& distance, const Bounds& size, const Criterion& rule,
                        const DtypeInfo& format) {
  const Bounds error = {distance.low / format.Ulp(size.high), distance.high / format.Ulp(size.low)};
  switch (rule.kind) {
    case Criterion::Kind::kExact:
      return {Standing::kUndecided, error};
    case Criterion::Kind::kUlp:
      return {AtMost(error, rule.ulps), error};
    case Criterion::Kind::kTolerance:
      break;
  }
  const Bounds allowed = {rule.atol + rule.rtol * size.low, rule.atol + rule.rtol * size.high};
  return {AtMost(distance, allowed), error};
}

Number UlpDistance(Number a, Number b, const DtypeInfo& format) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  if (!std::isfinite(a) || !std::isfinite(b)) return kInfinity;
  return std::fabs(a - b) / format.Ulp(std::min(std::fabs(a), std::fabs(b)));
}

}  // namespace thaw::contract
