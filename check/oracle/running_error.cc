#include "thaw/check/oracle/running_error.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace thaw::check {
namespace {

using enum Primitive;

Number Compound(Number a, Number b) { return a + b + a * b; }

}  // namespace

RunningError::Id RunningError::Whole(Id id, const Error& error) {
  return nodes_.Plus(nodes_.Scaled(error.relative, nodes_.Abs(id)), error.absolute);
}

RunningError::Id RunningError::Bound(Id id) { return nodes_.WhereFinite(id, Whole(id, Of(id))); }

bool RunningError::IsGiven(Id id) {
  return !nodes_.Any(id, [&](Id each) {
    const Derivation::Instruction node = nodes_.Node(each);
    if (node.operation == kConstant) {
      const int exponent = std::isnormal(node.value) ? std::ilogb(node.value) : 0;
      const Number digits = std::ldexp(node.value, precision_.working.digits - 1 - exponent);
      return std::isfinite(digits) && digits != std::rint(digits);
    }
    const bool rounds_to_whole = node.operation >= kFloor && node.operation <= kRint;
    const bool may_round =
        (node.operation <= kDivide && !rounds_to_whole && node.operation != kFmod) ||
        node.operation == kLiteral || nodes_.FoldOf(each) == spec::Operation::kSumOver ||
        nodes_.FoldOf(each) == spec::Operation::kProductOver;
    return may_round && !node.whole;
  });
}

RunningError::Error RunningError::Of(Id id) {
  if (const auto known = errors_.find(id); known != errors_.end()) return known->second;
  const Error error = Derive(id);
  return errors_[id] = error;
}

RunningError::Error RunningError::Derive(Id id) {
  const Derivation::Instruction node = nodes_.Node(id);
  const Number unit = precision_.working.unit;
  if (const TensorBase* tensor = nodes_.TensorOf(id)) {
    const internal::DtypeInfo& format = internal::DtypeInfo::Of(tensor->dtype());
    if (!format.is_integral()) return {kInputUnits * unit, AsIfNormal(id, *tensor)};
    return {format.digits > precision_.working.digits ? unit : 0};
  }
  if (node.whole && !nodes_.ReadsData(id)) return {IsGiven(id) ? 0 : unit};
  if (const std::optional<spec::Operation> fold = nodes_.FoldOf(id)) return OfFold(id, *fold);
  switch (node.operation) {
    case kConstant:
    case kLiteral:
      return {2 * unit};  // It may be folded with another, as log2(e) is with a scale.
    case kWeight:
    case kLoad:
      return {};
    case kNegate:
    case kAbs:
      return Of(node.operands[0]);
    case kAdd:
      return OfSum(id);
    case kMultiply:
      return OfProduct(id);
    case kDivide:
      return OfQuotient(id);
    case kMin:
    case kMax:
      return OfExtreme(id, node.operation == kMax);
    case kSelect:
      return OfChoice(id);
    case kCell:
      return OfCell(id);
    default:
      return node.operation >= kIsNan && node.operation <= kXor ? OfTest(id) : OfFunction(id);
  }
}

// A tensor core lines a subnormal factor up as if it were the least normal number, and then cuts
// the digits off the other terms of its block.
RunningError::Id RunningError::AsIfNormal(Id element, const TensorBase& tensor) {
  constexpr Number kBlockUnits = 32;
  const internal::DtypeInfo& format = internal::DtypeInfo::Of(tensor.dtype());
  const auto is_normal = [&](Number x) { return x == 0 || !(std::fabs(x) < format.min_normal); };
  if (format.digits >= precision_.working.digits || AllNumbers(tensor, is_normal)) return kNone;
  const Number share = kBlockUnits * precision_.working.unit;
  return nodes_.Make(kMin, nodes_.Scaled(share / format.epsilon, nodes_.Abs(element)),
                     nodes_.Of(share * format.min_normal));
}

RunningError::Id RunningError::Lost(Id id) {
  if (!underflows_ || !nodes_.ReadsData(id)) return kNone;
  return nodes_.Make(kMin, nodes_.Abs(id), nodes_.Of(precision_.working.min_normal));
}

RunningError::Error RunningError::AsOperand(Id factor, Id other) {
  Error error = Of(factor);
  if (!precision_.operands || !nodes_.ReadsData(factor) || other == kNone) return error;
  const Precision::Format& format = *precision_.operands;
  const auto is_wider = [&](Id id) {
    const TensorBase* tensor = nodes_.TensorOf(id);
    return tensor != nullptr && internal::DtypeInfo::Of(tensor->dtype()).digits > format.digits;
  };
  if (IsGiven(factor) && !nodes_.Any(factor, is_wider)) return error;
  // A tensor core cuts the digits off.
  error.relative = Compound(error.relative, 2 * format.unit);
  if (underflows_) {
    const Id lost = nodes_.Make(kMin, nodes_.Abs(factor), nodes_.Of(format.min_normal));
    error.absolute = nodes_.Plus(error.absolute, lost);
  }
  return error;
}

