#ifndef THAW_CHECK_ORACLE_EXPRESSION_ORACLE_H_
#define THAW_CHECK_ORACLE_EXPRESSION_ORACLE_H_

#include <memory>
#include <optional>
#include <vector>

#include "thaw/check/oracle/oracle.h"

namespace thaw::check {

// A formula breaks down where it meets inf - inf, 0 * inf, 0 / 0 or inf / inf. The function may
// well have a value there, as sin(x) / x has at 0, since the operands are tied to each other. They
// cannot be if the formula uses no argument twice, so the NaN of a - b stands. So does one that
// comes from an argument, from the word `nan`, or from leaving a function's domain.
class Breakdown {
 public:
  // `id` is `formula` in the evaluator's program.
  Breakdown(const spec::Op& op, const spec::Expr& formula, Program::Id id, Evaluator& evaluator);

  bool At(Position at);

 private:
  struct Answer {
    Position at = {-1, -1};
    bool stands = false;
  };

  bool IsNan(Program::Id id, Position at);
  // The node must be NaN there.
  bool Stands(Program::Id id, Position at);
  bool Trace(const Program::Instruction& node, Position at);

  Program::Id id_;
  Evaluator& evaluator_;
  bool is_possible_;
  std::vector<Answer> answers_;  // The last for each node.
};

// The values of an expression, to whatever precision is asked for.
class ExpressionOracle final : public Oracle {
 public:
  // `formula` is one of `formulas`. A mistake in it calls it `what`.
  ExpressionOracle(Formulas& formulas, const spec::Expr& formula, const char* what);
  // For the one part of `formula` that `id` is.
  ExpressionOracle(Formulas& formulas, const spec::Expr& formula, Program::Id id)
      : formulas_(formulas), formula_(formula), id_(id) {}

  Bounds At(Position at, int tier) override { return formulas_.At(id_, at, tier); }
  Bounds Glance(Position at) override { return formulas_.Glance(id_, at); }
  void Over(const Run& run, Ball<double>* to) override { formulas_.Over(id_, run, to); }
  void Over(const Run& run, Ball<long double>* to) override { formulas_.Over(id_, run, to); }
  Number Approximate(Position at) override;
  Reliability ReliabilityAt(Position at) override;
  Oracle* imaginary() override { return imaginary_.get(); }

 private:
  Formulas& formulas_;
  const spec::Expr& formula_;
  Program::Id id_;
  std::optional<Breakdown> breakdown_;  // Made when it is first needed.
  std::optional<bool> may_break_down_;  // Likewise, for index notation.
  std::unique_ptr<ExpressionOracle> imaginary_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_EXPRESSION_ORACLE_H_
