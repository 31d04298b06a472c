#include "thaw/dispatch/compare/complex_contract.h"

#include <algorithm>

namespace thaw::contract {
namespace {

// Of the distance from `z` to a point of the box.
Bounds DistanceFrom(Point z, const Box& box) {
  const Bounds across = Magnitude({box.real.low - z.real, box.real.high - z.real});
  const Bounds up = Magnitude({box.imag.low - z.imag, box.imag.high - z.imag});
  return {std::hypot(across.low, up.low), std::hypot(across.high, up.high)};
}

// Whether the part is surely NaN or infinite.
bool IsSingular(const Bounds& part) {
  return part.is_nan() || (part.low == part.high && std::isinf(part.low));
}

Judgement JudgeByModulus(Point got, const Box& truth, const Criterion& rule,
                         const DtypeInfo& format) {
  constexpr Judgement kRight = {Standing::kMeets, Bounds::Exactly(0)};
  constexpr Judgement kWrong = {Standing::kBreaks, Bounds::Exactly(kInfinity)};
  constexpr Judgement kOpen = {Standing::kUndecided, {0, kInfinity}};
  if (IsSingular(truth.real) || IsSingular(truth.imag)) return got.is_finite() ? kWrong : kRight;
  if (truth.real.is_unknown() || truth.imag.is_unknown()) return kOpen;

  const Bounds modulus = DistanceFrom({}, truth);
  const Bounds size = rule.scale && !rule.scale->is_nan() ? Magnitude(*rule.scale) : modulus;
  if (!got.is_finite()) {
    // A product can overflow on the way to two finite parts, but only if its modulus overflows.
    if (std::max(modulus.low, size.low) > format.max) return kRight;
    return std::max(modulus.high, size.high) > format.max ? kOpen : kWrong;
  }
  if (modulus.low >= 2 * format.limit()) return kWrong;
  const Bounds distance = DistanceFrom(got, truth);
  return distance.high == 0 ? kRight : JudgeDistance(distance, size, rule, format);
}

}  // namespace

Judgement Judge(Point got, const Box& truth, const Criterion& rule, const DtypeInfo& format) {
  Judgement judgement = JudgeByModulus(got, truth, rule, format);
  if (rule.kind != Criterion::Kind::kExact) return judgement;
  judgement.standing = Standing::kMeets;
  for (const Judgement& part :
       {Judge(got.real, truth.real, rule, format), Judge(got.imag, truth.imag, rule, format)}) {
    if (part.standing == Standing::kMeets) continue;
    if (part.error.low == kInfinity) return part;
    if (judgement.standing != Standing::kBreaks) judgement.standing = part.standing;
  }
  return judgement;
}

}  // namespace thaw::contract
