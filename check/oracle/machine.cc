#include "thaw/check/oracle/machine.h"

#include <algorithm>
#include <cmath>

#include "thaw/check/oracle/contractor.h"
#include "thaw/check/oracle/misuse.h"
#include "thaw/check/oracle/recurrences.h"

namespace thaw::check {
namespace {

using internal::Concat;
using enum Primitive;

// A longer range would take hours, and is more likely a mistake.
constexpr int64_t kLongestRange = int64_t{1} << 28;

bool MayBreakDown(Primitive operation) { return operation >= kAdd && operation <= kDivide; }

std::string OutOfRange(int64_t index, int64_t size) {
  return Concat({"asks for index ", index, " in a dimension of size ", size});
}

}  // namespace

template <typename Value>
Machine<Value>::Machine(const IndexedProgram& program, Budget& budget, int tier,
                        MachineOptions options)
    : program_(program),
      math_(budget, tier),
      options_(options),
      recurrences_(std::make_unique<Recurrences<Value>>(*this)) {
  if constexpr (Math::kAreBalls) {
    if (options.trace == nullptr) contractor_ = std::make_shared<Contractor<Value>>(*this);
  }
}

template <typename Value>
Machine<Value>::~Machine() = default;

template <typename Value>
typename Machine<Value>::Scope& Machine<Value>::Open(int64_t count) {
  if (depth_ == scopes_.size()) scopes_.push_back(std::make_unique_for_overwrite<Scope>());
  Scope& scope = *scopes_[depth_];
  if (const size_t nodes = program_.nodes().size(); scope.slots_.size() < nodes) {
    scope.slots_.resize(nodes);
    while (constants_.size() < nodes) constants_.push_back(std::nullopt);
  }
  scope.Reset(count);
  scope.stamp_ = ++stamps_;
  ++depth_;
  return scope;
}

template <typename Value>
typename Machine<Value>::Cells& Machine<Value>::NewCells(int table) {
  if (table >= std::ssize(cells_)) cells_.resize(table + 1);
  const Numbering numbering(std::popcount(program_.tables()[table].variables));
  return *(cells_[table] = std::make_unique<Cells>(Cells{numbering}));
}

template <typename Value>
Value* Machine<Value>::Room(Id id, Scope& scope, int64_t count) {
  std::vector<Value>& values = scope.slots_[id].values;
  if (std::ssize(values) < count) values.resize(count);
  return values.data();
}

template <typename Value>
Column<Value> Machine<Value>::EvaluateAnew(Id id, Scope& scope) {
  std::optional<Value>* constant = program_.facts(id).variables == 0 ? &constants_[id] : nullptr;
  const bool is_known = constant != nullptr && constant->has_value();
  const Column<Value> column = is_known ? Column<Value>{&**constant, 0} : Compute(id, scope);
  if (constant != nullptr && !is_known && !recurrences_->is_waiting()) *constant = column[0];
  typename Scope::Slot& slot = scope.slots_[id];
  slot.stamp = scope.stamp_;
  slot.column = column;
  return column;
}

template <typename Value>
Column<Value> Machine<Value>::Compute(Id id, Scope& scope) {
  const Program::Instruction& node = program_.nodes()[id];
  const Variables variables = program_.facts(id).variables;
  const bool varies = scope.Vary(variables);
  const int64_t count = varies ? scope.count() : 1;
  if (node.operation == kSelect) return Select(id, scope, count);
  Value* to = Room(id, scope, count);
  switch (node.operation) {
    case kConstant:
      *to = Math::Of(node.value);
      break;
    case kLiteral:
      *to = Math::Literal(node.literal);
      break;
    case kAffine: {
      ByLane<int64_t> whole;
      ComputeAffine(program_.form(id), variables, scope, count, whole.data());
      for (int64_t i = 0; i < count; ++i) to[i] = Math::Of(whole[i]);
      break;
    }
    case kLoad:
      Load(id, scope, count, to);
      break;
    case kCell:
      ReadCells(id, scope, count, to);
      break;
    case kRange:
      Reduce(id, scope, count, to);
      break;
    default:
      Apply(node, scope, count, to);
  }
  return {to, varies ? -1 : 0};
}

template <typename Value>
void Machine<Value>::Apply(const Program::Instruction& node, Scope& scope, int64_t count,
                           Value* to) {
  const Column<Value> a = Evaluate(node.operands[0], scope);
  const Column<Value> b = node.operands[1] < 0 ? a : Evaluate(node.operands[1], scope);
  const internal::DtypeInfo& format =
      node.input < 0 ? program_.format() : internal::DtypeInfo::Of(static_cast<Dtype>(node.input));
  math_.Map(node.operation, a, b, format, count, to);
  if (!options_.is_strict || !MayBreakDown(node.operation)) return;
  for (int64_t i = 0; i < count; ++i) {
    if (Math::IsNan(to[i]) && !Math::IsNan(a[i]) && !Math::IsNan(b[i])) to[i] = Math::Unknown();
  }
}

template <typename Value>
void Machine<Value>::ComputeAffine(const Affine& form, Variables variables, const Lanes& lanes,
                                   int64_t count, int64_t* to) const {
  int64_t first = form.constant;
  ForEachVariable(variables, [&](int v) { first += form.slopes[v] * lanes.At(v, 0); });
  *to = first;
  if (count == 1) return;
  std::fill_n(to, count, first);
  ForEachVariable(variables, [&](int v) {
    if (!lanes.Vary(Only(v))) return;
    const int64_t slope = form.slopes[v];
    const int64_t* values = lanes.values(v);
    const int64_t base = values[0];
    for (int64_t i = 1; i < count; ++i) to[i] += slope * (values[i] - base);
  });
}

// An index has to be whole, so bounds that hold only one whole number are as good as exact.
template <typename Value>
void Machine<Value>::Integers(Id id, Id user, Scope& scope, int64_t count, int64_t* to) {
  if (program_.nodes()[id].operation == kAffine) {
    return ComputeAffine(program_.form(id), program_.facts(id).variables, scope, count, to);
  }
  constexpr Number kFar = 0x1p60L;  // Out of any range, and still safe to add to.
  const bool is_end = program_.nodes()[user].operation == kRange;
  const Column<Value> values = Evaluate(id, scope);
  for (int64_t i = 0; i < count; ++i) {
    if (const std::optional<int64_t> whole = Math::Whole(values[i])) {
      to[i] = *whole;
      continue;
    }
    const Bounds x = Math::BoundsOf(values[i]);
    const Number least = std::ceil(x.low);
    if (x.is_nan() || least > x.high) {
      throw Misuse::Of(program_, user,
                       Concat({is_end ? "has the end " : "has the index ", x.middle(),
                               ", which is not a whole number"}));
    }
    const bool is_sure =
        least == std::floor(x.high) && (x.low == x.high || x.high - x.low < 0x1p-20L);
    to[i] = is_sure ? static_cast<int64_t>(std::clamp(least, -kFar, kFar)) : kUnsure;
  }
}

template <typename Value>
Column<Value> Machine<Value>::Select(Id id, Scope& scope, int64_t count) {
  const Program::Instruction& node = program_.nodes()[id];
  const Column<Value> condition = Evaluate(node.operands[0], scope);
  if (condition.mask == 0 || count == 1) {
    const std::optional<bool> holds = Math::Truth(condition[0]);
    if (holds) return Evaluate(node.operands[*holds ? 1 : 2], scope);
  }
  return SelectByLane(id, scope, count, condition);
}

template <typename Value>
Column<Value> Machine<Value>::SelectByLane(Id id, Scope& scope, int64_t count,
                                           Column<Value> condition) {
  const Program::Instruction& node = program_.nodes()[id];
  enum Branch : uint8_t { kFirst, kSecond, kEither };
  std::array<ByLane<Lanes::Lane>, 3> picks;
  std::array<int64_t, 3> counts = {};
  const int64_t tested = condition.mask == 0 ? 1 : count;
  for (int64_t i = 0; i < tested; ++i) {
    const std::optional<bool> holds = Math::Truth(condition[i]);
    const Branch branch = !holds ? kEither : *holds ? kFirst : kSecond;
    picks[branch][counts[branch]++] = static_cast<Lanes::Lane>(i);
  }
  for (const Branch branch : {kFirst, kSecond}) {
    if (counts[branch] == tested) return Evaluate(node.operands[1 + branch], scope);
  }
  for (int64_t i = tested; i < count; ++i) {
    picks[kEither][counts[kEither]++] = static_cast<Lanes::Lane>(i);
  }
  Value* to = Room(id, scope, count);
  for (const Branch branch : {kFirst, kSecond}) {
    EvaluatePicked(node.operands[1 + branch], scope, picks[branch].data(), counts[branch], to);
  }
  for (int64_t i = 0; i < counts[kEither]; ++i) {
    Hedge(node, scope, picks[kEither][i], to[picks[kEither][i]]);
  }
  return {to, count > 1 ? -1 : 0};
}

template <typename Value>
void Machine<Value>::EvaluatePicked(Id id, Scope& scope, const Lanes::Lane* picks, int64_t count,
                                    Value* to) {
  if (count == 0) return;
  const IndexedProgram::Facts& facts = program_.facts(id);
  if (!scope.Vary(facts.variables) || (facts.is_safe && facts.is_light())) {
    const Column<Value> values = Evaluate(id, scope);
    for (int64_t i = 0; i < count; ++i) to[picks[i]] = values[picks[i]];
    return;
  }
  const Inner inner(*this, count);
  inner->Copy(facts.variables, scope, picks);
  const Column<Value> values = Evaluate(id, *inner);
  for (int64_t i = 0; i < count; ++i) to[picks[i]] = values[i];
}

// Where the condition is unknown, the value is that of one branch or the other. Whatever goes wrong
// in them may be what the condition guards against.
template <typename Value>
void Machine<Value>::Hedge(const Program::Instruction& select, Scope& scope, Lanes::Lane lane,
                           Value& to) {
  to = Math::Unknown();
  if constexpr (!Math::kAreBalls) {
    const auto [condition, first, second] = select.operands;
    if (program_.facts(first).recurs || program_.facts(second).recurs) return;
    try {
      const Inner inner(*this, 1);
      inner->Copy(program_.facts(first).variables | program_.facts(second).variables, scope,
                  int64_t{lane});
      to = Math::Math::Hull(Evaluate(first, *inner)[0], Evaluate(second, *inner)[0]);
    } catch (const Misuse&) {
      return;
    }
  }
}

// The usual case: each index is an affine form that steps evenly, and so is in range if its first
// and last are.
template <typename Value>
bool Machine<Value>::FindEvenOffsets(const Access& access, const Scope& scope, int64_t count,
                                     int64_t* to) const {
  const Source& source = program_.source(access.from);
  if (source.is_list || source.views.empty()) return false;
  if (access.at_point && scope.Vary(Only(kPointVariable))) return false;
  const View& view = source.views[0];
  int64_t offset = access.at_point ? view.Start(scope.At(kPointVariable, 0)) : 0;
  int64_t step = 0;
  for (size_t d = 0; d < access.indices.size(); ++d) {
    const Id id = access.indices[d];
    const Variables variables = program_.facts(id).variables;
    if (program_.nodes()[id].operation != kAffine || !scope.RiseEvenly(variables)) return false;
    const Affine& form = program_.form(id);
    int64_t first = form.constant;
    int64_t slope = 0;
    ForEachVariable(variables, [&](int v) {
      first += form.slopes[v] * scope.At(v, 0);
      if (scope.Vary(Only(v))) slope += form.slopes[v];
    });
    const int64_t last = first + slope * (count - 1);
    if (std::min(first, last) < 0 || std::max(first, last) >= view.sizes[d]) return false;
    offset += first * view.strides[d];
    step += slope * view.strides[d];
  }
  for (int64_t i = 0; i < count; ++i, offset += step) to[i] = offset;
  return true;
}

// Of the elements that a kLoad node reads or, to see that they exist, of a result's cells.
template <typename Value>
void Machine<Value>::FindOffsets(Id id, const Source& source, Scope& scope, int64_t count,
                                 int64_t* to) {
  const Access& access = program_.access(id);
  if (source.views.empty() && !source.is_list) {
    throw Misuse::Of(program_, id, "reads a tensor that is absent");
  }
  ByLane<const View*> views;
  ByLane<int64_t> indices;
  if (source.is_list) Integers(access.indices[0], id, scope, count, indices.data());
  for (int64_t i = 0; i < count; ++i) {
    const int64_t member = source.is_list ? indices[i] : 0;
    if (member != kUnsure && (member < 0 || member >= std::ssize(source.views))) {
      throw Misuse::Of(program_, id,
                       Concat({"asks for member ", member, " of a list of ", source.views.size()}));
    }
    views[i] = member == kUnsure ? nullptr : &source.views[member];
    to[i] = member == kUnsure ? kUnsure
                              : views[i]->Start(access.at_point ? scope.At(kPointVariable, i) : 0);
  }
  const size_t skipped = source.is_list ? 1 : 0;
  for (size_t d = 0; d + skipped < access.indices.size(); ++d) {
    Integers(access.indices[d + skipped], id, scope, count, indices.data());
    for (int64_t i = 0; i < count; ++i) {
      if (indices[i] == kUnsure || to[i] == kUnsure) {
        to[i] = kUnsure;
      } else if (indices[i] < 0 || indices[i] >= views[i]->sizes[d]) {
        throw Misuse::Of(program_, id, OutOfRange(indices[i], views[i]->sizes[d]));
      } else {
        to[i] += indices[i] * views[i]->strides[d];
      }
    }
  }
}

template <typename Value>
void Machine<Value>::Load(Id id, Scope& scope, int64_t count, Value* to) {
  const Access& access = program_.access(id);
  const Source& source = program_.source(access.from);
  ByLane<int64_t> offsets;
  bool are_sure = true;
  if (!FindEvenOffsets(access, scope, count, offsets.data())) {
    try {
      FindOffsets(id, source, scope, count, offsets.data());
    } catch (Misuse& misuse) {
      misuse.BlameResult(program_.IndexesByResult(id));
      throw;
    }
    are_sure = std::count(offsets.begin(), offsets.begin() + count, kUnsure) == 0;
  }
  for (int64_t i = 0; options_.trace != nullptr && i < count; ++i) {
    if (offsets[i] != kUnsure) options_.trace->push_back({access.from, offsets[i]});
  }
  if (are_sure && source.tensor.dtype() != Dtype::kInt64) {
    ByLane<double> elements;
    ReadElements(source.tensor, offsets.data(), count, elements.data());
    for (int64_t i = 0; i < count; ++i) to[i] = Math::Of(elements[i]);
  } else if (are_sure) {
    const auto* data = static_cast<const int64_t*>(source.tensor.data_ptr());
    for (int64_t i = 0; i < count; ++i) to[i] = Math::Of(data[offsets[i]]);
  } else {
    for (int64_t i = 0; i < count; ++i) {
      to[i] =
          offsets[i] == kUnsure ? Math::Unknown() : Math::Of(NumberAt(source.tensor, offsets[i]));
    }
  }
}

template <typename Value>
void Machine<Value>::Locate(Id id, Scope& scope, int64_t count, int* found) {
  const Access& access = program_.access(id);
  const Table& table = program_.tables()[access.from];
  const size_t skipped = access.at_point ? 1 : 0;
  const size_t rank = skipped + access.indices.size();
  // Lane by lane. A single lane, which is how a recurrence goes, needs no heap.
  std::array<int64_t, kVariables> few;
  std::vector<int64_t> many(count > 1 ? count * rank : 0);
  int64_t* coordinates = count > 1 ? many.data() : few.data();
  ByLane<int64_t> indices;
  if (table.output >= 0)
    FindOffsets(id, program_.output(table.output), scope, count, indices.data());
  for (int64_t i = 0; i < count; ++i) {
    found[i] = 0;
    if (access.at_point) coordinates[i * rank] = scope.At(kPointVariable, i);
  }
  for (size_t d = skipped; d < rank; ++d) {
    Integers(access.indices[d - skipped], id, scope, count, indices.data());
    for (int64_t i = 0; i < count; ++i) {
      int64_t index = indices[i];
      if (index == kUnsure || (table.period > 0 && std::abs(index) > Affine::kLargestConstant)) {
        found[i] = -1;
      } else if (table.period > 0) {
        index %= table.period;
      } else if (std::abs(index) > Affine::kLargestVariable) {
        throw Misuse::Of(program_, id, Concat({"has the index ", index, ", which is beyond 2^32"}));
      }
      coordinates[i * rank + d] = index;
    }
  }
  Cells& all = cells(access.from);
  for (int64_t i = 0; i < count; ++i) {
    if (found[i] == 0) found[i] = all.Find(coordinates + i * rank);
  }
}

template <typename Value>
void Machine<Value>::ReadCells(Id id, Scope& scope, int64_t count, Value* to) try {
  const int table = program_.access(id).from;
  ByLane<int> found;
  Locate(id, scope, count, found.data());
  Cells& all = cells(table);
  ByLane<int> absent;
  int64_t absences = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (found[i] >= 0 && all.marks[found[i]] != Cells::kDone) absent[absences++] = found[i];
  }
  if (absences > 0 && program_.tables()[table].cycle >= 0) {
    recurrences_->Need(table, {absent.data(), static_cast<size_t>(absences)});
  } else if (absences > 0) {
    FillCells(table, absent.data(), absences);
  }
  for (int64_t i = 0; i < count; ++i) {
    const bool is_done = found[i] >= 0 && all.marks[found[i]] == Cells::kDone;
    to[i] = is_done ? all.values[found[i]] : Math::Unknown();
  }
} catch (Misuse& misuse) {
  misuse.BlameResult(program_.IndexesByResult(id));
  throw;
}

