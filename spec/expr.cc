#include "thaw/spec/expr.h"

#include <algorithm>
#include <span>

#include "thaw/core/text.h"

namespace thaw::spec {
namespace {

// By the text, since `a % b` and fmod(a, b) are one operation.
bool IsOperator(const Expr& expr) {
  return !expr.operands.empty() && !expr.Is(OperationClass::kAccess) &&
         (expr.text[0] < 'a' || expr.text[0] > 'z');
}

std::string AsOperand(const Expr& expr) {
  return IsOperator(expr) ? "(" + to_string(expr) + ")" : to_string(expr);
}

std::string AsList(std::span<const Expr> operands) {
  std::vector<std::string> parts;
  for (const Expr& operand : operands) parts.push_back(to_string(operand));
  return internal::Join(parts);
}

std::string AsArguments(std::span<const Expr> operands) { return "(" + AsList(operands) + ")"; }

bool HasIndex(const Expr& expr) {
  return expr.operation == Operation::kIndex || std::ranges::any_of(expr.operands, HasIndex);
}

void AddVariables(const Expr& expr, std::vector<const Expr*>& variables) {
  if (expr.Is(OperationClass::kMember) || expr.Is(OperationClass::kAccess) ||
      expr.operation == Operation::kScalar || expr.operation == Operation::kSymbol) {
    if (HasIndex(expr)) return;
    const auto same = [&](const Expr* known) { return to_string(*known) == to_string(expr); };
    if (std::ranges::none_of(variables, same)) variables.push_back(&expr);
    return;
  }
  for (const Expr& operand : expr.operands) AddVariables(operand, variables);
}

}  // namespace

std::string to_string(const Expr& expr) {
  const std::span<const Expr> x = expr.operands;
  if (x.empty()) return expr.text;
  if (expr.Is(OperationClass::kMember)) {
    const bool bare = expr.operation == Operation::kNumel || expr.operation == Operation::kRank;
    return to_string(x[0]) + "." + expr.text + (bare ? "" : AsArguments(x.subspan(1)));
  }
  if (expr.Is(OperationClass::kAccess)) return to_string(x[0]) + "[" + AsList(x.subspan(1)) + "]";
  if (expr.Is(OperationClass::kRanged)) {
    return internal::Concat({expr.text, "(", x[1].text == "0" ? "" : AsOperand(x[1]) + " <= ",
                             x[0].text, " < ", AsOperand(x[2]), ", ", x[3], ")"});
  }
  if (!IsOperator(expr)) return expr.text + AsArguments(x);
  if (x.size() == 1) return expr.text + AsOperand(x[0]);
  return AsOperand(x[0]) + " " + expr.text + " " + AsOperand(x[1]) +
         (x.size() == 3 ? " : " + AsOperand(x[2]) : "");
}

void CheckFrontCanCompute(const Expr& expr, bool may_count) {
  if (may_count && expr.operation == Operation::kSum && expr.operands[0].text == "1") return;
  if (expr.operation == Operation::kElement || expr.operation == Operation::kPart ||
      expr.operation == Operation::kTensors || expr.operation == Operation::kResult ||
      expr.Is(OperationClass::kReduction) || expr.Is(OperationClass::kConversion) ||
      IsDistribution(expr)) {
    FailAt(expr.at,
           {"expected only scalar arguments, shapes and <cmath> here, got \"", expr.text, "\""});
  }
  const size_t objects = expr.Is(OperationClass::kMember) ? 1 : 0;
  if (objects > 0 && expr.operands[0].operation == Operation::kItem) {
    CheckFrontCanCompute(expr.operands[0].operands[1], may_count);
  }
  for (const Expr& operand : std::span(expr.operands).subspan(objects)) {
    CheckFrontCanCompute(operand, may_count);
  }
}

std::vector<const Expr*> VariablesOf(const Expr& expr) {
  std::vector<const Expr*> variables;
  AddVariables(expr, variables);
  return variables;
}

DrawnFrom::DrawnFrom(const Expr& distribution) {
  const Expr* call = &distribution;
  for (; call->Is(OperationClass::kConversion); call = call->operands.data()) {
    saturates |= call->operation == Operation::kSaturate;
    wraps |= call->operation == Operation::kWrap;
  }
  family = call->operation;
  first = &call->operands.front();
  last = &call->operands.back();
}

int CountNodes(const Expr& expr) {
  int count = 1;
  for (const Expr& operand : expr.operands) count += CountNodes(operand);
  return count;
}

}  // namespace thaw::spec