RunningError::Error RunningError::OfProduct(Id id) {
  const auto [a, b, c] = nodes_.Node(id).operands;
  const auto partner = [&](Id x) { return nodes_.Node(x).operation == kConstant ? kNone : x; };
  const Error x = AsOperand(a, partner(b));
  const Error y = AsOperand(b, partner(a));
  const Number growth = 1 + precision_.working.unit;
  const Id most_b = nodes_.Plus(nodes_.Scaled(1 + y.relative, nodes_.Abs(b)), y.absolute);
  const Id from_a = nodes_.Times(x.absolute, most_b);
  const Id from_b = nodes_.Times(nodes_.Scaled(1 + x.relative, nodes_.Abs(a)), y.absolute);
  return {Compound(Compound(x.relative, y.relative), growth - 1),
          nodes_.Plus(nodes_.Plus(from_a, from_b), Lost(id))};
}

RunningError::Error RunningError::OfQuotient(Id id) {
  const auto [a, b, c] = nodes_.Node(id).operands;
  const Error x = Of(a);
  const Error y = Of(b);
  const Number kept = std::max(1 - y.relative, precision_.working.unit);
  const Number relative = (x.relative + y.relative) / kept;
  Id absolute = nodes_.Plus(x.absolute,
                            nodes_.Times(nodes_.Scaled(1 + relative, nodes_.Abs(id)), y.absolute));
  if (absolute != kNone) {
    Id least = nodes_.Scaled(kept, nodes_.Abs(b));
    if (y.absolute != kNone)
      least = nodes_.Make(kMax, nodes_.Minus(least, y.absolute), nodes_.Of(0));
    absolute = nodes_.WhereFinite(b, nodes_.Make(kDivide, absolute, least));
  }
  return {Compound(relative, kQuotientUnits * precision_.working.unit),
          nodes_.Plus(absolute, Lost(id))};
}

// A factor may go inside a sum, and an addend may be what the sum starts from.
bool RunningError::IsFolded(Id id) {
  const auto is_sum = [&](Id each) { return nodes_.FoldOf(each) == spec::Operation::kSumOver; };
  return nodes_.Any(id, is_sum, [&](Id each) {
    const Primitive operation = nodes_.Node(each).operation;
    return operation == kAdd || operation == kNegate || operation == kMultiply ||
           operation == kSelect || (operation == kCell && nodes_.CycleOf(each) < 0);
  });
}

RunningError::Terms RunningError::TermsOf(Id id) {
  if (const auto known = terms_.find(id); known != terms_.end()) return known->second;
  const Terms terms = DeriveTerms(id);
  return terms_[id] = terms;
}

RunningError::Terms RunningError::DeriveTerms(Id id) {
  constexpr int kMostKnown = 1 << 20;  // Names that use each other twice double it at each step.
  const Derivation::Instruction node = nodes_.Node(id);
  const auto [a, b, c] = node.operands;
  const auto sum = [&](Id body) { return nodes_.Refold(id, spec::Operation::kSumOver, body); };
  if (node.operation == kNegate) return TermsOf(a);
  if (node.operation == kAdd && (!node.whole || nodes_.ReadsData(id))) {
    const Terms x = TermsOf(a);
    const Terms y = TermsOf(b);
    return {nodes_.Plus(x.count, y.count),
            nodes_.Plus(x.magnitude, y.magnitude),
            {std::max(x.error.relative, y.error.relative),
             nodes_.Plus(x.error.absolute, y.error.absolute)},
            x.known == 0 || y.known == 0 ? 0 : std::min(x.known + y.known, kMostKnown)};
  }
  if (nodes_.FoldOf(id) == spec::Operation::kSumOver) {
    const Terms each = TermsOf(nodes_.BodyOf(id));
    return {
        sum(each.count), sum(each.magnitude), {each.error.relative, sum(each.error.absolute)}, 0};
  }
  if (node.operation == kSelect && !nodes_.ReadsReals(a)) {
    const Terms x = TermsOf(b);
    const Terms y = TermsOf(c);
    return {nodes_.Choose(a, x.count, y.count),
            nodes_.Choose(a, x.magnitude, y.magnitude),
            {std::max(x.error.relative, y.error.relative),
             nodes_.Choose(a, x.error.absolute, y.error.absolute)},
            x.known == 0 || y.known == 0 ? 0 : std::max(x.known, y.known)};
  }
  if (node.operation == kCell && nodes_.CycleOf(id) < 0 && IsFolded(id)) {
    const Terms body = TermsOf(nodes_.BodyOf(id));
    const auto cell = [&](Derivation::Copies& copies, Id formula) {
      return nodes_.Retable(id, copies, [&](Id /*body*/) { return formula; });
    };
    return {cell(count_tables_, body.count),
            cell(magnitude_tables_, body.magnitude),
            {body.error.relative, cell(term_error_tables_, body.error.absolute)},
            body.known};
  }
  // One that is not the same for every term stays outside, and its error is that of the whole.
  if (node.operation == kMultiply && IsFolded(a) != IsFolded(b) && !precision_.operands) {
    const auto [folded, factor] = IsFolded(a) ? std::pair(a, b) : std::pair(b, a);
    const Terms x = TermsOf(folded);
    const Error y = Of(factor);
    const Id most = nodes_.Plus(nodes_.Scaled(1 + y.relative, nodes_.Abs(factor)), y.absolute);
    const Id absolute = nodes_.Plus(nodes_.Times(x.error.absolute, most),
                                    nodes_.Times(nodes_.Abs(folded), y.absolute));
    return {x.count,
            nodes_.Times(x.magnitude, most),
            {Compound(Compound(x.error.relative, y.relative), precision_.working.unit),
             nodes_.Plus(absolute, Lost(id))},
            x.known};
  }
  return {linearity_.Support(id), nodes_.Abs(id), Of(id)};
}

