#include "thaw/check/judge/complex_terms.h"

#include <algorithm>
#include <cmath>

namespace thaw::check {

using internal::Point;

std::optional<ComplexTerms> ComplexTerms::Of(const Formulas& formulas,
                                             const spec::Contract& contract) {
  const auto is_complex_tensor = [](const Input& input) {
    return input.tensor() != nullptr && is_complex(input.tensor()->dtype());
  };
  if (!formulas.format().is_complex() &&
      std::ranges::none_of(formulas.sample().inputs, is_complex_tensor)) {
    return std::nullopt;
  }
  return ComplexTerms(formulas, contract);
}

bool ComplexTerms::IsByElement() const {
  const std::vector<spec::Expr>& reference = formulas_.sample().op->reference;
  return formulas_.frame().flat && formulas_.places_inputs() &&
         (reference.empty() || !reference[formulas_.output()].reads.indexed);
}

bool ComplexTerms::MayReadInfinity(Position at) {
  if (has_infinity_) return *has_infinity_;
  const std::vector<Input>& inputs = formulas_.sample().inputs;
  const bool by_element = IsByElement();
  bool found = false;
  for (size_t i = 0; i < inputs.size() && !found; ++i) {
    const TensorBase* tensor = inputs[i].tensor();
    if (tensor == nullptr) {
      found = internal::AsPoint(inputs[i].value).is_infinite();
    } else if (by_element) {
      const Frame::Map& map = formulas_.frame().inputs[i];
      found = map.groups.count > 0 && PointAt(*tensor, map(at)).is_infinite();
    } else if (!inputs[i].blank) {
      found = !AllNumbers(*tensor, [](Number x) { return !std::isinf(x); });
    }
  }
  if (!by_element) has_infinity_ = found;
  return found;
}

contract::Judgement ComplexTerms::Judge(internal::Element got, const contract::Box& truth,
                                        contract::Criterion rule, Position at) {
  using Kind = spec::Contract::Kind;
  const Point value = got.point();
  // Only a rival's error counts, which is that of the modulus.
  if (value.is_complex && kind_ == Kind::kNoWorseThanLegacy) {
    rule.kind = contract::Criterion::Kind::kUlp;
  }
  const contract::Judgement judgement =
      value.is_complex ? contract::Judge(value, truth, rule, got.info())
                       : contract::Judge(value.real, truth.real, rule, got.info());
  if (judgement.standing == contract::Standing::kMeets || kind_ == Kind::kExact) return judgement;

  const Point middle(truth.real.middle(), truth.imag.middle());
  const bool is_known = !truth.real.is_unknown() && !truth.imag.is_unknown();
  // A formula that comes out finite is taken not to have met an infinity that lies elsewhere.
  const bool may_be_nan =
      IsByElement() || formulas_.sample().op->reference.empty() || !middle.is_finite();
  const bool is_moot = (is_known && middle.is_only_nan()) || (may_be_nan && value.is_only_nan());
  if (!is_moot || !MayReadInfinity(at)) return judgement;
  return {contract::Standing::kMeets, contract::Bounds::Exactly(0)};
}

}  // namespace thaw::check
