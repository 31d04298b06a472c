#include "thaw/check/cases/fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "thaw/check/cases/recipes.h"
#include "thaw/check/oracle/front_value.h"

namespace thaw::check {
namespace {

using spec::Expr;
using spec::Operation;

constexpr int64_t kFarthestValue = int64_t{1} << 40;
constexpr int64_t kNearValues = 32;    // On either side: enough for an odd size, or a prime.
constexpr int64_t kNearMultiples = 8;  // Likewise, for a size that has two factors to meet.
constexpr double kChiefWeight = 16;

bool IsWholeName(const spec::Op& op, const std::string& name) {
  const spec::Argument* argument = op.FindArgument(name);
  return argument != nullptr ? argument->type == spec::Type::kInt
                             : std::ranges::count(op.symbols, name) > 0;
}

// False if `expr` asks about a tensor.
bool CollectWholeNames(const spec::Op& op, const Expr& expr, std::vector<std::string>& names) {
  if (expr.operation == Operation::kElement || expr.operation == Operation::kTensors) return false;
  const bool is_name = expr.operation == Operation::kScalar || expr.operation == Operation::kSymbol;
  if (is_name && IsWholeName(op, expr.text) && std::ranges::count(names, expr.text) == 0) {
    names.push_back(expr.text);
  }
  return std::ranges::all_of(
      expr.operands, [&](const Expr& operand) { return CollectWholeNames(op, operand, names); });
}

}  // namespace

// Each step takes an unmet condition, and moves the one name that meets it most cheaply and breaks
// no other. If every move breaks another, it takes the cheapest, and leaves that to a later step.
class Fitter::Search {
 public:
  Search(const Fitter& fitter, Sample& sample, const Wish& wish, Random& random)
      : op_(*fitter.op_),
        conditions_(fitter.conditions_),
        sample_(sample),
        wish_(wish),
        random_(random) {}

  void Run() && {
    for (size_t steps = 2 * conditions_.size(); steps > 0; --steps) {
      const auto unmet =
          std::ranges::find_if(conditions_, [&](const Condition& each) { return !Holds(each); });
      if (unmet == conditions_.end() || !Meet(*unmet)) return;
    }
  }

 private:
  struct Move {
    double cost;
    const std::string* name;
    int64_t value;
  };

  Value* ArgumentNamed(const std::string& name) const {
    const spec::Argument* argument = op_.FindArgument(name);
    return argument == nullptr ? nullptr : &sample_.inputs[argument - op_.arguments.data()].value;
  }

  // Nothing for None.
  std::optional<int64_t> Get(const std::string& name) const {
    const auto symbol = sample_.symbols.find(name);
    if (symbol != sample_.symbols.end()) return symbol->second;
    const auto* integer = std::get_if<int64_t>(ArgumentNamed(name));
    return integer == nullptr ? std::nullopt : std::optional(*integer);
  }

  void Set(const std::string& name, int64_t value) {
    if (sample_.symbols.contains(name)) sample_.symbols[name] = value;
    if (Value* argument = ArgumentNamed(name)) *argument = value;
  }

  bool Holds(const Condition& condition) const {
    using enum Condition::Kind;
    if (condition.kind == kIsSize) return FrontSize(sample_, *condition.expr) >= wish_.least_size;
    const std::optional<internal::Real> value = FrontValue(sample_, *condition.expr);
    if (!value || condition.kind == kHolds) return value && *value;
    const std::optional<int64_t> own = Get(condition.bounded);
    if (!own) return true;
    return condition.kind == kIsBelow ? *value <= internal::Real(*own)
                                      : *value >= internal::Real(*own);
  }

  // The values of an expression's parts: what a name may have to equal, divide or be a multiple of.
  void CollectParts(const Expr& expr, std::set<int64_t>& parts) const {
    if (expr.Is(spec::OperationClass::kMember) || expr.operation == Operation::kList) return;
    const int64_t value = FrontSize(sample_, expr);
    if (value > -kFarthestValue && value < kFarthestValue) parts.insert(std::abs(value));
    for (const Expr& operand : expr.operands) CollectParts(operand, parts);
  }

  static std::vector<int64_t> Candidates(int64_t now, const std::set<int64_t>& parts) {
    std::vector<int64_t> values;
    for (int64_t step = -kNearValues; step <= kNearValues; ++step) values.push_back(now + step);
    for (int64_t power = 1; power < kFarthestValue; power *= 2) {
      values.insert(values.end(), {power, now / power});
    }
    const int64_t root = std::llround(std::sqrt(std::abs(now)));
    values.push_back(root * root);
    for (const int64_t part : parts) {
      values.insert(values.end(), {part - 1, part + 1, now - part, now + part, now + part + 1});
      for (int64_t k = 1; k <= kNearMultiples && part > 0; ++k) {
        values.insert(values.end(),
                      {part * k, part / k, (now / part + k) * part, (now / part + 1 - k) * part});
      }
    }
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
  }

