#include "thaw/check/oracle/oracle.h"

#include "thaw/check/oracle/expression_oracle.h"
#include "thaw/check/oracle/given_oracle.h"

namespace thaw::check {

Consultation Consult(const Sample& sample, const Invoke& invoke) {
  if (sample.op->reference_call) return ConsultCall(sample, invoke);
  if (sample.op->reference.empty()) return {};
  return {.oracle = [](Formulas& formulas) {
    const spec::Expr& formula = formulas.sample().op->reference[formulas.output()];
    return std::make_unique<ExpressionOracle>(formulas, formula, "reference");
  }};
}

bool AnswersEveryCase(const spec::Op& op) { return !op.reference.empty(); }

bool HasIndices(const spec::Op& op) {
  bool found = false;
  const auto look = [&](const std::optional<spec::Expr>& expr) {
    found |= expr && expr->reads.indexed;
  };
  for (const spec::Expr& reference : op.reference) found |= reference.reads.indexed;
  for (const spec::Divergence& divergence : op.divergences) {
    look(divergence.when);
    look(divergence.reference);
  }
  for (const spec::Row& row : op.rows) {
    for (const Side side : internal::kBothSides) {
      for (const spec::Contract& contract : row.contracts(side)) {
        found |= contract.ulp.reads.indexed;
        look(contract.scale);
      }
    }
  }
  return found;
}

const spec::Expr* DistributionOf(const spec::Op& op, size_t output) {
  const bool says = !op.reference.empty() && spec::IsDistribution(op.reference[output]);
  return says ? &op.reference[output] : nullptr;
}

bool IsDrawn(const spec::Op& op, const spec::Row& row, size_t output) {
  if (AnswersEveryCase(op)) return DistributionOf(op, output) != nullptr;
  const Side side = row.has(Side::kNative) ? Side::kNative : Side::kLegacy;
  return row.contracts(side)[output].kind == spec::Contract::Kind::kDistribution;
}

}  // namespace thaw::check
