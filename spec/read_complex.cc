// Whether an expression makes sense depends on which of its names are complex, and so on the row.

#include <algorithm>
#include <functional>

#include "thaw/spec/complex.h"
#include "thaw/spec/read.h"

namespace thaw::spec {
namespace {

bool HasComplexFunction(const Expr& expr) {
  return expr.Is(OperationClass::kComplex) ||
         std::ranges::any_of(expr.operands, HasComplexFunction);
}

bool HasComplexNumbers(const Op& op) {
  bool found = false;
  const auto look = [&](const std::optional<Expr>& expr) {
    found = found || (expr && HasComplexFunction(*expr));
  };
  for (const Part& part : op.where) found = found || HasComplexFunction(part.expr);
  for (const Postcondition& entry : op.ensures) look(entry.condition);
  for (const Divergence& divergence : op.divergences) {
    look(divergence.when);
    look(divergence.reference);
  }
  const std::vector<std::string> tensors = op.tensors();
  for (const Row& row : op.rows) {
    found = found || is_complex(row.dtype);
    for (const std::string& name : tensors)
      found = found || is_complex(op.DtypeOf(name, row.dtype));
    for (const Side side : internal::kBothSides) {
      for (const Contract& contract : row.contracts(side)) {
        found = found || HasComplexFunction(contract.ulp);
        look(contract.scale);
      }
    }
  }
  return found || std::ranges::any_of(op.reference, HasComplexFunction);
}

void CheckComplexInRow(const Op& op, const Row& row) {
  const std::vector<std::string> outputs = op.outputs();
  const bool has_complex_output = std::ranges::any_of(
      outputs, [&](const std::string& name) { return is_complex(op.DtypeOf(name, row.dtype)); });
  std::vector<Part> where = op.where;
  Realiser realiser(op, row.dtype, where);
  for (size_t output = 0; output < op.reference.size(); ++output) realiser.RewriteReference(output);
  for (const Divergence& divergence : op.divergences) {
    if (!divergence.reference || !divergence.Covers(row)) continue;
    if (has_complex_output) {
      realiser.Rewrite(*divergence.reference);
    } else {
      realiser.RewriteReal(*divergence.reference, "the reference of a real result");
    }
  }
  Realiser of_results(op, row.dtype, where, Realiser::Results::kGiven);
  for (const Postcondition& entry : op.ensures) {
    if (entry.condition) of_results.RewriteReal(*entry.condition, "a condition");
  }
}

// One front serves every row, so a Scalar is taken to be complex if it is in any.
void RewriteForTheFront(Op& op) {
  const auto complex = std::ranges::find_if(op.rows, is_complex, &Row::dtype);
  const auto rewrite = [&](Expr& expr, std::string_view what) {
    if (complex == op.rows.end() && !HasComplexFunction(expr)) return;
    std::vector<Part> where;
    Realiser realiser(op, complex == op.rows.end() ? Dtype::kFloat64 : complex->dtype, where);
    expr = realiser.RewriteReal(expr, what);
    if (!where.empty()) FailAt(expr.at, {"expected a shorter expression in complex numbers here"});
  };
  const auto rewrite_shape = [&](Shape& shape) {
    for (Extent& extent : shape) rewrite(extent.expr, "a size");
  };
  for (Requirement& requirement : op.requirements) rewrite(requirement.condition, "a condition");
  for (auto& [name, condition] : op.written) rewrite(condition, "a condition");
  for (DecidedSize& size : op.decided) rewrite(size.capacity, "a size");
  for (auto& [name, ends] : op.computed_ends) {
    if (ends.low) rewrite(*ends.low, "an end of a domain");
    if (ends.high) rewrite(*ends.high, "an end of a domain");
  }
  for (Argument& argument : op.arguments) {
    if (argument.shape) rewrite_shape(*argument.shape);
  }
  for (Result& result : op.results) {
    if (result.shape) rewrite_shape(*result.shape);
  }
}

}  // namespace

void ReadComplex(Op& op) {
  RewriteForTheFront(op);
  op.has_complex = HasComplexNumbers(op);
  if (!op.has_complex) return;
  if (op.kind == Kind::kRandom) {
    FailAt(op.schema.at, {"kind: random has no complex numbers; declare the real and imaginary ",
                          "parts as a dimension of size 2"});
  }
  WithRealClauses(op);
  for (const Row& row : op.rows) CheckComplexInRow(op, row);
}

}  // namespace thaw::spec