// For a table that is in no cycle.
template <typename Value>
void Machine<Value>::FillCells(int table, const int* wanted, int64_t count) {
  Cells& all = cells(table);
  const uint32_t mark = NewMark();
  ByLane<int> distinct;
  int64_t lanes = 0;
  for (const int cell : std::span(wanted, count)) {
    if (std::exchange(all.marks[cell], mark) != mark) distinct[lanes++] = cell;
  }
  const Table& definition = program_.tables()[table];
  const typename Recurrences<Value>::Pause pause(*recurrences_);
  const Inner inner(*this, lanes);
  size_t d = 0;
  ForEachVariable(definition.variables, [&](int variable) {
    inner->Set(variable, [&](int64_t lane) { return all.numbering[distinct[lane]][d]; });
    ++d;
  });
  const Column<Value> values = Evaluate(definition.body, *inner);
  for (int64_t i = 0; i < lanes; ++i) {
    all.values[distinct[i]] = values[i];
    all.marks[distinct[i]] = Cells::kDone;
  }
}

template <typename Value>
void Machine<Value>::Ends(Id range, Scope& scope, int64_t count, int64_t* lows, int64_t* highs) {
  const Program::Instruction& node = program_.nodes()[range];
  Integers(node.operands[0], range, scope, count, lows);
  Integers(node.operands[1], range, scope, count, highs);
  for (int64_t i = 0; i < count; ++i) {
    if (lows[i] == kUnsure || highs[i] == kUnsure || highs[i] <= lows[i]) continue;
    if (highs[i] - lows[i] > kLongestRange ||
        std::max(-lows[i], highs[i]) > Affine::kLargestVariable) {
      throw Misuse::Of(program_, range,
                       Concat({"runs from ", lows[i], " to ", highs[i],
                               ", but can have only 2^28 terms, and no end beyond 2^32"}));
    }
  }
}

