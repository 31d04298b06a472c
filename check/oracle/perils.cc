#include "thaw/check/oracle/perils.h"

#include <cmath>
#include <map>

#include "thaw/check/oracle/running_error.h"

namespace thaw::check {
namespace {

using enum Primitive;

class PerilFinder {
 public:
  using Id = Derivation::Id;

  PerilFinder(Peril peril, Derivation& nodes, const std::vector<Id>& parts,
              const Precision& precision)
      : peril_(peril),
        nodes_(nodes),
        precision_(precision),
        linearity_(nodes, parts),
        sums_(nodes, linearity_, precision, /*underflows=*/false) {}

  // The greatest of Own, over all that the node's value is made from.
  Id Worst(Id id) {
    if (!nodes_.ReadsData(id)) return kNone;
    if (const auto known = worst_.find(id); known != worst_.end()) return known->second;
    const Derivation::Instruction node = nodes_.Node(id);
    const auto [a, b, c] = node.operands;
    Id worst = kNone;
    if (node.operation == kCell) {
      worst = nodes_.Retable(id, tables_, [&](Id body) { return Worst(body); });
    } else if (node.operation == kSelect) {
      worst = nodes_.Larger(Worst(a), nodes_.Choose(a, Worst(b), Worst(c)));
    } else if (nodes_.FoldOf(id)) {
      worst = nodes_.Larger(Own(id),
                            nodes_.Refold(id, spec::Operation::kMaxOver, Worst(nodes_.BodyOf(id))));
    } else {
      worst = Own(id);
      for (const Id operand : nodes_.Ingredients(id)) worst = nodes_.Larger(worst, Worst(operand));
    }
    return worst_[id] = worst;
  }

 private:
  static constexpr Id kNone = Derivation::kNone;

  Id Share(Id id, Number most) {
    return nodes_.WhereFinite(id, nodes_.Scaled(1 / most, nodes_.Abs(id)));
  }

  Id Own(Id id) {
    const bool is_long = nodes_.FoldOf(id) == spec::Operation::kSumOver;
    const Number most = is_long ? std::min(precision_.accumulate.max, precision_.working.max)
                                : precision_.working.max;
    // At the very end of the range, cutting an operand keeps it finite and rounding it does not.
    const bool may_round_out = nodes_.TensorOf(id) != nullptr && precision_.operands &&
                               2 * precision_.operands->max > most;
    if (peril_ == Peril::kOrder && may_round_out) return Share(id, precision_.operands->max);
    if (peril_ == Peril::kOrder && nodes_.FoldOf(id) == spec::Operation::kProductOver)
      return ByOrderOfFactors(id, most);
    if (peril_ == Peril::kOrder) return ByOrder(id, is_long || nodes_.Recurs(id), most);
    if (peril_ == Peril::kExtreme) {
      const Number root = std::sqrt(precision_.working.min_normal) * 4;
      const Id size = nodes_.Abs(id);
      const Id smallness = nodes_.Choose(nodes_.Less(kNone, size),
                                         nodes_.Make(kDivide, nodes_.Of(root), size), kNone);
      return nodes_.Larger(Share(id, 1 / root), smallness);
    }
    if (nodes_.TensorOf(id) == nullptr) return Share(id, most);
    return precision_.operands
               ? Share(id, precision_.operands->max * (1 + precision_.operands->unit))
               : kNone;
  }

  // The terms are too large together, unless they cancel; or their sum is on the edge, which one
  // way of adding them up may cross and another not. With an infinite term, the others may overflow
  // to the opposite infinity.
  Id ByOrder(Id id, bool is_long, Number most) {
    constexpr Number kEdge = 4;
    const Id terms = sums_.MagnitudeOfTerms(id);
    if (terms == kNone) return kNone;
    const Id size = nodes_.Abs(id);
    const Id may_stay_within = nodes_.Less(size, nodes_.Of(is_long ? kEdge * most : most));
    const Id cancels = nodes_.Less(nodes_.Scaled(1 + precision_.per_term(), size), terms);
    const Id is_open = is_long ? nodes_.Larger(may_stay_within, cancels) : may_stay_within;
    const Id finite = nodes_.Choose(is_open, Share(terms, is_long ? most / kEdge : most), kNone);
    if (!nodes_.FoldOf(id)) return finite;
    const Id others =
        nodes_.Refold(id, spec::Operation::kSumOver, Share(nodes_.BodyOf(id), most / kEdge));
    return nodes_.Choose(nodes_.Less(terms, nodes_.Of(internal::kInfinity)), finite, others);
  }

  // The large factors may all come first, or the small ones.
  Id ByOrderOfFactors(Id id, Number most) {
    const Id size = nodes_.Abs(nodes_.BodyOf(id));
    const Id one = nodes_.Of(1);
    const auto product = [&](Id factor) {
      const Id finite =
          nodes_.WhereFinite(size, nodes_.Choose(nodes_.Less(kNone, size), factor, kNone));
      return nodes_.Refold(id, spec::Operation::kProductOver, nodes_.Make(kMax, finite, one));
    };
    return nodes_.Larger(
        nodes_.Scaled(1 / most, product(size)),
        nodes_.Scaled(precision_.working.min_normal, product(nodes_.Make(kDivide, one, size))));
  }

  Peril peril_;
  Derivation& nodes_;
  const Precision& precision_;
  Linearity linearity_;
  RunningError sums_;
  std::map<Id, Id> worst_;
  Derivation::Copies tables_;
};

}  // namespace

Program::Id DerivePeril(Peril peril, Derivation& nodes, const std::vector<Program::Id>& parts,
                        const Precision& precision) {
  PerilFinder finder(peril, nodes, parts, precision);
  Program::Id worst = Derivation::kNone;
  for (const Program::Id part : parts) worst = nodes.Larger(worst, finder.Worst(part));
  return nodes.OrZero(worst);
}

}  // namespace thaw::check
