#include "thaw/dispatch/shadow/cheap_bound.h"

#include <algorithm>
#include <cmath>

namespace thaw::internal::shadow {
namespace {

// Among fewer results than this, all may cancel by chance.
constexpr int64_t kEnoughResults = 64;
// For library functions and what they amplify, as the exponential of a number near 100 does.
constexpr int64_t kOtherRoundings = 256;
// A product has two factors, and a softmax passes on the error of its scores.
constexpr int kOperandRoundings = 16;

Number Largest(const TensorBase& tensor) {
  Number most = 0;
  for (int64_t i = 0; i < tensor.numel(); ++i) {
    const Point x = Element(tensor, i);
    if (x.is_finite()) most = std::max(most, x.modulus());
  }
  return most;
}

}  // namespace

CheapBound CheapBound::Of(const OpTable& op, const Operands& inputs, const TensorBase& legacy) {
  CheapBound bound = {.terms = 1, .size = Largest(legacy)};
  Number product = 1;
  Number most = 0;
  for (size_t slot = 0; slot < inputs.size(); ++slot) {
    if (!IsInput(op, inputs, slot)) continue;
    const TensorBase& input = *AsTensor(inputs[slot]);
    bound.terms = std::max(bound.terms, input.numel() / legacy.numel());
    if (op.promises->kind != Promises::Kind::kSeparable &&
        op.promises->kind != Promises::Kind::kReduction) {
      for (const int64_t size : input.sizes()) bound.terms = std::max(bound.terms, size);
    }
    if (legacy.numel() >= kEnoughResults || IsIntegral(input.dtype())) continue;
    const Number largest = Largest(input);
    product *= largest;
    most = std::max(most, largest);
  }
  if (most > 0) bound.size = std::max({bound.size, most, product});
  return bound;
}

Number CheapBound::Allowance(const Bound& bound) const {
  return size * (bound.per_term * static_cast<Number>(terms) + bound.per_step * kOtherRoundings +
                 bound.per_operand * kOperandRoundings) +
         bound.atol * static_cast<Number>(terms);
}

std::string CheapBound::Describe() const {
  return Concat({"shadow's cheap bound for `auto`, on ", terms, terms == 1 ? " term" : " terms",
                 " and values up to ", static_cast<float>(size)});
}

}  // namespace thaw::internal::shadow