  // The cost of a move is the ratio between the two values, weighed at random so that the same
  // name does not always give way.
  std::vector<Move> Moves(const Condition& condition) {
    std::set<int64_t> parts;
    CollectParts(*condition.expr, parts);
    if (const auto own = condition.bounded.empty() ? std::nullopt : Get(condition.bounded)) {
      parts.insert(std::clamp<int64_t>(*own, 0, kFarthestValue));
    }
    std::vector<Move> moves;
    for (const std::string& name : condition.names) {
      const std::optional<int64_t> given = Get(name);
      if (!given || wish_.fixed.contains(name)) continue;
      const int64_t now = std::clamp(*given, -kFarthestValue, kFarthestValue);
      const auto domain = op_.domain.find(name);
      // A size stays positive, or else N % 32 == 0 would always be met with no elements.
      spec::Range range = {sample_.symbols.contains(name) ? 1.0 : -kFarthestValue, kFarthestValue};
      if (domain != op_.domain.end()) {
        range = {std::max(range.low, domain->second.low),
                 std::min(range.high, domain->second.high)};
      }
      const double weight =
          (name == wish_.chief ? kChiefWeight : 1) * (1 + 3 * static_cast<double>(random_.Unit()));
      const double place = std::asinh(static_cast<double>(now));
      for (const int64_t value : Candidates(now, parts)) {
        const auto x = static_cast<double>(value);
        if (value == *given || x < range.low || x > range.high) continue;
        moves.push_back({weight * std::fabs(std::asinh(x) - place), &name, value});
      }
    }
    std::ranges::stable_sort(moves, {}, &Move::cost);
    return moves;
  }

  bool Meet(const Condition& condition) {
    std::vector<const Condition*> met;
    for (const Condition& other : conditions_) {
      if (Holds(other)) met.push_back(&other);
    }
    std::optional<Move> fallback;
    for (const Move& move : Moves(condition)) {
      const int64_t before = Get(*move.name).value_or(0);
      Set(*move.name, move.value);
      if (Holds(condition)) {
        if (std::ranges::all_of(met, [&](const Condition* other) { return Holds(*other); })) {
          return true;
        }
        if (!fallback) fallback = move;
      }
      Set(*move.name, before);
    }
    if (fallback) Set(*fallback->name, fallback->value);
    return fallback.has_value();
  }

  const spec::Op& op_;
  const std::vector<Condition>& conditions_;
  Sample& sample_;
  const Wish& wish_;
  Random& random_;
};

Fitter::Fitter(const spec::Op& op) : op_(&op) {
  using enum Condition::Kind;
  for (const spec::Requirement& requirement : op.requirements) Add(kHolds, requirement.condition);
  for (const std::string& tensor : op.tensors()) {
    const std::optional<spec::Shape>& shape = op.ShapeOf(tensor);
    for (size_t e = 0; shape && e < shape->size(); ++e) {
      if ((*shape)[e].kind == spec::Extent::Kind::kExpr) Add(kIsSize, (*shape)[e].expr);
    }
  }
  for (const auto& [key, ends] : op.computed_ends) {
    if (!IsWholeName(op, key)) continue;
    if (ends.low) Add(kIsBelow, *ends.low, key);
    if (ends.high) Add(kIsAbove, *ends.high, key);
  }
  // The sampler's own attempts serve an op whose conditions are on scalars alone.
  const std::vector<std::string> variables = ShapeVariables(op);
  const auto reads_size = [&](const Condition& condition) {
    return std::ranges::find_first_of(condition.names, variables) != condition.names.end();
  };
  if (std::ranges::none_of(conditions_, reads_size)) conditions_.clear();
}

void Fitter::Add(Condition::Kind kind, const Expr& expr, const std::string& bounded) {
  if (kind == Condition::Kind::kHolds && expr.operation == Operation::kAnd) {
    for (const Expr& operand : expr.operands) Add(kind, operand);
    return;
  }
  Condition condition = {kind, &expr, bounded, {}};
  if (!bounded.empty()) condition.names.push_back(bounded);
  if (!expr.reads.reduction && CollectWholeNames(*op_, expr, condition.names) &&
      !condition.names.empty()) {
    conditions_.push_back(std::move(condition));
  }
}

void Fitter::Fit(Sample& sample, const Wish& wish, Random& random) const {
  Search(*this, sample, wish, random).Run();
}

}  // namespace thaw::check
