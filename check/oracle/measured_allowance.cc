#include "thaw/check/oracle/measured_allowance.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "thaw/check/oracle/running_error.h"

namespace thaw::check {
namespace {

// A larger move would measure the function's shape, and not its slope.
constexpr Number kLargestMove = 0x1p-6;
// The chance that so many random moves all happen to cancel to a fortieth is below 1e-10.
constexpr int kRandomMoves = 6;

// A guess at the terms of one result: it sums over the axes that it lacks, and may along its own.
Number GuessTerms(const Sample& sample, const Output& output) {
  const spec::Kind kind = sample.op->kind;
  if (kind == spec::Kind::kElementwise) return 1;
  std::map<std::string, int64_t> lacked;
  for (const Input& input : sample.inputs) {
    for (const Axis& axis : input.axes) lacked[axis.name] = std::max(lacked[axis.name], axis.size);
  }
  Number own = 0;
  for (const Axis& axis : output.axes) {
    lacked.erase(axis.name);
    const bool is_batch =
        kind == spec::Kind::kReduction || axis.name.starts_with(internal::kEllipsis);
    if (!is_batch) own += static_cast<Number>(axis.size);
  }
  Number product = 1;
  for (const auto& [name, size] : lacked)
    product *= static_cast<Number>(std::max<int64_t>(size, 1));
  return std::min(product, static_cast<Number>(sample.size())) + own;
}

class MeasuredAllowance final : public Allowance {
 public:
  MeasuredAllowance(Formulas& formulas, Oracle* oracle, const spec::Contract& contract)
      : formulas_(formulas),
        oracle_(oracle),
        precision_(formulas.sample(), formulas.output(), contract),
        terms_(GuessTerms(formulas.sample(), formulas.sample().outputs[formulas.output()])),
        share_(terms_ * precision_.per_term() +
               2 * (kFunctionUnits + kInputUnits) * precision_.working.unit +
               (precision_.operands ? 4 * precision_.operands->unit : 0)) {}

  Number At(Position at) override {
    if (oracle_ == nullptr) return internal::kInfinity;
    if (allowed_.empty()) Measure();
    return allowed_[formulas_.frame().output(at)];
  }

  void Over(const Run& run, Number* to) override {
    Position at = run.start;
    for (int64_t i = 0; i < run.count; ++i, ++(formulas_.frame().flat ? at.group : at.member))
      to[i] = At(at);
  }

  Number WithUnderflowAt(Position at) override { return At(at); }

  // Nothing is known of the values on the way, so the inputs stand for them.
  bool IsIn(Peril peril, Position at) override {
    if (peril == Peril::kOrder) {
      const Number terms = At(at) / share_ / std::sqrt(terms_);
      return terms_ > 1 && std::isfinite(terms) && terms > precision_.accumulate.max / 4;
    }
    if (!extremity_) extremity_ = Extremity();
    // A product of three of them leaves the range, or one of four does.
    return std::pow(*extremity_, peril == Peril::kOverflow ? 3 : 4) >
           1 / precision_.working.min_normal;
  }

  bool may_be_unstable() const override { return false; }

 private:
  // The greatest magnitude among the finite inputs that are not zero, or among their reciprocals.
  Number Extremity() const {
    Number most = 1;
    const auto note = [&](Number x) {
      if (std::isfinite(x) && x != 0) most = std::max({most, std::fabs(x), 1 / std::fabs(x)});
      return true;
    };
    for (const Input& input : formulas_.sample().inputs) {
      if (input.tensor() == nullptr) note(internal::AsPoint(input.value).modulus());
      if (input.tensor() != nullptr && !input.blank) AllNumbers(*input.tensor(), note);
    }
    return most;
  }

  // Random moves add up as the square root of the terms, and errors that agree in sign need not.
  void Measure() {
    const Number move = std::min(share_, kLargestMove);
    const TensorBase truths = oracle_->WithInputsMoved(0, 0);
    allowed_.assign(truths.numel(), 0);
    Number greatest = 0;
    bool scales_with_input = HasOneRealInput();
    for (int turn = 0; turn <= kRandomMoves; ++turn) {
      const TensorBase moved = oracle_->WithInputsMoved(static_cast<double>(move), turn);
      const Number factor =
          share_ / move * (turn == 0 ? 1 : std::max<Number>(std::sqrt(terms_), 2));
      for (int64_t i = 0; moved.defined() && i < truths.numel(); ++i) {
        const Number size = PointAt(truths, i).modulus();
        const Number gap = (PointAt(moved, i) - PointAt(truths, i)).modulus();
        if (!std::isfinite(gap)) continue;
        allowed_[i] = std::max(allowed_[i], factor * gap + share_ * size);
        greatest = std::max(greatest, size);
        scales_with_input &= turn > 0 || gap <= 2 * move * size + move * greatest / 16;
        scales_with_input &= turn > 0 || gap >= move * size / 2;
      }
    }
    // Such a call may be a transform, whose error is spread over all its results.
    const Number in_norm =
        scales_with_input && terms_ > 1 && truths.numel() > 1
            ? kInputUnits * std::log2(4 * terms_) * precision_.working.unit * greatest
            : 0;
    for (Number& each : allowed_) each += in_norm + terms_ * precision_.working.min_normal;
  }

  bool HasOneRealInput() const {
    const auto is_real = [](const Input& input) {
      return input.tensor() != nullptr && !input.blank &&
             !internal::IsIntegral(input.tensor()->dtype());
    };
    const Sample& sample = formulas_.sample();
    return sample.op->kind == spec::Kind::kCustom &&
           std::ranges::count_if(sample.inputs, is_real) == 1;
  }

  Formulas& formulas_;
  Oracle* oracle_;
  Precision precision_;
  Number terms_;
  Number share_;                 // Of each input, that it may be moved by.
  std::vector<Number> allowed_;  // By offset.
  std::optional<Number> extremity_;
};

}  // namespace

std::unique_ptr<Allowance> MakeMeasuredAllowance(Formulas& formulas, Oracle* oracle,
                                                 const spec::Contract& contract) {
  return std::make_unique<MeasuredAllowance>(formulas, oracle, contract);
}

}  // namespace thaw::check
