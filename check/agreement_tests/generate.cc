// Prints the definitions for compiled.h.

#include <cstdio>

#include "thaw/check/agreement_tests/expressions.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/term.h"

int main() {
  using thaw::codegen::Lines;
  constexpr int kExpressions = 400;
  thaw::codegen::TermWriter writer(thaw::check::ExpressionOp());
  std::vector<std::string> terms;
  std::vector<std::string> cases;
  for (int i = 0; i < kExpressions; ++i) {
    const thaw::spec::Expr expr = thaw::check::DrawExpression(i).expr;
    terms.push_back(writer.Term(expr) + ",");
    if (expr.Is(thaw::spec::OperationClass::kConversion)) continue;
    cases.push_back(
        thaw::internal::Concat({"case ", i, ": return ", thaw::codegen::FrontNumber(expr), ";"}));
  }
  const std::string code = thaw::codegen::Fill(
      R"(
#include "thaw/check/agreement_tests/compiled.h"
#include "thaw/dispatch/front_arguments.h"

namespace thaw::check {

using namespace internal;
namespace front = internal;

${definitions}

std::span<const internal::Term> CompiledTerms() {
  static constexpr internal::Term kTerms[] = {
      ${terms}
  };
  return kTerms;
}

std::optional<front::Real> FrontScope::Evaluate(int index) const {
  switch (index) {
    ${cases}
    default: return std::nullopt;
  }
}

}  // namespace thaw::check
)",
      {{"definitions", writer.Definitions()}, {"terms", Lines(terms)}, {"cases", Lines(cases)}});
  return std::fputs(code.c_str(), stdout) < 0 ? 1 : 0;
}
