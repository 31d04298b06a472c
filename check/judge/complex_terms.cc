#include "thaw/check/judge/complex_terms.h"

namespace thaw::check {

using internal::Point;

contract::Judgement JudgeInComplexOp(internal::Element got, const contract::Box& truth,
                                     contract::Criterion rule, const spec::Contract& contract,
                                     const Formulas& formulas, Position at) {
  const Point value = got.point();
  // Only its error counts, which is that of the modulus.
  if (value.is_complex && contract.kind == spec::Contract::Kind::kNoWorseThanLegacy) {
    rule.kind = contract::Criterion::Kind::kUlp;
  }
  const contract::Judgement judgement = value.is_complex
                                            ? contract::Judge(value, truth, rule, got.info())
                                            : contract::Judge(value.real, truth.real, rule, got.info());
  if (judgement.standing == contract::Standing::kMeets ||
      contract.kind == spec::Contract::Kind::kExact) {
    return judgement;
  }
  const auto is_only_nan = [](Point z) { return z.is_nan() && !z.is_infinite(); };
  const Point middle(truth.real.middle(), truth.imag.middle());
  const bool is_known = !truth.real.is_unknown() && !truth.imag.is_unknown();
  // A formula that gives a number has not met the infinity, unless it is among its own inputs.
  const bool may_meet_it = formulas.places_each_input() || formulas.sample().op->reference.empty() ||
                           !is_known || !middle.is_finite();
  const bool excusable = (is_known && is_only_nan(middle)) || (is_only_nan(value) && may_meet_it);
  if (!excusable || !formulas.MayReadInfinity(at)) return judgement;
  return {contract::Standing::kMeets, contract::Bounds::Exactly(0)};
}

}  // namespace thaw::check
