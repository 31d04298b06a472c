#ifndef THAW_CHECK_JUDGE_TERMS_H_
#define THAW_CHECK_JUDGE_TERMS_H_

#include <functional>
#include <optional>
#include <vector>

#include "thaw/check/judge/complex_terms.h"
#include "thaw/check/judge/ledger.h"
#include "thaw/check/oracle/expression_oracle.h"
#include "thaw/dispatch/compare/complex_contract.h"

namespace thaw::check {

// The expressions in the contracts and divergences of a row's sides, which Terms looks for among
// its formulas.
std::vector<const spec::Expr*> ClausesOf(const Ledger& ledger, size_t output);

// What one side is held to in one output of one sample: its contract, and its divergences.
class Terms {
 public:
  Terms(Side side, Formulas& formulas, const Ledger& ledger);

  const spec::Contract& contract() const { return contract_; }
  bool has_tolerance() const { return contract_.kind == spec::Contract::Kind::kTolerance; }
  bool is_rival() const { return contract_.kind == spec::Contract::Kind::kNoWorseThanLegacy; }
  bool has_divergences() const { return !exceptions_.empty(); }
  // Negative if the contract has none.
  Program::Id ulps() const { return ulps_; }
  Program::Id scale() const { return scale_; }

  // Raises the precision until there is an answer. With `quickly`, it starts from a glance.
  contract::Judgement Judge(Element got, Oracle& oracle, Position at, bool quickly = false);
  contract::Judgement Judge(Element got, Element standard, Position at);

  contract::Criterion RuleAt(Position at) { return RuleAt(at, 0); }

  // The divergences that allow `got` here.
  std::vector<int> Excuses(Element got, Position at);

  // Whether any value is surely waived here, and none can show a divergence that has not been seen.
  bool IsKnownWaiver(Position at);

  // By the first divergence that applies here and has a reference of its own.
  std::optional<Point> DeclaredValue(Position at);

 private:
  static constexpr int kGlance = -1;  // The tier before the first.

  // A divergence.
  struct Exception {
    int divergence;
    Program::Id when;  // Negative if it always applies.
    std::optional<ExpressionOracle> reference = std::nullopt;
  };

  contract::Judgement Refine(Element got, const std::function<contract::Box(int tier)>& truth,
                             Position at, int first_tier);
  contract::Criterion RuleAt(Position at, int tier);
  bool Applies(const Exception& exception, Position at);

  Formulas& formulas_;
  const Ledger& ledger_;
  const spec::Contract& contract_;
  std::optional<ComplexTerms> complex_;
  Program::Id ulps_ = -1;
  Program::Id scale_ = -1;
  std::vector<Exception> exceptions_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_TERMS_H_
