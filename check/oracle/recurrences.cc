#include "thaw/check/oracle/recurrences.h"

#include <algorithm>
#include <cmath>

#include "thaw/check/oracle/misuse.h"

namespace thaw::check {
namespace {

using enum Primitive;

bool AreFinite(const Bounds& x) { return std::isfinite(x.low) && std::isfinite(x.high); }

// A chain of cells that is longer than this is taken to have no end.
int64_t LongestChain(const Sample& sample) { return (int64_t{1} << 20) + 16 * sample.size(); }

}  // namespace

template <typename Value>
void Recurrences<Value>::Need(int table, std::span<const int> cells) {
  if (missing_ != nullptr) {
    for (const int number : cells) missing_->push_back({table, number});
    return;
  }
  constexpr uint32_t kDone = Machine<Value>::Cells::kDone;
  const IndexedProgram& program = machine_.program();
  const auto mark = [&](Cell cell) -> uint32_t& {
    return machine_.cells(cell.table).marks[cell.number];
  };
  const auto misuse = [&](Cell cell, const std::string& problem) {
    return Misuse::Of(program, program.tables()[cell.table],
                      machine_.cells(cell.table).numbering[cell.number], problem);
  };
  // The cells with this mark have been put aside, each for the sake of the one before.
  const uint32_t waits = machine_.NewMark();
  const int64_t longest = LongestChain(program.sample());
  int64_t waiting = 0;
  std::vector<Cell> stack;
  std::vector<Cell> missing;
  for (size_t i = cells.size(); i-- > 0;) stack.push_back({table, cells[i]});
  while (!stack.empty()) {
    const Cell cell = stack.back();
    const bool has_waited = mark(cell) == waits;
    if (mark(cell) == kDone || Try(cell, missing)) {
      mark(cell) = kDone;
      waiting -= has_waited ? 1 : 0;
      stack.pop_back();
      continue;
    }
    mark(cell) = waits;
    if (!has_waited && ++waiting > longest) {
      throw misuse(cell, internal::Concat({"is ", longest, " steps back, and still needs another",
                                           "; the recurrence seems to have no first element"}));
    }
    for (const Cell needed : missing) {
      if (mark(needed) == waits) throw misuse(needed, "depends on itself");
    }
    Order(cell, missing);
    stack.insert(stack.end(), missing.rbegin(), missing.rend());
  }
}

// Returns whether the cell has its value. If not, `missing` has cells that it needs.
template <typename Value>
bool Recurrences<Value>::Try(Cell cell, std::vector<Cell>& missing) {
  const Table& table = machine_.program().tables()[cell.table];
  missing.clear();
  const Pause noting(*this, &missing);
  const typename Machine<Value>::Inner scope(machine_, 1);
  const int64_t* coordinate = machine_.cells(cell.table).numbering[cell.number].data();
  ForEachVariable(table.variables, [&](int variable) { scope->Fix(variable, *coordinate++); });
  try {
    Value value = machine_.Evaluate(table.body, *scope)[0];
    if (!missing.empty()) return false;
    if (machine_.program().has_feedback()) Tighten(cell, *scope, value);
    machine_.cells(cell.table).values[cell.number] = std::move(value);
    return true;
  } catch (const Misuse&) {
    if (missing.empty()) throw;
    return false;
  }
}

// The cell's own table goes first, and its earliest cells along what seems to be time. The sections
// of a cascade then advance together, while their errors are still kept track of.
template <typename Value>
void Recurrences<Value>::Order(Cell cell, std::vector<Cell>& missing) {
  const Numbering& numbering = machine_.cells(cell.table).numbering;
  const std::span<const int64_t> own = numbering[cell.number];
  if (own.empty()) return;
  const size_t time = std::ranges::max_element(own) - own.begin();
  std::ranges::sort(missing, {}, [&](Cell other) {
    const bool is_own = other.table == cell.table;
    return std::tuple(!is_own, is_own ? numbering[other.number][time] : other.table, other.number);
  });
}

template <typename Value>
int& Recurrences<Value>::ElementOf(Cell cell) {
  if (cell.table >= std::ssize(elements_)) elements_.resize(cell.table + 1);
  std::vector<int>& elements = elements_[cell.table];
  if (cell.number >= std::ssize(elements)) elements.resize(2 * cell.number + 1, -1);
  return elements[cell.number];
}

// Works the value out again from the centres of the cells that it is linear in, and bounds their
// errors together. That rearranges the formula, which is sound only among finite numbers.
template <typename Value>
void Recurrences<Value>::Tighten(Cell cell, Scope& scope, Value& value) {
  if (!AreFinite(Math::BoundsOf(value)) || Math::Radius(value) == 0) return;
  Expansion expansion = {machine_.program().tables()[cell.table], Math::Of(0.0)};
  if (!Expand(expansion.table.body, scope, Math::Of(1.0), expansion) ||
      !AreFinite(Math::BoundsOf(expansion.rest))) {
    return;
  }
  const Ellipsoids::Element element =
      ellipsoids_.Add(expansion.terms, Math::Radius(expansion.rest));
  if (element.number < 0) return;
  ElementOf(cell) = element.number;
  tracked_.push_back({Math::Centre(expansion.rest), element.radius});
  if (element.radius < Math::Radius(value)) {
    value = machine_.math().Around(tracked_.back().centre, element.radius);
  }
}

// Adds `factor` times the node. Returns false if the expansion cannot be used.
template <typename Value>
bool Recurrences<Value>::Expand(Program::Id id, Scope& scope, const Value& factor,
                                Expansion& expansion) {
  const IndexedProgram& program = machine_.program();
  const Program::Instruction& node = program.nodes()[id];
  const auto [a, b, c] = node.operands;
  Math& math = machine_.math();
  const auto value = [&](Program::Id of) -> const Value& {
    return machine_.Evaluate(of, scope)[0];
  };
  const auto expand = [&](Program::Id part, const Value& by) {
    return Expand(part, scope, by, expansion);
  };
  if (++expansion.steps > kMostSteps) return false;
  std::optional<bool> takes_first;
  switch (program.facts(id).recurs ? node.operation : kConstant) {
    case kAdd:
      return expand(a, factor) && expand(b, factor);
    case kNegate:
      return expand(a, math.Apply(kNegate, factor, factor));
    case kMultiply: {
      const bool is_second = program.facts(b).recurs;
      return expand(is_second ? b : a, math.Apply(kMultiply, factor, value(is_second ? a : b)));
    }
    case kDivide:
      if (!program.facts(a).recurs) break;
      return expand(a, math.Apply(kDivide, factor, value(b)));
    case kSelect:
      takes_first = Math::Truth(value(a));
      if (!takes_first) break;
      return expand(*takes_first ? b : c, factor);
    case kMin:
    case kMax:
      takes_first = Math::Truth(math.Apply(kLess, value(a), value(b)));
      if (!takes_first) break;
      return expand(*takes_first == (node.operation == kMin) ? a : b, factor);
    case kRange:
      if (program.loop(id).operation != spec::Operation::kSumOver) break;
      return ExpandSum(id, scope, factor, expansion);
    case kCell:
      if (program.tables()[program.access(id).from].cycle < 0) break;
      return ExpandCell(id, scope, factor, expansion);
    default:
      break;
  }
  expansion.rest = math.Apply(kAdd, expansion.rest, math.Apply(kMultiply, factor, value(id)));
  return true;
}

template <typename Value>
bool Recurrences<Value>::ExpandSum(Program::Id id, Scope& scope, const Value& factor,
                                   Expansion& expansion) {
  const IndexedProgram& program = machine_.program();
  const Program::Id body = program.nodes()[id].operands[2];
  const int variable = program.loop(id).variable;
  int64_t low = 0;
  int64_t high = 0;
  machine_.Ends(id, scope, 1, &low, &high);
  if (std::min(low, high) == Machine<Value>::kUnsure || high - low > Ellipsoids::kMostInUse) {
    return false;
  }
  for (int64_t k = low; k < high; ++k) {
    const typename Machine<Value>::Inner inner(machine_, 1);
    inner->Copy(program.facts(body).variables & ~Only(variable), scope, int64_t{0});
    inner->Fix(variable, k);
    if (!Expand(body, *inner, factor, expansion)) return false;
  }
  return true;
}

template <typename Value>
bool Recurrences<Value>::ExpandCell(Program::Id id, Scope& scope, const Value& factor,
                                    Expansion& expansion) {
  Cell cell = {machine_.program().access(id).from, -1};
  machine_.Locate(id, scope, 1, &cell.number);
  const typename Machine<Value>::Cells& cells = machine_.cells(cell.table);
  const Bounds coefficient = Math::BoundsOf(factor);
  if (cell.number < 0 || cells.marks[cell.number] != Machine<Value>::Cells::kDone ||
      !AreFinite(coefficient)) {
    return false;
  }
  // The channels of a bank that one filter feeds are too many to be kept track of together.
  const Table& table = machine_.program().tables()[cell.table];
  const bool is_feedback = table.cycle == expansion.table.cycle;
  const bool is_in_step = is_feedback || table.variables == expansion.table.variables;
  const int element = is_in_step ? ElementOf(cell) : -1;
  const Value& value = cells.values[cell.number];
  if (element < 0 && !AreFinite(Math::BoundsOf(value))) return false;
  const Tracked known =
      element < 0 ? Tracked{Math::Centre(value), Math::Radius(value)} : tracked_[element];
  Math& math = machine_.math();
  expansion.rest = math.Apply(kAdd, expansion.rest, math.Apply(kMultiply, factor, known.centre));
  expansion.terms.push_back({element, known.radius, coefficient, is_feedback});
  return true;
}

#define THAW_X(Value) template class Recurrences<Value>;
THAW_FOR_EACH_MACHINE_VALUE(THAW_X)
#undef THAW_X

}  // namespace thaw::check