RunningError::Id RunningError::MagnitudeOfTerms(Id id) {
  const bool is_sum =
      nodes_.Node(id).operation == kAdd || nodes_.FoldOf(id) == spec::Operation::kSumOver;
  return is_sum ? TermsOf(id).magnitude : kNone;
}

// In any order, n additions err by at most n roundings of the sum of the magnitudes.
RunningError::Error RunningError::OfSum(Id id) {
  const Terms terms = TermsOf(id);
  const Number unit = std::max(precision_.working.unit, precision_.accumulate.unit);
  if (terms.known == 0) {
    const Id share = nodes_.Plus(nodes_.Of(terms.error.relative + precision_.working.unit),
                                 nodes_.Scaled(precision_.per_term(), terms.count));
    const Id lost =
        underflows_ ? nodes_.Scaled(precision_.accumulate.min_normal, terms.count) : kNone;
    const bool is_narrow = precision_.accumulate.min_normal > precision_.working.min_normal;
    return {0, nodes_.Plus(nodes_.Plus(nodes_.Times(share, terms.magnitude), terms.error.absolute),
                           is_narrow ? lost : kNone)};
  }
  const auto [a, b, c] = nodes_.Node(id).operands;
  if (terms.known > 2) {
    const Number share = terms.error.relative + (terms.known - 1) * unit;
    return {0, nodes_.Plus(nodes_.Scaled(share, terms.magnitude), terms.error.absolute)};
  }
  // Rounding never errs by more than it would to drop the smaller addend.
  const Id from_a = Whole(a, Of(a));
  const Id from_b = Whole(b, Of(b));
  const Id smaller =
      nodes_.Make(kMin, nodes_.Plus(nodes_.Abs(a), from_a), nodes_.Plus(nodes_.Abs(b), from_b));
  const Id rounding = nodes_.Make(kMin, nodes_.Scaled(unit, terms.magnitude), smaller);
  const Id error = nodes_.Plus(nodes_.Plus(from_a, from_b), rounding);
  const Id most = NearOne(id);
  return {0, most == kNone ? error : nodes_.Make(kMin, error, most)};
}

RunningError::Error RunningError::OfChoice(Id id) {
  const auto [test, a, b] = nodes_.Node(id).operands;
  const Error x = Of(a);
  const Error y = Of(b);
  Error error = {std::max(x.relative, y.relative), nodes_.Choose(test, x.absolute, y.absolute)};
  const Id doubt = IsGiven(test) || !nodes_.ReadsReals(test) ? kNone : Bound(test);
  if (doubt == kNone) return error;
  const Id either = nodes_.Plus(nodes_.Abs(nodes_.Minus(a, b)), nodes_.Plus(Bound(a), Bound(b)));
  const Id may_flip = nodes_.Less(nodes_.Abs(test), nodes_.Scaled(2, doubt));
  error.absolute = nodes_.Choose(may_flip, either, error.absolute);
  return error;
}

