// The errors of library functions and of comparisons.

#include <algorithm>

#include "thaw/check/oracle/running_error.h"

namespace thaw::check {

using enum Primitive;

// How far a function moves while its operands range over their errors. Interval arithmetic finds
// that, with poles, turns and steps, for any function that the oracle has.
RunningError::Id RunningError::Spread(Id id) {
  Derivation::Instruction node = nodes_.Node(id);
  bool moves = false;
  for (Id& operand : node.operands) {
    const Id error = operand < 0 ? kNone : Bound(operand);
    if (error == kNone) continue;
    moves = true;
    // Adding a zero would change the sign of another.
    operand = nodes_.Choose(nodes_.Less(kNone, error),
                            nodes_.Plus(operand, nodes_.Make(kNoise, error)), operand);
  }
  Id& x = node.operands[0];
  if (node.operation == kAsin || node.operation == kAcos) {
    x = nodes_.Make(kMin, nodes_.Make(kMax, x, nodes_.Of(-1)), nodes_.Of(1));
  } else if (node.operation == kAcosh) {
    x = nodes_.Make(kMax, x, nodes_.Of(1));
  }
  return moves ? nodes_.Make(kReach, nodes_.Minus(nodes_.Remake(node), id)) : kNone;
}

RunningError::Error RunningError::OfFunction(Id id) {
  const Derivation::Instruction node = nodes_.Node(id);
  const auto [a, b, c] = node.operands;
  const bool steps = (node.operation >= kFloor && node.operation <= kRint) ||
                     node.operation == kFmod || node.operation == kRemainder ||
                     node.operation >= kWrappedProduct;
  if (steps) {
    const bool is_sure = !nodes_.ReadsReals(id) || (IsGiven(a) && (b < 0 || IsGiven(b)));
    return is_sure ? Error{precision_.working.unit} : Error{precision_.working.unit, Spread(id)};
  }
  const Error x = Of(a);
  const Error y = b < 0 ? Error() : Of(b);
  const Id size = nodes_.Abs(id);
  Error error = {kFunctionUnits * precision_.working.unit};
  if (node.operation == kPow) {
    error = OfPower(id);
  } else if (node.operation == kHypot) {
    error = {error.relative + std::max(x.relative, y.relative),
             nodes_.Plus(x.absolute, y.absolute)};
  } else if (node.operation == kSqrt && x.absolute == kNone) {
    error.relative += x.relative / 2;
  } else if (node.operation == kSqrt) {
    const Id moved = Bound(a);
    const Id root = nodes_.Make(kSqrt, nodes_.Make(kMax, a, moved));
    error.absolute =
        nodes_.Choose(nodes_.Less(kNone, moved), nodes_.Make(kDivide, moved, root), kNone);
  } else if (const Id moved = Bound(a);
             moved != kNone && (node.operation == kExp || node.operation == kExp2)) {
    // The second form keeps a mask such as -1e30 from spoiling the bound of a whole sum.
    const Id slightly = nodes_.Times(size, nodes_.Times(moved, nodes_.Plus(nodes_.Of(1), moved)));
    error.absolute = nodes_.Choose(nodes_.Less(moved, nodes_.Of(0.5)), slightly,
                                   nodes_.Make(node.operation, nodes_.Plus(a, moved)));
  } else {
    error.absolute = Spread(id);
  }
  error.absolute = nodes_.Plus(error.absolute, Lost(id));
  return error;
}

// It may be computed as exp(b * log(a)), so even an exact exponent counts as moved.
RunningError::Error RunningError::OfPower(Id id) {
  const auto [a, b, c] = nodes_.Node(id).operands;
  const Number unit = precision_.working.unit;
  const Id base = nodes_.Abs(a);
  const Id exponent = nodes_.Abs(b);
  const Id moved = nodes_.OrZero(Bound(a));
  const Id of_base = nodes_.Make(kDivide, nodes_.Times(exponent, moved), nodes_.Minus(base, moved));
  const Id of_exponent =
      nodes_.Times(nodes_.Abs(nodes_.Make(kLog, base)),
                   nodes_.Plus(Bound(b), nodes_.Scaled(kInputUnits * unit, exponent)));
  const Id usual =
      nodes_.Times(nodes_.Abs(id), nodes_.Make(kExpm1, nodes_.Plus(of_base, of_exponent)));
  // Near a base of zero, which a kernel may reach or cross.
  const Id near_zero =
      nodes_.Choose(nodes_.Less(b, kNone), nodes_.Of(internal::kInfinity),
                    nodes_.Scaled(2, nodes_.Make(kPow, nodes_.Plus(base, moved), b)));
  const Id absolute = nodes_.Choose(nodes_.Less(nodes_.Scaled(2, moved), base), usual,
                                    nodes_.Choose(nodes_.Less(kNone, moved), near_zero, kNone));
  return {kFunctionUnits * unit, nodes_.WhereFinite(nodes_.Plus(base, exponent), absolute)};
}

// A truth may be wrong where its operands' errors reach across the gap between them.
RunningError::Error RunningError::OfTest(Id id) {
  const Derivation::Instruction node = nodes_.Node(id);
  const auto [a, b, c] = node.operands;
  const bool compares = node.operation >= kSignbit && node.operation <= kEqual;
  if (!compares || IsGiven(id) || !nodes_.ReadsReals(id)) return {};
  const Id reach = nodes_.Plus(Bound(a), b < 0 ? kNone : Bound(b));
  if (reach == kNone) return {};
  return {0, nodes_.Less(nodes_.Abs(nodes_.Minus(a, b)), nodes_.Scaled(2, reach))};
}

// In exp(x) - 1 or 1 - cos(x), a library gives exactly 1 for a tiny x. So the difference may lose
// all its digits, but does not grow to a whole ULP of 1. This is the most that it errs by, or
// kNone.
RunningError::Id RunningError::NearOne(Id sum) {
  constexpr Number kTimesItself = 3;
  const auto bare = [&](Id id) {
    const Derivation::Instruction node = nodes_.Node(id);
    return node.operation == kNegate ? nodes_.Node(node.operands[0]) : node;
  };
  const auto [a, b, c] = nodes_.Node(sum).operands;
  for (const auto& [function, constant] :
       {std::pair(bare(a), bare(b)), std::pair(bare(b), bare(a))}) {
    constexpr Primitive kOneAtZero[] = {kExp, kExp2, kExp10, kCos, kCosh};
    if (constant.operation == kConstant && std::fabs(constant.value) == 1 &&
        std::ranges::count(kOneAtZero, function.operation) > 0 && IsGiven(function.operands[0])) {
      return nodes_.Scaled(kTimesItself, nodes_.Abs(sum));
    }
  }
  return kNone;
}

}  // namespace thaw::check