// The terms that are still to be folded into each lane's total.
template <typename Value>
struct Machine<Value>::Reduction {
  int64_t count;
  Value* totals;
  ByLane<int64_t> next;
  ByLane<int64_t> end;
};

template <typename Value>
void Machine<Value>::Reduce(Id id, Scope& scope, int64_t count, Value* to) try {
  const check::Loop& loop = program_.loop(id);
  Reduction reduction;
  reduction.count = count;
  reduction.totals = to;
  Ends(id, scope, count, reduction.next.data(), reduction.end.data());
  const Value identity =
      loop.operation == spec::Operation::kMinOver   ? Math::Of(internal::kInfinity)
      : loop.operation == spec::Operation::kMaxOver ? Math::Of(-internal::kInfinity)
      : loop.operation == spec::Operation::kSumOver || loop.operation == spec::Operation::kAnyOver
          ? Math::Of(0.0)
          : Math::Of(1.0);
  for (int64_t i = 0; i < count; ++i) {
    const bool is_sure = reduction.next[i] != kUnsure && reduction.end[i] != kUnsure;
    if (!is_sure) reduction.next[i] = reduction.end[i] = 0;
    const bool sums =
        loop.operation == spec::Operation::kSumOver && reduction.next[i] < reduction.end[i];
    to[i] = !is_sure ? Math::Unknown() : sums ? Math::Zero() : identity;
  }
  if constexpr (Math::kAreBalls) {
    if (loop.contraction && contractor_) {
      contractor_->Sum(id, scope, count, reduction.next.data(), reduction.end.data(), to);
    }
  }
  if (loop.operation != spec::Operation::kAllOver && loop.operation != spec::Operation::kAnyOver) {
    return Loop(id, scope, reduction, Lanes::kMost);
  }
  // These two stop at the term that decides them, so one that comes after it cannot be wrong.
  if (!program_.facts(id).recurs) {
    try {
      return Loop(id, scope, reduction, Lanes::kMost);
    } catch (const Misuse&) {
      return Loop(id, scope, reduction, 1);
    }
  }
  Loop(id, scope, reduction, 1);
} catch (Misuse& misuse) {
  misuse.BlameResult(program_.IndexesByResult(id));
  throw;
}

