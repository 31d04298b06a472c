#include "thaw/spec/expr_build.h"

#include <algorithm>
#include <span>
#include <utility>

namespace thaw::spec {
namespace {

using internal::OperationInfo;
using enum Operation;

ValueType TypeOf(const Expr& expr) {
  std::span<const Expr> x = expr.operands;
  if (expr.Is(OperationClass::kAccess)) return std::max(ValueType::kInteger, x[0].type);
  if (expr.Is(OperationClass::kRanged)) x = x.last(1);
  switch (InfoOf(expr.operation).yields) {
    case OperationInfo::Yields::kTruth:
      return ValueType::kTruth;
    case OperationInfo::Yields::kInteger:
      return ValueType::kInteger;
    case OperationInfo::Yields::kReal:
      return ValueType::kReal;
    case OperationInfo::Yields::kDistribution:
      return ValueType::kDistribution;
    case OperationInfo::Yields::kWidest:
      return std::max(ValueType::kInteger, std::ranges::max_element(x, {}, &Expr::type)->type);
    case OperationInfo::Yields::kChosen:
      return std::ranges::max_element(x.last(2), {}, &Expr::type)->type;
  }
  return ValueType::kReal;
}

void Include(const Reads& more, Reads& reads) {
  reads.arguments.insert(more.arguments.begin(), more.arguments.end());
  reads.element |= more.element;
  reads.reduction |= more.reduction;
  reads.size |= more.size;
  reads.indexed |= more.indexed;
  reads.result |= more.result;
}

Reads ReadsOf(const Expr& expr) {
  const std::span<const Expr> x = expr.operands;
  // Such a member asks about its object, and does not look at the value.
  const bool asks = expr.Is(OperationClass::kMember) && expr.operation != kValueOr;
  Reads reads = {.size = asks && expr.operation != kHasValue};
  for (const Expr& operand : x.subspan(asks ? 1 : 0)) Include(operand.reads, reads);
  if (asks && x[0].operation == kItem) {
    Include(x[0].operands[1].reads, reads);
    reads.indexed = true;
  }
  if (expr.Is(OperationClass::kReduction)) {
    reads.element = false;
    reads.reduction = true;
  } else if (expr.Is(OperationClass::kRanged)) {
    reads.indexed = true;
    reads.reduction |= reads.element;
  } else if (expr.Is(OperationClass::kAccess)) {
    reads.indexed |= x[0].operation != kList || reads.element || reads.reduction;
  }
  return reads;
}

}  // namespace

Expr Typed(Expr expr, Operation operation) {
  expr.operation = operation;
  for (const Expr& operand : expr.operands) {
    if (!IsDistribution(operand) || expr.Is(OperationClass::kConversion)) continue;
    const Expr* call = &operand;
    while (call->Is(OperationClass::kConversion)) call = call->operands.data();
    FailAt(call->at, {"the distribution ", call->text,
                      " must be the whole expression, or stand inside saturate or wrap"});
  }
  expr.type = TypeOf(expr);
  expr.reads = ReadsOf(expr);
  return expr;
}

Expr Build(Operation operation, std::vector<Expr> operands) {
  Location at = operands[0].at;
  return Typed({.text = std::string(InfoOf(operation).spelling),
                .operands = std::move(operands),
                .at = std::move(at)},
               operation);
}

Expr WholeNumber(uint64_t value, const Location& at) {
  return {.text = std::to_string(value),
          .literal = {.numerator = value,
                      .denominator = 1,
                      .as_double = static_cast<double>(value),
                      .as_number = static_cast<internal::Number>(value)},
          .at = at};
}

Expr RangeIndex(const Text& name, int slot) {
  if (slot >= internal::kMaxIndices) {
    FailAt(name.at, {"this is past the limit of ", internal::kMaxIndices, " indices at once"});
  }
  return {.operation = kIndex,
          .reads = {.indexed = true},
          .text = name.text,
          .index = slot,
          .at = name.at};
}

Expr KeyIndex(const Text& name, int slot) {
  Expr leaf = RangeIndex(name, slot);
  leaf.reads.element = true;
  return leaf;
}

}  // namespace thaw::spec
