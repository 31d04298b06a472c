#ifndef THAW_CHECK_JUDGE_TERMS_H_
#define THAW_CHECK_JUDGE_TERMS_H_

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "thaw/check/judge/complex_terms.h"
#include "thaw/check/judge/ledger.h"
#include "thaw/check/judge/par.h"
#include "thaw/check/oracle/allowance.h"
#include "thaw/check/oracle/expression_oracle.h"
#include "thaw/dispatch/compare/complex_contract.h"

namespace thaw::check {

// The expressions in the contracts and divergences of a row's sides, which Terms looks for among
// its formulas.
std::vector<const spec::Expr*> ClausesOf(const Ledger& ledger, size_t output);

// What one side is held to in one output of one sample: its contract, and its divergences.
class Terms {
 public:
  // `oracle` may be null. It shares the work of `other` if that has the same `auto`.
  Terms(Side side, Formulas& formulas, Oracle* oracle, const Ledger& ledger, const Terms* other);
  // A contract that no side need have, with no divergences.
  Terms(const spec::Contract& contract, Formulas& formulas, Oracle* oracle, const Ledger& ledger,
        const Terms* other = nullptr);

  // An error that no stable kernel makes in a result of that size, in any dtype.
  static Number Gross(Number size) { return 0x1p-7L * std::max<Number>(size, 1); }

  const spec::Contract& contract() const { return contract_; }
  // Under like_legacy too, whose allowance is a Par.
  bool is_auto() const { return allowance_ != nullptr; }
  bool has_tolerance() const {
    return contract_.kind == spec::Contract::Kind::kTolerance || is_auto();
  }
  Allowance* allowance() const { return allowance_.get(); }
  Par* par() const {
    return contract_.kind == spec::Contract::Kind::kLikeLegacy ? static_cast<Par*>(allowance())
                                                               : nullptr;
  }
  // Whether a gross error may be blamed although `auto` allows it; see Leniency.
  bool doubts_gross_errors() const { return doubts_gross_errors_; }
  // An allowance, with what it then costs to round a result of that size to its dtype.
  Number WithRounding(Number allowance, Number size) const;
  bool is_rival() const { return contract_.kind == spec::Contract::Kind::kNoWorseThanLegacy; }
  bool has_divergences() const { return !exceptions_.empty(); }
  // Negative if the contract has none.
  Program::Id ulps() const { return ulps_; }
  Program::Id scale() const { return scale_; }

  // Raises the precision until there is an answer. With `quickly`, it starts from a glance.
  contract::Judgement Judge(Element got, Oracle& oracle, Position at, bool quickly = false);
  contract::Judgement Judge(Element got, Element standard, Position at);

  // Under `auto`, it needs the size of the true value.
  contract::Criterion RuleAt(Position at, Number size) { return RuleAt(at, 0, size); }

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
                             Position at, int first_tier, int sides);
  // The truth is one side's result if there are two `sides`, and each may use its allowance.
  contract::Criterion RuleAt(Position at, int tier, Number size, int sides = 1);
  Number AllowanceAt(Position at);
  bool Applies(const Exception& exception, Position at);

  Formulas& formulas_;
  const Ledger& ledger_;
  const spec::Contract& contract_;
  std::optional<ComplexTerms> complex_;
  Program::Id ulps_ = -1;
  Program::Id scale_ = -1;
  std::vector<Exception> exceptions_;
  std::shared_ptr<Allowance> allowance_;
  std::optional<std::pair<Position, Number>> last_allowance_;
  bool doubts_gross_errors_ = false;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_TERMS_H_