// Evaluates the body for up to `width` terms at a time. Short ranges share a scope; a long one gets
// its own, in which only its variable varies.
template <typename Value>
void Machine<Value>::Loop(Id id, Scope& scope, Reduction& reduction, int64_t width) {
  constexpr int64_t kLong = 48;
  const check::Loop& loop = program_.loop(id);
  const Id body = program_.nodes()[id].operands[2];
  const Variables outer = program_.facts(body).variables & ~Only(loop.variable);
  const auto left = [&](int64_t lane) { return reduction.end[lane] - reduction.next[lane]; };
  for (int64_t first = 0; first < reduction.count;) {
    if (left(first) <= 0) {
      ++first;
      continue;
    }
    ByLane<Lanes::Lane> owners;
    ByLane<int64_t> places;
    int64_t terms = 0;
    int64_t last = first;
    do {
      const int64_t taken = std::clamp<int64_t>(left(last), 0, width - terms);
      for (int64_t k = 0; k < taken; ++k) {
        owners[terms + k] = static_cast<Lanes::Lane>(last);
        places[terms + k] = reduction.next[last] + k;
      }
      terms += taken;
      ++last;
    } while (last < reduction.count && left(first) < kLong && left(last) < kLong &&
             terms + left(last) <= width && terms < width);

    const Inner inner(*this, terms);
    if (last == first + 1) {
      inner->Copy(outer, scope, first);
    } else {
      inner->Copy(outer, scope, owners.data());
    }
    inner->Set(loop.variable, [&](int64_t lane) { return places[lane]; });
    const Column<Value> values = Evaluate(body, *inner);
    for (int64_t lane = first, done = 0; lane < last; ++lane) {
      const int64_t taken = std::clamp<int64_t>(left(lane), 0, terms - done);
      const bool is_decided = Fold(loop.operation, values, done, taken, reduction.totals[lane]);
      const bool gives_up = width == 1 && recurrences_->is_waiting();
      reduction.next[lane] =
          is_decided || gives_up ? reduction.end[lane] : reduction.next[lane] + taken;
      done += taken;
    }
  }
}

