#include "thaw/check/oracle/allowance.h"

#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "thaw/check/oracle/measured_allowance.h"
#include "thaw/check/oracle/running_error.h"

namespace thaw::check {
namespace {

// A bound that has broken down holds nothing.
Number Upper(const Bounds& x) {
  return x.is_nan() ? internal::kInfinity : std::max<Number>(x.high, 0);
}

// The derived node at one element, at the first precision that says something of it.
Bounds Settle(Formulas& formulas, Position at) {
  const Bounds glance = formulas.Glance(formulas.derived(), at);
  return glance.is_unknown() ? formulas.At(formulas.derived(), at, 0) : glance;
}

class DerivedAllowance final : public Allowance {
 public:
  DerivedAllowance(Formulas& formulas, const spec::Contract& contract)
      : model_(formulas),
        precision_(formulas.sample(), formulas.output(), contract),
        errors_(formulas, [this](Program& program, const auto& parts) {
          return Derive(program, parts, false);
        }) {}

  Number At(Position at) override { return Upper(Settle(errors_, at)) + floor_; }

  void Over(const Run& run, Number* to) override {
    model_.needs_long_double() ? OverIn<Number>(run, to) : OverIn<double>(run, to);
  }

  Number WithUnderflowAt(Position at) override {
    if (!with_underflow_) {
      with_underflow_.emplace(model_, [this](Program& program, const auto& parts) {
        return Derive(program, parts, true);
      });
    }
    return Upper(Settle(*with_underflow_, at)) + floor_;
  }

  bool IsIn(Peril peril, Position at) override {
    const auto derive = [&](Program& program, const std::vector<Program::Id>& parts) {
      Derivation nodes(program);
      return DerivePeril(peril, nodes, parts, precision_);
    };
    const Bounds share = Settle(perils_.try_emplace(peril, model_, derive).first->second, at);
    // Only what is surely so excuses a side whatever the other does.
    return peril == Peril::kOrder ? share.low > 1 : !(share.high <= 1);
  }

  bool may_be_unstable() const override { return !is_sum_of_products_; }
  bool is_flooded() const override { return is_flooded_; }
  bool weighs_huge_values() const override { return weighs_huge_values_; }

 private:
  template <typename T>
  void OverIn(const Run& run, Number* to) {
    std::array<Ball<T>, Run::kLongest> errors;
    errors_.Over(errors_.derived(), run, errors.data());
    for (int64_t i = 0; i < run.count; ++i) {
      to[i] = errors[i].finite() ? std::max<Number>(errors[i].high(), 0) + floor_ : -1;
    }
  }

  Program::Id Derive(Program& program, const std::vector<Program::Id>& parts, bool underflows) {
    Derivation nodes(program);
    Linearity linearity(nodes, parts);
    RunningError errors(nodes, linearity, precision_, underflows);
    Program::Id bound = Derivation::kNone;
    for (const Program::Id part : parts) bound = nodes.Plus(bound, errors.Bound(part));
    is_sum_of_products_ = linearity.is_sum_of_products();
    const auto is_twiddle = [&](Program::Id id) { return nodes.TwiddleOf(id).has_value(); };
    const auto is_unbounded = [&](Program::Id id) {
      Number total = 0;
      const auto fits = [&](Number x) {
        return (total += std::fabs(x)) < precision_.working.max / 2;
      };
      return nodes.TensorOf(id) != nullptr && !AllNumbers(*nodes.TensorOf(id), fits);
    };
    is_flooded_ = nodes.Any(parts[0], is_twiddle) && nodes.Any(parts[0], is_unbounded);
    floor_ = static_cast<Number>(model_.terms() * std::ssize(parts)) * FloorOfTerm(nodes, parts);
    const Program::Id is_exact = linearity.IsExact(precision_);
    return nodes.OrZero(
        is_exact == Derivation::kNone ? bound : nodes.Choose(is_exact, Derivation::kNone, bound));
  }

  // The least normal number. But a kernel shifts an exponential by its row's maximum, which the
  // formula need not, and it may keep operands in a narrow range. A factor that then underflows
  // takes with it the element that it multiplies.
  Number FloorOfTerm(Derivation& nodes, const std::vector<Program::Id>& parts) {
    const auto is_exponential = [&](Program::Id id) {
      const Primitive operation = nodes.Node(id).operation;
      return operation == Primitive::kExp || operation == Primitive::kExp2;
    };
    const auto is_fold = [&](Program::Id id) { return nodes.FoldOf(id).has_value(); };
    const bool weighs = nodes.Any(parts[0], is_exponential) && nodes.Any(parts[0], is_fold);
    Number least = weighs ? precision_.working.min_normal : 0;
    if (const std::optional<Precision::Format>& format = precision_.operands) {
      const auto is_wider = [&](Program::Id id) {
        const TensorBase* tensor = nodes.TensorOf(id);
        if (tensor == nullptr) return false;
        const internal::DtypeInfo& own = internal::DtypeInfo::Of(tensor->dtype());
        return own.min_normal * own.epsilon < 2 * format->min_normal * format->unit;
      };
      if (weighs || nodes.Any(parts[0], is_wider))
        least = std::max(least, 2 * format->min_normal * format->unit);
    }
    if (least == 0) return precision_.working.min_normal;
    Number largest = 1;
    Number total = 0;
    const auto note = [&](Program::Id id) {
      const TensorBase* tensor = nodes.TensorOf(id);
      return tensor != nullptr && !AllNumbers(*tensor, [&](Number x) {
               if (std::isfinite(x)) {
                 largest = std::max(largest, std::fabs(x));
                 total += std::fabs(x);
               }
               return true;
             });
    };
    nodes.Any(parts[0], note, [&](Program::Id id) { return !is_exponential(id); });
    weighs_huge_values_ = weighs && total > precision_.working.max / 2;
    return std::max(least * largest, precision_.working.min_normal);
  }

  Formulas& model_;
  Precision precision_;
  bool is_sum_of_products_ = false;
  bool is_flooded_ = false;
  bool weighs_huge_values_ = false;
  Number floor_ = 0;
  Formulas errors_;  // Making it sets those above.
  std::optional<Formulas> with_underflow_;
  std::map<Peril, Formulas> perils_;
};

}  // namespace

std::unique_ptr<Allowance> Allowance::Make(Formulas& formulas, Oracle* oracle,
                                           const spec::Contract& contract) {
  if (formulas.sample().op->reference.empty())
    return MakeMeasuredAllowance(formulas, oracle, contract);
  return std::make_unique<DerivedAllowance>(formulas, contract);
}

}  // namespace thaw::check
