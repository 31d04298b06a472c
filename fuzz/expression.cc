#include <stdexcept>

#include "thaw/codegen/cpp_expr.h"
#include "thaw/codegen/term.h"
#include "thaw/fuzz/readers.h"
#include "thaw/spec/read_formulas.h"

namespace thaw::fuzz {
namespace {

// It has a name of each kind.
const spec::Op& OpOfEveryName() {
  static const spec::Declarations kDeclarations = spec::ParseDeclarations({{"ops.yaml", R"yaml(
namespace: fuzz
ops:
  - func: >
      f(Tensor a, Tensor b, Tensor pick, Tensor(a!) state, int[] stride, float p, int? n, bool flag,
      Tensor? bias, Tensor[] xs, str? mode) -> Tensor
    dtypes: [float32]
    types: {pick: int64}
    shapes: {a: [..., M, K], b: [K, N], pick: [M], state: [..., N], out: [..., M, N], bias: [N],
             xs: ["L[t]"]}
    domain: {mode: [sum, max]}
    reference: {"out[i, j]": "sum(k < K, a[i, k] * b[k, j])", state: state + 1}
    dispatch: {CPU: {native: f()}}
)yaml"}});
  return *kDeclarations.ops()[0];
}

// Printing adds parentheses, so what it gives may be past a limit.
void ExpectToPrintBack(const spec::Expr& expr, const spec::Scope& scope) {
  const std::string printed = to_string(expr);
  std::string again = printed;
  try {
    again = to_string(spec::ParseExpr({printed, {}}, scope));
  } catch (const Error&) {
    return;
  }
  if (again != printed) throw std::logic_error(printed + " prints as " + again);
}

// Whether `read` accepts its input.
template <typename Read>
bool Accepts(const Read& read) try {
  read();
  return true;
} catch (const spec::DeclarationError&) {
  return false;
}

}  // namespace

void FuzzExpression(std::string_view bytes) {
  spec::Op op = OpOfEveryName();
  const spec::Node node = spec::Node::Of({std::string(bytes), {}});
  const spec::FormulaReader formulas(op, op.scope());
  const bool is_plain = Accepts([&] {
    const spec::Expr expr = spec::ParseExpr({std::string(bytes), {}}, op.scope());
    ExpectToPrintBack(expr, op.scope());
    if (Accepts([&] { spec::CheckFrontCanCompute(expr, /*may_count=*/false); })) {
      codegen::FrontNumber(expr);
    }
  });
  const bool is_claim = Accepts([&] { formulas.Claim(node); });
  const auto write_term = [&] { codegen::TermWriter(op).Term(formulas.Number(node, "", {"out"})); };
  if (is_plain || is_claim) {
    Accepts(write_term);
  } else {
    write_term();
  }
}

}  // namespace thaw::fuzz