// Returns whether no further term can change the total.
template <typename Value>
bool Machine<Value>::Fold(spec::Operation operation, Column<Value> terms, int64_t first,
                          int64_t count, Value& total) {
  if (operation == spec::Operation::kAllOver || operation == spec::Operation::kAnyOver) {
    const bool decisive = operation == spec::Operation::kAnyOver;
    for (int64_t i = first; i < first + count; ++i) {
      const std::optional<bool> holds = Math::Truth(terms[i]);
      if (!holds) total = Math::Unknown();
      if (holds != decisive) continue;
      total = Math::Of(decisive ? 1.0 : 0.0);
      return true;
    }
    return false;
  }
  const Primitive step = operation == spec::Operation::kSumOver       ? kAdd
                         : operation == spec::Operation::kProductOver ? kMultiply
                         : operation == spec::Operation::kMinOver     ? kMin
                                                                      : kMax;
  for (int64_t i = first; i < first + count; ++i) {
    total = math_.Apply(step, total, terms[i]);
    if (!Math::IsNan(total)) continue;
    if (!options_.is_strict || Math::IsNan(terms[i])) return true;
    total = Math::Unknown();
  }
  return false;
}

#define THAW_X(Value) template class Machine<Value>;
THAW_FOR_EACH_MACHINE_VALUE(THAW_X)
#undef THAW_X

}  // namespace thaw::check
