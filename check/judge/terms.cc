#include "thaw/check/judge/terms.h"

#include <algorithm>
#include <numbers>

namespace thaw::check {

using contract::Box;
using contract::Criterion;
using contract::Judgement;
using contract::Standing;
using spec::Contract;

std::vector<const spec::Expr*> ClausesOf(const Ledger& ledger, size_t output) {
  std::vector<const spec::Expr*> clauses;
  const auto add = [&](const std::optional<spec::Expr>& expr) {
    if (expr) clauses.push_back(&*expr);
  };
  for (const Side side : internal::kBothSides) {
    if (!ledger.row().binding(side)) continue;
    const Contract& contract = ledger.row().contracts(side)[output];
    if (contract.kind == Contract::Kind::kUlp) clauses.push_back(&contract.ulp);
    add(contract.scale);
    for (const int i : ledger.divergences(side)) {
      add(ledger.op().divergences[i].when);
      add(ledger.op().divergences[i].reference);
    }
  }
  return clauses;
}

Terms::Terms(const Contract& contract, Formulas& formulas, Oracle* oracle, const Ledger& ledger,
             const Terms* other)
    : formulas_(formulas),
      ledger_(ledger),
      contract_(contract),
      complex_(ComplexTerms::Of(formulas, contract_)) {
  if (contract_.kind == Contract::Kind::kUlp) {
    ulps_ = formulas.PerElement(contract_.ulp, "ulp bound");
  }
  if (contract_.scale) scale_ = formulas.PerElement(*contract_.scale, "scale");
  if (contract_.kind == Contract::Kind::kLikeLegacy) {
    allowance_ =
        other != nullptr && other->par() != nullptr ? other->allowance_ : std::make_shared<Par>();
  }
  if (contract_.kind != Contract::Kind::kAuto) return;
  const bool is_same = other != nullptr && other->contract_.kind == contract.kind &&
                       other->contract_.accumulate == contract.accumulate &&
                       other->contract_.operands == contract.operands;
  allowance_ = is_same ? other->allowance_ : Allowance::Make(formulas, oracle, contract);
}

Terms::Terms(Side side, Formulas& formulas, Oracle* oracle, const Ledger& ledger,
             const Terms* other)
    : Terms(ledger.row().contracts(side)[formulas.output()], formulas, oracle, ledger, other) {
  doubts_gross_errors_ = is_auto() && side == Side::kNative && ledger.row().has(Side::kLegacy) &&
                         allowance_->may_be_unstable();
  for (const int i : ledger.divergences(side)) {
    const spec::Divergence& divergence = ledger.op().divergences[i];
    exceptions_.push_back({i, divergence.when ? formulas.Condition(*divergence.when) : -1});
    if (!divergence.reference) continue;
    exceptions_.back().reference.emplace(formulas, *divergence.reference, "divergence's reference");
  }
}

Number Terms::WithRounding(Number allowance, Number size) const {
  const internal::DtypeInfo& format = formulas_.format();
  // Legacy's integers are the truth itself, and not some real number rounded.
  if (format.is_integral() && contract_.kind == spec::Contract::Kind::kLikeLegacy) return allowance;
  const Number parts = format.is_complex() ? std::numbers::sqrt2_v<Number> : 1;
  return allowance + parts * format.Ulp(std::fmin(size + allowance, format.max)) / 2;
}

Number Terms::AllowanceAt(Position at) {
  if (!last_allowance_ || last_allowance_->first != at) last_allowance_ = {at, allowance_->At(at)};
  return last_allowance_->second;
}

Criterion Terms::RuleAt(Position at, int tier, Number size, int sides) {
  if (is_auto()) {
    return {.kind = Criterion::Kind::kTolerance,
            .atol = sides * WithRounding(AllowanceAt(at), size)};
  }
  if (has_tolerance()) {
    return {.kind = Criterion::Kind::kTolerance, .rtol = contract_.rtol, .atol = contract_.atol};
  }
  if (ulps_ < 0) return {};
  const auto evaluate = [&](Program::Id id) {
    return tier == kGlance ? formulas_.Glance(id, at) : formulas_.At(id, at, tier);
  };
  Criterion rule = {.kind = Criterion::Kind::kUlp, .ulps = evaluate(ulps_)};
  if (scale_ >= 0) rule.scale = evaluate(scale_);
  return rule;
}

Judgement Terms::Refine(Element got, const std::function<Box(int)>& truth, Position at,
                        int first_tier, int sides) {
  // Errors are reported too, so a vague one is worth one more tier. A rival is judged by them.
  const Number vagueness = is_rival() ? Ledger::kResolution : 0x1p-4;
  Judgement judgement{};
  for (int tier = first_tier; tier < formulas_.tiers(); ++tier) {
    const Box box = truth(tier);
    const Number size = is_auto() ? std::hypot(box.real.middle(), box.imag.middle()) : 0;
    const Criterion rule = RuleAt(at, tier, size, sides);
    judgement = complex_ ? complex_->Judge(got, box, rule, at)
                         : contract::Judge(got.value(), box.real, rule, got.info());
    const Bounds& error = judgement.error;
    const bool vague = (tier <= 0 || is_rival()) &&
                       error.high > error.low + std::max(error.low, Number{1}) * vagueness;
    if (judgement.standing != Standing::kUndecided && !vague) break;
  }
  return judgement;
}

Judgement Terms::Judge(Element got, Oracle& oracle, Position at, bool quickly) {
  const auto truth = [&](int tier) {
    const auto of = [&](Oracle& part) {
      return tier == kGlance ? part.Glance(at) : part.At(at, tier);
    };
    return Box{of(oracle), oracle.imaginary() == nullptr ? Bounds() : of(*oracle.imaginary())};
  };
  return Refine(got, std::cref(truth), at, quickly ? kGlance : 0, /*sides=*/1);
}

Judgement Terms::Judge(Element got, Element standard, Position at) {
  const auto truth = [&](int) { return Box::Exactly(standard.point()); };
  return Refine(got, truth, at, 0, /*sides=*/2);
}

// A condition on elements that are reduced applies if it holds for any of them.
bool Terms::Applies(const Exception& exception, Position at) {
  if (exception.when < 0) return true;
  return formulas_.IsReduced(exception.when)
             ? formulas_.evaluator().HoldsInGroup(exception.when, at.group)
             : formulas_.Holds(exception.when, at);
}

std::vector<int> Terms::Excuses(Element got, Position at) {
  std::vector<int> excuses;
  for (Exception& exception : exceptions_) {
    if (Applies(exception, at) &&
        (!exception.reference ||
         Judge(got, *exception.reference, at).standing != Standing::kBreaks)) {
      excuses.push_back(exception.divergence);
    }
  }
  return excuses;
}

bool Terms::IsKnownWaiver(Position at) {
  bool waived = false;
  for (const Exception& exception : exceptions_) {
    const Bounds when = exception.when < 0 ? Bounds::Exactly(1)
                        : formulas_.IsReduced(exception.when)
                            ? Bounds::Unknown()
                            : formulas_.Glance(exception.when, at);
    if (when.low == 0 && when.high == 0) continue;
    if (!ledger_.HasWaived(exception.divergence)) return false;
    waived |= when.low > 0 && !exception.reference;
  }
  return waived;
}

std::optional<Point> Terms::DeclaredValue(Position at) {
  for (Exception& exception : exceptions_) {
    if (exception.reference && Applies(exception, at)) return exception.reference->ValueAt(at);
  }
  return std::nullopt;
}

}  // namespace thaw::check
