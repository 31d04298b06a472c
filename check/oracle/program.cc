#include "thaw/check/oracle/program.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "thaw/check/oracle/evaluator.h"
#include "thaw/check/oracle/front_value.h"
#include "thaw/dispatch/meaning.h"

namespace thaw::check {

using internal::kInfinity;
using internal::kNaN;
using spec::Expr;
using Written = spec::Operation;
using enum Primitive;

Program::Program(const Sample& sample, Dtype dtype)
    : sample_(&sample), format_(&internal::DtypeInfo::Of(dtype)) {}

// Equal parts share a node, and so are evaluated once.
Program::Id Program::Emit(Instruction node) {
  const auto id = static_cast<Id>(nodes_.size());
  if (!std::isnan(node.value)) {
    const auto [entry, is_new] =
        ids_.try_emplace({node.operation, node.operands, node.input, node.value,
                          std::signbit(node.value), node.literal},
                         id);
    if (!is_new) return entry->second;
  }
  node.whole |= IsWhole(node);
  nodes_.push_back(std::move(node));
  return id;
}

Program::Id Program::Emit(Primitive operation, Id a, Id b, Id c) {
  const bool converts = operation >= kWrappedProduct && operation <= kWrap;
  return Emit({.operation = operation,
               .operands = {a, b, c},
               .input = converts ? static_cast<int>(format_->dtype) : -1});
}

Program::Id Program::Constant(Number value) {
  return Emit({.operation = kConstant, .value = value});
}

Program::Id Program::IsFalse(Id x) { return Emit(kEqual, x, Constant(0)); }

Program::Id Program::Add(const Expr& expr) {
  if (expr.Is(spec::OperationClass::kLeaf)) return Leaf(expr);
  if (expr.Is(spec::OperationClass::kMember)) return Member(expr);
  if (expr.operation == Written::kSubscript) return Entry(expr);
  std::array<Id, 3> x = {-1, -1, -1};
  for (size_t i = 0; i < expr.operands.size(); ++i) x[i] = Add(expr.operands[i]);
  return Apply(expr.operation, x[0], x[1], x[2]);
}

Program::Id Program::AddElement(int argument) {
  const Value& value = sample_->inputs[argument].value;
  return std::holds_alternative<TensorBase>(value)
             ? Emit({.operation = kElement, .input = argument})
             : Constant(internal::AsNumber(value));
}

Program::Id Program::Literal(const std::string& text) {
  const Big::Precision precision(128);
  const Bounds bounds = ToBounds(EncloseLiteral(text));
  if (bounds.low == bounds.high) return Constant(bounds.low);
  return Emit({.operation = kLiteral, .literal = text});
}

Program::Id Program::Leaf(const Expr& leaf) {
  switch (leaf.operation) {
    case Written::kLiteral:
      return Literal(leaf.text);
    case Written::kElement:
      return defined_.contains(leaf.index) ? defined_[leaf.index] : AddElement(leaf.index);
    case Written::kPart:
      if (!parts_.contains(leaf.index))
        parts_[leaf.index] = Add(sample_->op->where[leaf.index].expr);
      return parts_[leaf.index];
    default:
      return Constant(internal::AsNumber(ScalarNamed(*sample_, leaf)));
  }
}

// Of a list. One that it lacks may stand behind a test of its length.
Program::Id Program::Entry(const Expr& subscript) {
  const Value& list = sample_->inputs[subscript.operands[0].index].value;
  const Number place = EvaluateOnce(*this, Add(subscript.operands[1]));
  const bool exists = place >= 0 && place < internal::LengthOf(list) && place == std::rint(place);
  return Constant(exists ? internal::EntryOf(list, static_cast<int64_t>(place)) : kNaN);
}

Program::Id Program::Member(const Expr& member) {
  const Expr& object = member.operands[0];
  const Value& value = sample_->inputs[object.index].value;
  const bool present = !std::holds_alternative<std::monostate>(value);
  if (member.operation == Written::kHasValue) return Constant(present ? 1 : 0);
  if (member.operation == Written::kValueOr)
    return present ? Constant(internal::AsNumber(value)) : Add(member.operands[1]);
  if (member.operation == Written::kLength) {
    const std::optional<cases::Members>& members = sample_->inputs[object.index].members;
    return Constant(members ? std::ssize(*members) : internal::LengthOf(value));
  }

  const auto output = std::ranges::find(sample_->outputs, object.index, &Output::argument);
  if (!present && output == sample_->outputs.end()) return Constant(0);
  const IntArrayRef sizes =
      present ? std::get<TensorBase>(value).sizes() : IntArrayRef(output->sizes);
  if (member.operation == Written::kNumel) return Constant(sample_->Seen(Product(sizes)));
  const auto rank = static_cast<Number>(sizes.size());
  if (member.operation == Written::kRank) return Constant(rank);
  const Number dim = EvaluateOnce(*this, Add(member.operands[1]));
  // A condition may ask for a dimension that this sample lacks, behind a test of the rank.
  if (!(dim >= -rank && dim < rank)) return Constant(kNaN);
  return Constant(sample_->Seen(sizes[static_cast<size_t>(dim < 0 ? dim + rank : dim)]));
}

bool Program::IsWhole(const Instruction& node) const {
  const auto whole = [&](Id id) { return id < 0 || nodes_[id].whole; };
  switch (node.operation) {
    case kConstant:
      return std::isfinite(node.value) && node.value == std::rint(node.value);
    case kElement:
      return internal::IsIntegral(sample_->inputs[node.input].tensor()->dtype());
    case kAdd:
    case kMultiply:
    case kNegate:
      return std::ranges::all_of(node.operands, whole);
    default:
      return false;
  }
}

// A sum, product or power of integers may be wrapped at every step, and then no step is long.
Program::Id Program::Wrap(Id x) {
  if (format_->is_floating()) return x;
  const std::pair key = {x, format_->dtype};
  if (const auto known = wrapped_.find(key); known != wrapped_.end()) return known->second;
  const Instruction node = nodes_[x];
  const auto [a, b, c] = node.operands;
  Id id = -1;
  if (node.operation == kPow && nodes_[a].whole && nodes_[b].whole) {
    id =
        Emit(kSelect, Emit(kLess, b, Constant(0)), Emit(kWrap, x), Emit(kWrappedPower, Wrap(a), b));
  } else if (!IsWhole(node) || node.operation == kConstant) {
    id = Emit(kWrap, x);
  } else if (node.operation == kElement) {
    const Dtype dtype = sample_->inputs[node.input].tensor()->dtype();
    id = &internal::DtypeInfo::Of(dtype) == format_ ? x : Emit(kWrap, x);
  } else if (node.operation == kMultiply) {
    id = Emit(kWrappedProduct, Wrap(a), Wrap(b));
  } else {
    id = Emit(kWrap, Emit(node.operation, Wrap(a), b < 0 ? b : Wrap(b)));
  }
  return wrapped_[key] = id;
}

// This shares no arithmetic with dispatch/meaning.h, so that a test can hold each to the other.
Program::Id Program::Apply(Written operation, Id a, Id b, Id c) {
  const auto is = [&](Id id, Number value) {
    return nodes_[id].operation == kConstant && nodes_[id].value == value;
  };
  if (operation == Written::kPow && is(b, 2)) return Emit(kMultiply, a, a);
  // A ball's product is never exact, and `alpha * x` is mostly x.
  if (operation == Written::kMultiply && is(a, 1)) return b;

  // clang-format off
  switch (operation) {
#define THAW_X(enumerator, ...) case Written::enumerator: return Emit(enumerator, a, b, c);
    THAW_FOR_EACH_UNARY_PRIMITIVE(THAW_X)
    THAW_FOR_EACH_BINARY_PRIMITIVE(THAW_X)
    THAW_X(kAdd) THAW_X(kMultiply) THAW_X(kDivide) THAW_X(kNegate) THAW_X(kAbs) THAW_X(kIsNan)
    THAW_X(kSignbit) THAW_X(kLess) THAW_X(kLessOrEqual) THAW_X(kEqual) THAW_X(kMin) THAW_X(kMax)
    THAW_X(kRoundToDtype) THAW_X(kSelect) THAW_X(kSinPi) THAW_X(kCosPi) THAW_X(kI0) THAW_X(kI1)
    THAW_X(kDigamma) THAW_X(kErfInv) THAW_X(kJn) THAW_X(kYn)
#undef THAW_X
#define THAW_X(operation_class, name, ...) \
    case Written::k##name: return Constant(internal::OnNumbers::name(*format_));
    THAW_INTERNAL_FOR_EACH_PROPERTY(THAW_X)
#undef THAW_X
    case Written::kFalse: return Constant(0);
    case Written::kTrue: return Constant(1);
    case Written::kInfinity: return Constant(kInfinity);
    case Written::kNan: return Constant(kNaN);
    case Written::kPi: return Literal("pi");
    case Written::kJ0: return Emit(kJn, Constant(0), a);
    case Written::kJ1: return Emit(kJn, Constant(1), a);
    case Written::kY0: return Emit(kYn, Constant(0), a);
    case Written::kY1: return Emit(kYn, Constant(1), a);
    case Written::kPlus: return a;
    case Written::kComplement: return Apply(Written::kSubtract, Constant(-1), a);
    case Written::kSubtract: return Emit(kAdd, a, Emit(kNegate, b));
    case Written::kFma: return Emit(kAdd, Emit(kMultiply, a, b), c);
    case Written::kLdexp: return Emit(kMultiply, a, Emit(kExp2, b));
    case Written::kBitAnd: return Emit(kAnd, a, b);
    case Written::kBitOr: return Emit(kOr, a, b);
    case Written::kBitXor: return Emit(kXor, a, b);
    case Written::kShiftLeft: return Emit(kFloor, Apply(Written::kLdexp, a, b));
    case Written::kShiftRight: return Apply(Written::kShiftLeft, a, Emit(kNegate, b));
    case Written::kNotEqual: return IsFalse(Emit(kEqual, a, b));
    case Written::kGreater: return Emit(kLess, b, a);
    case Written::kGreaterOrEqual: return Emit(kLessOrEqual, b, a);
    case Written::kIsInf: return Emit(kEqual, Emit(kAbs, a), Constant(kInfinity));
    case Written::kIsFinite: return Emit(kLess, Emit(kAbs, a), Constant(kInfinity));
    case Written::kNot: return IsFalse(a);
    case Written::kAnd: return Emit(kSelect, a, IsFalse(IsFalse(b)), Constant(0));
    case Written::kOr: return Emit(kSelect, a, Constant(1), IsFalse(IsFalse(b)));
    case Written::kWrap: return Wrap(a);
    case Written::kLeast: return Emit(kReduceMin, a);
    case Written::kGreatest: return Emit(kReduceMax, a);
  // clang-format on
  case Written::kSum:
    return Emit(kReduceSum,
                sample_->stretched ? Emit(kMultiply, a, Emit({.operation = kWeight})) : a);
  case Written::kMean:
    return Emit(kDivide, Apply(Written::kSum, a), Apply(Written::kSum, Constant(1)));
  case Written::kFdim:
    return Emit(kSelect, Emit(kLessOrEqual, a, b), Constant(0), Apply(Written::kSubtract, a, b));
  case Written::kCopysign:
    return Emit(kSelect, Emit(kSignbit, b), Emit(kNegate, Emit(kAbs, a)), Emit(kAbs, a));
  case Written::kFmin:
  case Written::kFmax: {
    const Id extreme = Emit(operation == Written::kFmin ? kMin : kMax, a, b);
    return Emit(kSelect, Emit(kIsNan, a), b, Emit(kSelect, Emit(kIsNan, b), a, extreme));
  }
  case Written::kSaturate: {
    const Id clamped = Emit(kMin, Emit(kMax, a, Constant(format_->lowest)), Constant(format_->max));
    return format_->is_floating() ? clamped : Emit(kRint, clamped);
  }
  default:
    internal::Fail({"the oracle has no value for ", InfoOf(operation).spelling});
  }
}

}  // namespace thaw::check
