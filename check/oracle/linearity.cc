#include "thaw/check/oracle/linearity.h"

#include <algorithm>

namespace thaw::check {

using enum Primitive;

Linearity::Linearity(Derivation& nodes, const std::vector<Id>& parts)
    : nodes_(nodes), parts_(parts) {
  const auto somewhere = [&](const std::function<bool(Id)>& holds) {
    return std::ranges::any_of(parts, [&](Id part) { return nodes.Any(part, holds); });
  };
  // A mean may be kept as a running one, which rounds at every term. An inverse transform is not.
  const bool may_divide = somewhere([&](Id id) { return nodes.TwiddleOf(id).has_value(); });
  is_sum_of_products_ = !somewhere([&](Id id) { return !IsStep(id, may_divide); });
}

bool Linearity::IsStep(Id id, bool may_divide) {
  const Derivation::Instruction node = nodes_.Node(id);
  if (node.operation == kDivide && may_divide) return !nodes_.ReadsData(node.operands[1]);
  if (nodes_.FoldOf(id) == spec::Operation::kProductOver) return false;
  const bool is_function = node.operation < kAdd || node.operation == kDivide ||
                           (node.operation >= kWrappedProduct && node.operation <= kWrap);
  return !is_function || !nodes_.ReadsData(id);
}

bool Linearity::IsSmallAndWhole(Id id, const Precision& precision) {
  const Derivation::Instruction node = nodes_.Node(id);
  if (!nodes_.ReadsData(id)) return node.whole || node.operation == kWeight;
  if (const TensorBase* tensor = nodes_.TensorOf(id)) {
    const Number most = 1 / precision.operands.value_or(precision.working).unit;
    return AllNumbers(
        *tensor, [&](Number x) { return std::fabs(x) <= most && x == static_cast<int64_t>(x); });
  }
  if (node.operation != kMultiply || !precision.operands) return node.operation != kDivide;
  // Any other factor than an element may have more digits than an operand keeps.
  const auto computes = [&](Id each) {
    const Primitive operation = nodes_.Node(each).operation;
    return (operation == kAdd || operation == kMultiply || nodes_.FoldOf(each)) &&
           nodes_.ReadsData(each);
  };
  return !nodes_.Any(node.operands[0], computes) && !nodes_.Any(node.operands[1], computes);
}

Linearity::Id Linearity::IsExact(const Precision& precision) {
  // Gauss's complex product, for one, has partial results that the formula lacks.
  constexpr Number kHeadroom = 4;
  if (!is_sum_of_products_) return Derivation::kNone;
  const auto spoils = [&](Id id) { return !IsSmallAndWhole(id, precision); };
  const auto reads_data = [&](Id id) { return nodes_.ReadsData(id); };
  Id magnitude = Derivation::kNone;
  for (const Id part : parts_) {
    if (nodes_.Any(part, spoils, reads_data)) return Derivation::kNone;
    magnitude = nodes_.Plus(magnitude, Magnitude(part));
  }
  const Number unit = std::max(precision.working.unit, precision.accumulate.unit);
  // Half a step keeps a whole magnitude from ever being equal to the limit.
  return nodes_.Less(magnitude, nodes_.Of(1 / (kHeadroom * unit) + 0.5L));
}

Linearity::Id Linearity::Magnitude(Id id) {
  if (const auto known = magnitudes_.find(id); known != magnitudes_.end()) return known->second;
  const Derivation::Instruction node = nodes_.Node(id);
  const auto [a, b, c] = node.operands;
  const auto made = [&]() -> Id {
    if (!nodes_.ReadsData(id)) return nodes_.Abs(id);
    if (nodes_.FoldOf(id)) {
      return nodes_.Refold(id, spec::Operation::kSumOver, Magnitude(nodes_.BodyOf(id)));
    }
    switch (node.operation) {
      case kAdd:
      case kMin:
      case kMax:
        return nodes_.Plus(Magnitude(a), Magnitude(b));
      case kMultiply:
        return nodes_.Times(Magnitude(a), Magnitude(b));
      case kNegate:
      case kAbs:
        return Magnitude(a);
      case kSelect:
        return nodes_.Choose(a, Magnitude(b), Magnitude(c));
      case kCell:
        return nodes_.Retable(id, magnitude_tables_, [&](Id body) { return Magnitude(body); });
      default:
        return nodes_.Abs(id);
    }
  }();
  return magnitudes_[id] = made;
}

Linearity::Id Linearity::Support(Id id) {
  const Derivation::Instruction node = nodes_.Node(id);
  const auto [a, b, c] = node.operands;
  if (!is_sum_of_products_) return nodes_.Of(1);
  if (const TensorBase* tensor = nodes_.TensorOf(id)) {
    const auto [known, is_new] = has_zeros_.try_emplace(tensor->data_ptr());
    if (is_new) known->second = !AllNumbers(*tensor, [](Number x) { return x != 0; });
    return known->second ? nodes_.Less(Derivation::kNone, nodes_.Abs(id)) : nodes_.Of(1);
  }
  switch (node.operation) {
    case kConstant:
      return nodes_.Of(node.value != 0 ? 1 : 0);
    case kWeight:
      return id;
    case kMultiply:
      return nodes_.Times(Support(a), Support(b));
    case kNegate:
    case kAbs:
      return Support(a);
    case kSelect:
      return nodes_.ReadsReals(a) ? nodes_.Of(1) : nodes_.Choose(a, Support(b), Support(c));
    default:
      return nodes_.Of(1);
  }
}

}  // namespace thaw::check
