#include "thaw/spec/recurrences.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace thaw::spec {
namespace {

void AddLeaves(const Expr& expr, Operation leaf, const Op& op, std::vector<bool>& seen,
               std::vector<const Expr*>& leaves) {
  if (expr.operation == leaf) leaves.push_back(&expr);
  // A name that is still being read is not yet among them.
  if (expr.operation == Operation::kPart && expr.index < std::ssize(seen) && !seen[expr.index]) {
    seen[expr.index] = true;
    AddLeaves(op.where[expr.index].expr, leaf, op, seen, leaves);
  }
  for (const Expr& operand : expr.operands) AddLeaves(operand, leaf, op, seen, leaves);
}

// The formulas are numbered: the names under `where`, and then the references.
class RecurrenceCheck {
 public:
  explicit RecurrenceCheck(const Op& op)
      : op_(op), states_(op.where.size() + op.reference.size()) {}

  void Run() {
    for (int formula = 0; formula < std::ssize(states_); ++formula) {
      CheckNotItself(Body(formula), formula);
      Enter(formula);
    }
  }

 private:
  enum class State : uint8_t { kUnseen, kOpen, kDone };

  const Expr& Body(int formula) const {
    const auto parts = static_cast<int>(op_.where.size());
    return formula < parts ? op_.where[formula].expr : op_.reference[formula - parts];
  }

  // Negative if `expr` names none.
  int FormulaNamed(const Expr& expr) const {
    if (expr.operation == Operation::kPart) return expr.index;
    if (expr.operation != Operation::kResult || op_.reference.empty()) return -1;
    return static_cast<int>(op_.where.size()) + expr.index;
  }

  void CheckNotItself(const Expr& expr, int formula) const {
    const bool has_indices = expr.operation == Operation::kSubscript;
    const std::span<const Expr> x = expr.operands;
    bool is_same = FormulaNamed(has_indices ? x[0] : expr) == formula;
    for (int i = 1; i < std::ssize(x); ++i) {
      is_same &= x[i].operation == Operation::kIndex && x[i].index == i - 1;
    }
    if (is_same) {
      FailAt(expr.at, {has_indices ? x[0].text : expr.text,
                       " is defined by the very element that it defines; it can use only others, "
                       "such as the one before"});
    }
    for (const Expr& operand : x.subspan(has_indices ? 1 : 0)) CheckNotItself(operand, formula);
  }

  void Enter(int formula) {
    if (states_[formula] != State::kUnseen) return;
    states_[formula] = State::kOpen;
    FollowWhatIsAlwaysNeeded(Body(formula));
    states_[formula] = State::kDone;
  }

  void FollowWhatIsAlwaysNeeded(const Expr& expr) {
    if (const int formula = FormulaNamed(expr); formula >= 0) {
      if (states_[formula] == State::kOpen) {
        FailAt(expr.at, {"every element of ", expr.text,
                         " needs another, so none can be the first; say where it starts, as in ",
                         "i > 0 ? ", expr.text, "[i - 1] : 0"});
      }
      Enter(formula);
    }
    std::span<const Expr> needed = expr.operands;
    if (expr.Is(OperationClass::kLogic) || expr.operation == Operation::kValueOr) {
      needed = needed.first(1);
    }
    if (expr.Is(OperationClass::kRanged)) needed = needed.first(needed.size() - 1);
    for (const Expr& operand : needed) FollowWhatIsAlwaysNeeded(operand);
  }

  const Op& op_;
  std::vector<State> states_;
};

}  // namespace

std::vector<const Expr*> LeavesUsedBy(const Expr& expr, Operation leaf, const Op& op) {
  std::vector<bool> seen(op.where.size());
  std::vector<const Expr*> leaves;
  AddLeaves(expr, leaf, op, seen, leaves);
  return leaves;
}

bool IndexesAlone(const Expr& formula, int slot, const std::string& symbol, const Op& op) {
  const auto is_key = [&](const Expr& x) {
    return x.operation == Operation::kIndex && x.index == slot;
  };
  if (is_key(formula) || formula.operation == Operation::kResult) return false;
  const bool is_subscript = formula.operation == Operation::kSubscript;
  const Expr& picked = is_subscript ? formula.operands[0] : formula;
  const auto is_alone = [&](const Expr& x) { return IndexesAlone(x, slot, symbol, op); };
  if (picked.operation == Operation::kPart) {
    const Part& part = op.where[picked.index];
    int passed = -1;
    for (int i = 1; i < std::ssize(formula.operands); ++i) {
      if (is_key(formula.operands[i]) ? std::exchange(passed, i - 1) >= 0
                                      : !is_alone(formula.operands[i]))
        return false;
    }
    return !part.recurs && IndexesAlone(part.expr, passed, symbol, op);
  }
  if (!is_subscript || picked.operation != Operation::kElement) {
    return std::ranges::all_of(formula.operands, is_alone);
  }
  const std::vector<std::string> axes =
      op.IndexedAxes(op.arguments[picked.index].name).value_or(std::vector<std::string>());
  for (size_t i = 1; i < formula.operands.size(); ++i) {
    const bool is_along = i <= axes.size() && axes[i - 1] == symbol;
    if (is_along ? !is_key(formula.operands[i]) : !is_alone(formula.operands[i])) return false;
  }
  return true;
}

void CheckRecurrences(const Op& op) { RecurrenceCheck(op).Run(); }

}  // namespace thaw::spec