// A candidate counts only as far as its error could lift it past the winner.
RunningError::Error RunningError::OfExtreme(Id id, bool greatest) {
  const std::vector<Id> candidates = nodes_.Ingredients(id);
  Error error;
  if (std::ranges::all_of(candidates, [&](Id x) { return Of(x).absolute == kNone; })) {
    for (const Id x : candidates) error.relative = std::max(error.relative, Of(x).relative);
    return error;
  }
  const auto lifted = [&](Id x) {
    return greatest ? nodes_.Plus(x, Bound(x)) : nodes_.Minus(x, Bound(x));
  };
  const std::optional<spec::Operation> fold = nodes_.FoldOf(id);
  const Id extreme =
      fold ? nodes_.Refold(id, *fold, lifted(candidates[0]))
           : nodes_.Make(greatest ? kMax : kMin, lifted(candidates[0]), lifted(candidates[1]));
  return {0, nodes_.WhereFinite(id, nodes_.Abs(nodes_.Minus(extreme, id)))};
}

RunningError::Error RunningError::OfFold(Id id, spec::Operation operation) {
  using enum spec::Operation;
  const Id term = nodes_.BodyOf(id);
  if (operation == kSumOver) return OfSum(id);
  if (operation == kMinOver || operation == kMaxOver) return OfExtreme(id, operation == kMaxOver);
  if (operation != kProductOver) {
    const Id doubts = IsGiven(term) ? kNone : nodes_.Refold(id, kSumOver, Bound(term));
    return {0, doubts == kNone ? kNone : nodes_.Less(kNone, doubts)};
  }
  const Error each = Of(term);
  const Id most = nodes_.Plus(
      nodes_.Scaled((1 + each.relative) * (1 + precision_.per_term()), nodes_.Abs(term)),
      each.absolute);
  return {0, nodes_.Plus(nodes_.Minus(nodes_.Refold(id, kProductOver, most), nodes_.Abs(id)),
                         Lost(id))};
}

RunningError::Error RunningError::OfCell(Id id) {
  const Number unit = precision_.working.unit;
  // A fast transform mixes every element into every other, with a rounding in each of its log2(N)
  // stages, however small this factor is. A plain one rounds the angle.
  if (const std::optional<Derivation::Twiddle> twiddle = nodes_.TwiddleOf(id)) {
    const auto denominator = static_cast<Number>(twiddle->denominator);
    const Number stages = kFunctionUnits + kInputUnits * std::log2(2 * denominator);
    const Number angle = kInputUnits * std::numbers::pi_v<Number> / denominator;
    return {0, nodes_.Plus(nodes_.Of(stages * unit),
                           nodes_.Scaled(angle * unit, nodes_.Abs(twiddle->numerator)))};
  }
  const int cycle = nodes_.CycleOf(id);
  if (cycle < 0) {
    const Error body = Of(nodes_.BodyOf(id));
    return {body.relative,
            nodes_.Retable(id, error_tables_, [&](Id /*body*/) { return body.absolute; })};
  }
  if (given_cycles_.contains(cycle) || IsGiven(id)) return {};
  // A parallel scan also rounds the result once in each level of its tree.
  const Number levels = std::log2(static_cast<Number>(nodes_.sample().size()) + 1);
  return {levels * precision_.per_term(), nodes_.Make(kReach, nodes_.Minus(Noisy(id, cycle), id))};
}

// The oracle's own bounds on a recurrence stay small wherever it is stable. So it is run again with
// the error of each step as noise, and those bounds then say how far the noise can carry.
RunningError::Id RunningError::Noisy(Id id, int cycle) {
  Recurrence& recurrence = recurrences_[cycle];
  if (!recurrence.step) {
    recurrence.step = std::make_unique<RunningError>(nodes_, linearity_, precision_, underflows_);
    recurrence.step->given_cycles_ = given_cycles_;
    recurrence.step->given_cycles_.insert(cycle);
  }
  if (!nodes_.Recurs(id)) return id;
  if (const auto known = recurrence.nodes.find(id); known != recurrence.nodes.end())
    return known->second;
  Derivation::Instruction node = nodes_.Node(id);
  Id noisy = id;
  if (nodes_.CycleOf(id) == cycle) {
    noisy = nodes_.Retable(id, recurrence.tables, [&](Id body) {
      const Id noise = recurrence.step->Bound(body);
      return nodes_.Plus(Noisy(body, cycle), noise == kNone ? kNone : nodes_.Make(kNoise, noise));
    });
  } else if (const std::optional<spec::Operation> fold = nodes_.FoldOf(id)) {
    noisy = nodes_.Refold(id, *fold, Noisy(nodes_.BodyOf(id), cycle));
  } else if (node.operation != kCell && node.operation != kLoad) {
    for (size_t i = node.operation == kSelect ? 1 : 0; i < node.operands.size(); ++i) {
      if (node.operands[i] >= 0) node.operands[i] = Noisy(node.operands[i], cycle);
    }
    noisy = nodes_.Remake(node);
  }
  return recurrence.nodes[id] = noisy;
}

}  // namespace thaw::check
