#include "thaw/check/oracle/expression_oracle.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

namespace thaw::check {
namespace {

using spec::Expr;
using enum Primitive;

// The arguments whose values an expression computes with.
struct Uses {
  void Add(const Uses& other, bool is_alternative) {
    repeats |= other.repeats;
    for (const int argument : other.arguments) {
      repeats |= !arguments.insert(argument).second && !is_alternative;
    }
  }

  std::set<int> arguments = {};
  bool repeats = false;
};

class UseCounter {
 public:
  explicit UseCounter(const spec::Op& op) : op_(op) {}

  Uses Of(const Expr& expr) {
    using enum spec::Operation;
    const Expr& first = expr.operands.empty() ? expr : expr.operands[0];
    if (expr.Is(spec::OperationClass::kAccess)) return Of(first);
    if (expr.Is(spec::OperationClass::kRanged)) return Of(expr.operands.back());
    if (expr.operation == kPart) return Named(op_.where[expr.index].expr);
    if (expr.operation == kResult) return Named(op_.reference[expr.index]);
    if (expr.operation == kElement || expr.operation == kScalar || expr.operation == kTensors) {
      return {{expr.index}};
    }
    Uses uses;
    if (expr.Is(spec::OperationClass::kMember) && expr.operation != kValueOr) return uses;
    const bool chooses = expr.operation == kSelect;
    for (size_t i = chooses ? 1 : 0; i < expr.operands.size(); ++i) {
      uses.Add(Of(expr.operands[i]), chooses);
    }
    return uses;
  }

 private:
  // A formula that comes back to itself uses its arguments again.
  Uses Named(const Expr& formula) {
    const auto [known, is_new] = named_.try_emplace(&formula, Uses{.repeats = true});
    if (is_new) known->second = Of(formula);
    return known->second;
  }

  const spec::Op& op_;
  std::map<const Expr*, Uses> named_;
};

bool UsesAnArgumentTwice(const spec::Op& op, const Expr& formula) {
  return UseCounter(op).Of(formula).repeats;
}

}  // namespace

Breakdown::Breakdown(const spec::Op& op, const Expr& formula, Program::Id id, Evaluator& evaluator)
    : id_(id),
      evaluator_(evaluator),
      is_possible_(UsesAnArgumentTwice(op, formula)),
      answers_(evaluator.program().nodes().size()) {}

bool Breakdown::At(Position at) { return is_possible_ && IsNan(id_, at) && !Stands(id_, at); }

bool Breakdown::IsNan(Program::Id id, Position at) {
  for (int tier = 0; tier < evaluator_.tiers(); ++tier) {
    const Bounds bounds = evaluator_.At(id, at, tier);
    if (!bounds.is_unknown()) return bounds.is_nan();
  }
  return false;
}

bool Breakdown::Stands(Program::Id id, Position at) {
  if (!evaluator_.varies(id)) at.member = 0;
  if (answers_[id].at != at) answers_[id] = {at, Trace(evaluator_.program().nodes()[id], at)};
  return answers_[id].stands;
}

bool Breakdown::Trace(const Program::Instruction& node, Position at) {
  const auto [a, b, c] = node.operands;
  if (node.operation == kSelect) return Stands(evaluator_.Approximate(a, at) != 0 ? b : c, at);
  bool inherited = false;
  const auto inherits_one_that_stands = [&](Program::Id operand, Position place) {
    if (operand < 0 || !IsNan(operand, place)) return false;
    inherited = true;
    return Stands(operand, place);
  };
  if (node.operation >= kReduceSum) {
    for (int64_t member = 0; member < evaluator_.frame().members; ++member) {
      if (inherits_one_that_stands(a, {at.group, member})) return true;
    }
    return false;
  }
  if (inherits_one_that_stands(a, at) || inherits_one_that_stands(b, at)) return true;
  return !inherited && node.operation != kAdd && node.operation != kMultiply &&
         node.operation != kDivide;
}

ExpressionOracle::ExpressionOracle(Formulas& formulas, const Expr& formula, const char* what)
    : ExpressionOracle(formulas, formula, formulas.PerElement(formula, what)) {
  if (const Expr* imaginary = formulas.ImaginaryPartOf(formula)) {
    imaginary_ = std::make_unique<ExpressionOracle>(formulas, formula,
                                                    formulas.PerElement(*imaginary, what));
  }
}

Number ExpressionOracle::Approximate(Position at) {
  // The last digits of a long reduction would take MPFR, and are not worth it.
  constexpr int64_t kLong = 1024;
  const Number width = (formulas_.indexed() ? formulas_.terms() : formulas_.frame().members) > kLong
                           ? 0x1p-50L
                           : 0x1p-62L;
  Bounds x = Bounds::Unknown();
  for (int tier = 0; tier < formulas_.tiers(); ++tier) {
    x = At(at, tier);
    const bool wide = x.high - x.low > std::min(std::fabs(x.low), std::fabs(x.high)) * width;
    if (!wide && !x.is_unknown()) break;
  }
  return x.is_unknown() ? internal::kNaN : x.middle();
}

Reliability ExpressionOracle::ReliabilityAt(Position at) {
  if (Formulas::IsIndexed(id_)) {
    if (!may_break_down_) may_break_down_ = UsesAnArgumentTwice(*formulas_.sample().op, formula_);
    return *may_break_down_ && formulas_.BreaksDown(id_, at) ? Reliability::kBroken
                                                             : Reliability::kSound;
  }
  if (!breakdown_) breakdown_.emplace(*formulas_.sample().op, formula_, id_, formulas_.evaluator());
  if (breakdown_->At(at)) return Reliability::kBroken;
  return imaginary_ ? imaginary_->ReliabilityAt(at) : Reliability::kSound;
}

}  // namespace thaw::check
