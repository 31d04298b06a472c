#include "thaw/check/oracle/derivation.h"

#include <set>
#include <utility>

namespace thaw::check {

using enum Primitive;

const TensorBase* Derivation::TensorOf(Id id) const {
  const Instruction& node = program_.nodes()[id];
  if (node.operation == kElement) return sample().inputs[node.input].tensor();
  if (node.operation != kLoad) return nullptr;
  const TensorBase& tensor = indexed_->source(indexed_->access(id).from).tensor;
  return tensor.defined() ? &tensor : nullptr;
}

std::optional<spec::Operation> Derivation::FoldOf(Id id) const {
  switch (program_.nodes()[id].operation) {
    case kRange:
      return indexed_->loop(id).operation;
    case kReduceSum:
      return spec::Operation::kSumOver;
    case kReduceMin:
      return spec::Operation::kMinOver;
    case kReduceMax:
      return spec::Operation::kMaxOver;
    default:
      return std::nullopt;
  }
}

std::optional<Derivation::Twiddle> Derivation::TwiddleOf(Id id) const {
  if (program_.nodes()[id].operation != kCell) return std::nullopt;
  const Access& access = indexed_->access(id);
  const int64_t period = indexed_->tables()[access.from].period;
  return period > 0 ? std::optional(Twiddle{access.indices[0], period / 2}) : std::nullopt;
}

int Derivation::CycleOf(Id id) const {
  if (program_.nodes()[id].operation != kCell) return -1;
  return indexed_->tables()[indexed_->access(id).from].cycle;
}

Derivation::Id Derivation::BodyOf(Id id) const {
  const Instruction& node = program_.nodes()[id];
  if (node.operation == kCell) return indexed_->tables()[indexed_->access(id).from].body;
  return node.operands[node.operation == kRange ? 2 : 0];
}

std::vector<Derivation::Id> Derivation::Ingredients(Id id) const {
  const Instruction& node = program_.nodes()[id];
  if (node.operation == kCell || node.operation == kRange) return {BodyOf(id)};
  std::vector<Id> operands(node.operands.begin(), node.operands.end());
  std::erase(operands, -1);
  return operands;
}

bool Derivation::Any(Id id, const std::function<bool(Id)>& holds,
                     const std::function<bool(Id)>& enters) const {
  std::set<Id> seen = {id};
  for (std::vector<Id> next = {id}; !next.empty();) {
    const Id node = next.back();
    next.pop_back();
    if (holds(node)) return true;
    if (enters && !enters(node)) continue;
    for (const Id ingredient : Ingredients(node)) {
      if (seen.insert(ingredient).second) next.push_back(ingredient);
    }
  }
  return false;
}

bool Derivation::ReadsData(Id id) {
  const auto [known, is_new] = reads_data_.try_emplace(id);
  if (is_new) known->second = Any(id, [&](Id node) { return TensorOf(node) != nullptr; });
  return known->second;
}

bool Derivation::ReadsReals(Id id) {
  const auto is_real = [&](Id node) {
    return TensorOf(node) != nullptr && !internal::IsIntegral(TensorOf(node)->dtype());
  };
  const auto [known, is_new] = reads_reals_.try_emplace(id);
  if (is_new) known->second = Any(id, is_real);
  return known->second;
}

Derivation::Id Derivation::Remake(Instruction node) {
  node.whole = false;
  return program_.Emit(std::move(node));
}

Derivation::Id Derivation::Plus(Id a, Id b) {
  return a == kNone ? b : b == kNone ? a : Make(kAdd, a, b);
}

Derivation::Id Derivation::Times(Id a, Id b) {
  if (a == kNone || b == kNone) return kNone;
  return a == Of(1) ? b : b == Of(1) ? a : Make(kMultiply, a, b);
}

Derivation::Id Derivation::Abs(Id a) {
  if (a == kNone) return kNone;
  const Instruction node = Node(a);
  if (node.operation == kConstant) return Of(std::fabs(node.value));
  if (node.operation == kNegate) return Abs(node.operands[0]);
  const bool is_unsigned = node.operation == kAbs || node.operation == kExp;
  return is_unsigned ? a : Make(kAbs, a);
}

Derivation::Id Derivation::Larger(Id a, Id b) {
  return a == kNone || a == b ? b : b == kNone ? a : Make(kMax, a, b);
}

Derivation::Id Derivation::Choose(Id condition, Id a, Id b) {
  if (a == b) return a;
  if (const Instruction test = Node(condition); test.operation == kConstant) {
    return test.value != 0 ? a : b;
  }
  return program_.Emit(kSelect, condition, OrZero(a), OrZero(b));
}

Derivation::Id Derivation::Refold(Id fold, spec::Operation operation, Id body) {
  if (body == kNone) return kNone;
  const Instruction node = Node(fold);
  if (node.operation != kRange) {
    return Make(operation == spec::Operation::kSumOver   ? kReduceSum
                : operation == spec::Operation::kMinOver ? kReduceMin
                                                         : kReduceMax,
                body);
  }
  const auto [low, high, term] = node.operands;
  const Loop& loop = indexed_->loop(fold);
  if (operation == spec::Operation::kSumOver && indexed_->facts(body).is_safe &&
      (indexed_->facts(body).variables & Only(loop.variable)) == 0) {
    return Times(body, Make(kMax, Minus(high, low), Of(0)));
  }
  return indexed_->Looped({operation, loop.variable, loop.written}, low, high, body);
}

Derivation::Id Derivation::Retable(Id cell, Copies& copies, const Transform& transform) {
  Pile<Table>& tables = indexed_->tables_;
  const Access access = indexed_->access(cell);
  const auto [copy, is_new] =
      copies.tables.try_emplace(access.from, static_cast<int>(tables.size()));
  if (is_new) {
    Table& table = tables.push_back(tables[access.from]);
    const Id formula = std::exchange(table.body, kNone);
    if (table.cycle >= 0) {
      const int unused = static_cast<int>(indexed_->cycles_.size()) + copy->second;
      table.cycle = copies.cycles.try_emplace(table.cycle, unused).first->second;
    }
    const Id body = transform(formula);
    table.body = table.cycle >= 0 ? OrZero(body) : body;
  }
  const Table& table = tables[copy->second];
  if (table.cycle < 0 && (table.body == kNone || indexed_->facts(table.body).variables == 0)) {
    return table.body;
  }
  return indexed_->Accessed(kCell, {copy->second, access.indices, access.at_point, access.written},
                            nullptr);
}

}  // namespace thaw::check
