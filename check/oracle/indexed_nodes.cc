// The nodes of an IndexedProgram, each in the form that is quickest to evaluate.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "thaw/check/oracle/indexed_program.h"
#include "thaw/check/oracle/interval.h"

namespace thaw::check {
namespace {

using enum Primitive;

// Two of them multiply within 64 bits.
constexpr int64_t kLargestDenominator = int64_t{1} << 30;

bool RoundsToWhole(Primitive operation) { return operation >= kFloor && operation <= kRint; }

}  // namespace

Program::Id IndexedProgram::Emit(Instruction node) {
  if (const std::optional<Id> folded = Fold(node)) return *folded;
  if (const std::optional<Id> folded = FoldAffine(node)) return *folded;
  const Id a = node.operands[0];
  if (RoundsToWhole(node.operation)) {
    if (nodes()[a].whole) return a;
    // One division is exact wherever its result is whole. No precision shows that 30 * 0.1 is.
    if (const std::optional<Fraction> x = FractionOf(a)) {
      node.operands[0] = Emit(kDivide, x->numerator, Constant(x->denominator));
      if (const std::optional<Id> folded = Fold(node)) return *folded;
      node.whole = true;
    }
  }
  if (node.operation == kSinPi || node.operation == kCosPi) {
    if (const std::optional<Id> cell = Tabulate(node.operation, a)) return *cell;
  } else if (node.operation == kSin || node.operation == kCos) {
    const std::optional<Id> half_turns = facts(a).variables != 0 ? OverPi(a) : std::nullopt;
    const Primitive function = node.operation == kSin ? kSinPi : kCosPi;
    if (const auto cell = half_turns ? Tabulate(function, *half_turns) : std::nullopt) return *cell;
  }
  const auto whole = [&](Id id) { return id < 0 || nodes()[id].whole; };
  const bool keeps_whole = (node.operation >= kAbs && node.operation <= kWrappedPower) ||
                           node.operation == kWrap || node.operation == kSelect;
  const Id b = node.operands[1];
  const bool is_remainder =
      node.operation == kFmod && nodes()[b].operation == kConstant && nodes()[b].value != 0;
  node.whole |= is_remainder && std::ranges::all_of(node.operands, whole);
  node.whole |= keeps_whole && std::ranges::all_of(node.operands, whole);
  node.whole |= (node.operation >= kIsNan && node.operation <= kEqual) ||
                (node.operation >= kAnd && node.operation <= kXor);
  return Enter(std::move(node));
}

Program::Id IndexedProgram::Enter(Instruction node) {
  const Id id = Program::Emit(std::move(node));
  if (id == std::ssize(facts_)) facts_.push_back(FactsOf(nodes()[id]));
  return id;
}

IndexedProgram::Facts IndexedProgram::FactsOf(const Instruction& node) const {
  Facts all;
  const auto add = [&](Id id, Variables bound = 0) {
    if (id < 0) return;
    all.variables |= facts(id).variables & ~bound;
    all.recurs |= facts(id).recurs;
    all.reads_result |= facts(id).reads_result;
    all.is_safe &= facts(id).is_safe;
    all.weight += facts(id).variables == 0 ? 1 : facts(id).weight;
  };
  add(node.operands[0]);
  add(node.operands[1]);
  add(node.operands[2], node.operation == kRange ? Only(loops_[node.input].variable) : 0);
  bool is_heavy =
      node.operation == kRange || (node.operation < kAdd && node.operation != kExp2 &&
                                   node.operation != kFmod && !RoundsToWhole(node.operation));
  if (node.operation == kAffine) {
    for (int variable = 0; variable < kVariables; ++variable) {
      if (forms_[node.input].slopes[variable] != 0) all.variables |= Only(variable);
    }
  } else if (node.operation == kLoad || node.operation == kCell) {
    const Access& access = accesses_[node.input];
    for (const Id index : access.indices) add(index);
    if (access.at_point) all.variables |= Only(kPointVariable);
    if (node.operation == kLoad) {
      all.reads_result |= sources_[access.from].output >= 0;
    } else {
      const Table& table = tables_[access.from];
      all.recurs |= table.cycle >= 0;
      all.reads_result |= table.body >= 0 && facts(table.body).reads_result;
      // A hoisted loop has variables of its own, which another formula's indices would clash with.
      is_heavy = table.name.empty() && table.period == 0;
    }
  }
  all.is_safe &= node.operation != kLoad && node.operation != kCell && node.operation != kRange;
  all.weight = is_heavy ? kHeavy : std::min(all.weight, kHeavy);
  return all;
}

// Wide products are wrapped one by one, so that their sum needs no more digits than the hardware's.
Program::Id IndexedProgram::Wrap(Id x) {
  constexpr int kWidestExactFactor = 16;
  const Instruction node = nodes()[x];
  if (format().is_floating() || node.operation != kRange || !node.whole ||
      loop(x).operation != spec::Operation::kSumOver ||
      internal::DtypeInfo::Of(sample().dtype).digits <= kWidestExactFactor) {
    return Program::Wrap(x);
  }
  const auto [low, high, body] = node.operands;
  return Emit(kWrap, Looped({spec::Operation::kSumOver, loop(x).variable, loop(x).written}, low,
                            high, Wrap(body)));
}

Program::Id IndexedProgram::Variable(int variable) {
  Affine form;
  form.slopes[variable] = 1;
  const auto [place, is_new] = form_places_.try_emplace(form, static_cast<int>(forms_.size()));
  if (is_new) forms_.push_back(form);
  return Enter({.operation = kAffine, .input = place->second, .whole = true});
}

std::optional<Program::Id> IndexedProgram::Fold(const Instruction& node) {
  if (node.operation > kWrap) return std::nullopt;
  const Instruction& a = nodes()[node.operands[0]];
  const Instruction& b = node.operands[1] < 0 ? a : nodes()[node.operands[1]];
  if (node.operation == kMultiply && b.operation == kConstant && b.value == 1) {
    return node.operands[0];
  }
  if (a.operation != kConstant || b.operation != kConstant) return std::nullopt;
  const Interval<Number> x =
      Arithmetic<Number>::Apply(node.operation, {a.value, a.value}, {b.value, b.value}, format());
  if (x.low != x.high || std::signbit(x.low) != std::signbit(x.high)) return std::nullopt;
  return Constant(x.low);
}

std::optional<Affine> IndexedProgram::AffineOf(Id id) const {
  const Instruction& node = nodes()[id];
  if (node.operation == kAffine) return form(id);
  if (node.operation != kConstant || !node.whole ||
      std::fabs(node.value) > Affine::kLargestConstant) {
    return std::nullopt;
  }
  return Affine{static_cast<int64_t>(node.value)};
}

std::optional<Program::Id> IndexedProgram::FoldAffine(const Instruction& node) {
  const auto [a, b, c] = node.operands;
  if (node.operation != kAdd && node.operation != kMultiply && node.operation != kNegate) {
    return std::nullopt;
  }
  std::optional<Affine> x = AffineOf(a);
  std::optional<Affine> y = b < 0 ? Affine{-1} : AffineOf(b);
  if (!x || !y) return std::nullopt;
  if (node.operation != kAdd && y->slopes != Affine().slopes) std::swap(x, y);
  if (node.operation != kAdd && y->slopes != Affine().slopes) return std::nullopt;
  bool fits = true;
  const auto combine = [&](int64_t& own, int64_t other, int64_t most) {
    const __int128 value =
        node.operation == kAdd ? __int128{own} + other : __int128{own} * y->constant;
    fits &= value >= -most && value <= most;
    own = static_cast<int64_t>(value);
  };
  combine(x->constant, y->constant, Affine::kLargestConstant);
  for (int variable = 0; variable < kVariables; ++variable) {
    combine(x->slopes[variable], y->slopes[variable], Affine::kLargestSlope);
  }
  if (!fits) return std::nullopt;
  if (x->slopes == Affine().slopes) return Constant(x->constant);
  const auto [place, is_new] = form_places_.try_emplace(*x, static_cast<int>(forms_.size()));
  if (is_new) forms_.push_back(*x);
  return Enter({.operation = kAffine, .input = place->second, .whole = true});
}

std::optional<IndexedProgram::Fraction> IndexedProgram::FractionOf(Id id) {
  const Instruction node = nodes()[id];
  if (node.whole) return Fraction{id, 1};
  if (const auto known = fractions_.find(id); known != fractions_.end()) {
    const bool fits = known->second && known->second->denominator <= kLargestDenominator;
    return fits ? known->second : std::nullopt;
  }
  const auto times = [&](Id x, Number factor) { return Emit(kMultiply, x, Constant(factor)); };
  std::optional<Fraction> result;
  if (node.operation == kConstant) {
    for (int64_t scale = 2; !result && scale <= kLargestDenominator; scale *= 2) {
      const Id numerator = std::isfinite(node.value) && std::fmod(node.value * scale, 1) == 0
                               ? Constant(node.value * scale)
                               : -1;
      if (numerator >= 0) result = {numerator, scale};
    }
  } else if (node.operation >= kAdd && node.operation <= kNegate) {
    const std::optional<Fraction> x = FractionOf(node.operands[0]);
    const std::optional<Fraction> y = node.operands[1] < 0 ? x : FractionOf(node.operands[1]);
    if (!x || !y) return fractions_[id] = std::nullopt;
    const Instruction divisor = nodes()[y->numerator];
    if (node.operation == kNegate) {
      result = {Emit(kNegate, x->numerator), x->denominator};
    } else if (node.operation == kMultiply) {
      result = {Emit(kMultiply, x->numerator, y->numerator), x->denominator * y->denominator};
    } else if (node.operation == kAdd) {
      const int64_t common = std::lcm(x->denominator, y->denominator);
      const int64_t of_x = common / x->denominator;
      const int64_t of_y = common / y->denominator;
      const Id first = times(x->numerator, of_x);
      result = {Emit(kAdd, first, times(y->numerator, of_y)), common};
    } else if (divisor.operation == kConstant && divisor.value != 0 &&
               std::fabs(divisor.value) <= kLargestDenominator) {
      result = {times(x->numerator, divisor.value < 0 ? -y->denominator : y->denominator),
                x->denominator * static_cast<int64_t>(std::fabs(divisor.value))};
    }
  }
  fractions_[id] = result;
  return result && result->denominator <= kLargestDenominator ? result : std::nullopt;
}

// The node divided by pi, if that is one of its factors.
std::optional<Program::Id> IndexedProgram::OverPi(Id id) {
  const Instruction node = nodes()[id];
  if (node.operation == kLiteral && node.literal == "pi") return Constant(1);
  if (node.operation < kMultiply || node.operation > kNegate || !facts(id).is_light()) {
    return std::nullopt;
  }
  const auto [a, b, c] = node.operands;
  if (const std::optional<Id> rest = OverPi(a)) return Emit(node.operation, *rest, b);
  const std::optional<Id> rest = node.operation == kMultiply ? OverPi(b) : std::nullopt;
  return rest ? std::optional(Emit(kMultiply, a, *rest)) : std::nullopt;
}

// A transform of length N has N * N angles, but only 2 * N that differ by less than a turn. To
// reduce them as integers also keeps the digits that a large angle would lose.
std::optional<Program::Id> IndexedProgram::Tabulate(Primitive function, Id half_turns) {
  const Variables variables = facts(half_turns).variables;
  if (variables == 0 || (context_.ranges == 0 && std::popcount(variables) < 2)) return std::nullopt;
  const std::optional<Fraction> angle = FractionOf(half_turns);
  if (!angle) return std::nullopt;
  const Id reduced = Emit(kDivide, Variable(VariableOf(0)), Constant(angle->denominator));
  const Id body = Enter({.operation = function, .operands = {reduced, -1, -1}});
  const auto [place, is_new] = unnamed_tables_.try_emplace(body, static_cast<int>(tables_.size()));
  if (is_new) {
    tables_.push_back({.name = "",
                       .body = body,
                       .variables = Only(VariableOf(0)),
                       .period = 2 * angle->denominator});
  }
  return Accessed(kCell, {place->second, {angle->numerator}, false}, nullptr);
}

Program::Id IndexedProgram::Accessed(Primitive operation, Access access,
                                     const spec::Expr* written) {
  const auto [place, is_new] = access_places_.try_emplace({operation, access.from, access.indices},
                                                          static_cast<int>(accesses_.size()));
  bool whole = false;
  if (operation == kLoad) {
    const Source& source = sources_[access.from];
    whole = !source.views.empty() && internal::IsIntegral(source.tensor.dtype());
  } else if (const Id body = tables_[access.from].body; body >= 0) {
    whole = nodes()[body].whole;
  }
  if (is_new) accesses_.push_back(std::move(access));
  std::vector<const spec::Expr*>& all = accesses_[place->second].written;
  if (written != nullptr && std::ranges::count(all, written) == 0) all.push_back(written);
  return Enter({.operation = operation, .input = place->second, .whole = whole});
}

Program::Id IndexedProgram::Looped(Loop loop, Id low, Id high, Id body) {
  const auto [place, is_new] = loop_places_.try_emplace(
      {loop.operation, loop.variable, low, high, body}, static_cast<int>(loops_.size()));
  const bool is_sum = loop.operation == spec::Operation::kSumOver;
  const bool whole =
      (is_sum || loop.operation == spec::Operation::kProductOver) && nodes()[body].whole;
  if (is_new) loops_.push_back(std::move(loop));
  const Id id = Enter(
      {.operation = kRange, .operands = {low, high, body}, .input = place->second, .whole = whole});
  if (is_new && is_sum && !facts(id).recurs) loops_[place->second].contraction = Contract(id);
  return id;
}

// The node's value, computed once for each value of its variables.
Program::Id IndexedProgram::Hoisted(Id id) {
  const Variables variables = facts(id).variables;
  const auto [place, is_new] = unnamed_tables_.try_emplace(id, static_cast<int>(tables_.size()));
  if (is_new) tables_.push_back({.name = "", .body = id, .variables = variables});
  Access access = {place->second, {}, (variables & Only(kPointVariable)) != 0};
  ForEachVariable(variables & ~Only(kPointVariable),
                  [&](int variable) { access.indices.push_back(Variable(variable)); });
  return Accessed(kCell, std::move(access), nullptr);
}

std::optional<Contraction> IndexedProgram::Contract(Id sum) {
  Contraction contraction;
  Id body = sum;
  while (nodes()[body].operation == kRange && loop(body).operation == spec::Operation::kSumOver) {
    const auto [low, high, inner] = nodes()[body].operands;
    const Variables of_ends = facts(low).variables | facts(high).variables;
    if (((of_ends | Only(loop(body).variable)) & contraction.bound) != 0) return std::nullopt;
    contraction.nest.push_back(body);
    contraction.bound |= Only(loop(body).variable);
    body = inner;
  }
  // The parts of a complex product are two real ones. Other sums may cancel, and so stay whole.
  const auto is_product = [&](Id id) {
    if (nodes()[id].operation == kNegate) id = nodes()[id].operands[0];
    return nodes()[id].operation == kMultiply;
  };
  const auto [a, b, c] = nodes()[body].operands;
  const bool is_pair = nodes()[body].operation == kAdd && is_product(a) && is_product(b);
  for (const Id term : is_pair ? std::vector{a, b} : std::vector{body}) {
    contraction.products.push_back(Split(term, contraction.bound, facts(sum).variables));
  }
  return contraction;
}

// Groups a term's factors in two, so that each group depends on few of the `outer` variables.
Contraction::Product IndexedProgram::Split(Id term, Variables bound, Variables outer) {
  constexpr size_t kMostFactors = 8;
  Contraction::Product product = {};
  const auto operand = [&](Id id, int i) { return nodes()[id].operands[i]; };
  const auto is_zero = [&](Id id) {
    return nodes()[id].operation == kConstant && nodes()[id].value == 0;
  };
  std::optional<Instruction> guard;
  if (nodes()[term].operation == kSelect &&
      is_zero(operand(term, 1)) != is_zero(operand(term, 2))) {
    guard = nodes()[term];
    term = operand(term, is_zero(operand(term, 1)) ? 2 : 1);
  }
  product.is_guarded = guard.has_value();
  product.is_negated = nodes()[term].operation == kNegate;
  product.is_magnitude = nodes()[term].operation == kAbs;
  if (product.is_negated || product.is_magnitude) term = operand(term, 0);

  std::vector<Id> factors = {term};
  for (size_t i = 0; i < factors.size() && factors.size() < kMostFactors;) {
    const Instruction node = nodes()[factors[i]];
    const auto [a, b, c] = node.operands;
    if (node.operation == kMultiply || (node.operation == kDivide && facts(a).variables != 0)) {
      factors[i] = a;
      factors.push_back(node.operation == kMultiply ? b : Emit(kDivide, Constant(1), b));
    } else {
      ++i;
    }
  }
  const auto outer_of = [&](Id id) { return facts(id).variables & ~bound; };
  // The one with the most variables gathers those that add none to them.
  const Variables widest =
      outer_of(std::ranges::max(factors, {}, [&](Id id) { return std::popcount(outer_of(id)); }));
  std::array<Id, 2> groups = {Constant(1), Constant(1)};
  for (const Id factor : factors) {
    const Variables own = outer_of(factor);
    // Where the widest cannot be reused, another still can.
    const bool joins = (own & ~widest) == 0 && (own == widest || widest != outer);
    Id& group = groups[joins ? 0 : 1];
    group = Emit(kMultiply, factor, group);
  }
  if (guard) {
    const Variables needed = outer_of(guard->operands[0]);
    Id& group = groups[(needed & ~outer_of(groups[1])) == 0 && needed != 0 ? 1 : 0];
    guard->operands[is_zero(guard->operands[1]) ? 2 : 1] = group;
    guard->whole = false;
    group = Emit(*guard);
  }
  for (size_t i = 0; i < groups.size(); ++i) {
    product.factors[i] = {groups[i], outer_of(groups[i]) != outer};
  }
  return product;
}

}  // namespace thaw::check
