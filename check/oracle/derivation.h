// New nodes for a program, made from those that it has: an error bound from a formula, for example.
// It hides whether the program is in index notation.

#ifndef THAW_CHECK_ORACLE_DERIVATION_H_
#define THAW_CHECK_ORACLE_DERIVATION_H_

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "thaw/check/oracle/indexed_program.h"

namespace thaw::check {

class Derivation {
 public:
  using Id = Program::Id;
  using Instruction = Program::Instruction;
  using Transform = std::function<Id(Id)>;

  // It stands for 0 in the arithmetic below, and costs nothing to evaluate.
  static constexpr Id kNone = -1;

  // The tables that one transform has made, by the table and the cycle that each is made from.
  struct Copies {
    std::map<int, int> tables;
    std::map<int, int> cycles;
  };

  // A sine or a cosine of pi * numerator / denominator, where only indices decide the numerator.
  struct Twiddle {
    Id numerator;
    int64_t denominator;
  };

  explicit Derivation(Program& program)
      : program_(program), indexed_(dynamic_cast<IndexedProgram*>(&program)) {}

  // A copy, since new nodes move the old ones.
  Instruction Node(Id id) const { return program_.nodes()[id]; }
  const Sample& sample() const { return program_.sample(); }

  // The tensor that a node is an element of; null for any other node.
  const TensorBase* TensorOf(Id id) const;
  // kSumOver, kMinOver or the like, for a range or a reduction.
  std::optional<spec::Operation> FoldOf(Id id) const;
  std::optional<Twiddle> TwiddleOf(Id id) const;
  // The cycle of the table that a node reads; negative unless it is a recurrence.
  int CycleOf(Id id) const;
  bool Recurs(Id id) const { return indexed_ != nullptr && indexed_->facts(id).recurs; }
  // The term of a fold, or the formula of the table that a node reads.
  Id BodyOf(Id id) const;
  // The nodes whose values make its own, which indices and the ends of a range do not.
  std::vector<Id> Ingredients(Id id) const;

  // Whether `holds` for the node or for any that goes into it. `enters` may keep it out of some.
  bool Any(Id id, const std::function<bool(Id)>& holds,
           const std::function<bool(Id)>& enters = nullptr) const;
  // Whether an element of any tensor goes into it, and whether one of a floating tensor does.
  bool ReadsData(Id id);
  bool ReadsReals(Id id);

  Id Of(Number value) { return program_.Constant(value); }
  Id OrZero(Id id) { return id == kNone ? Of(0) : id; }
  Id Make(Primitive operation, Id a, Id b = -1) { return program_.Emit(operation, a, b); }
  Id Remake(Instruction node);

  Id Plus(Id a, Id b);
  Id Minus(Id a, Id b) { return b == kNone ? a : Plus(a, Make(Primitive::kNegate, b)); }
  Id Times(Id a, Id b);
  Id Scaled(Number factor, Id a) { return factor == 0 ? kNone : Times(Of(factor), a); }
  Id Abs(Id a);
  Id Larger(Id a, Id b);  // Of two that are not negative.
  Id Choose(Id condition, Id a, Id b);
  Id Less(Id a, Id b) { return Make(Primitive::kLess, OrZero(a), OrZero(b)); }
  // `a` where `value` is finite, and elsewhere 0.
  Id WhereFinite(Id value, Id a) {
    return Choose(Less(Abs(value), Of(internal::kInfinity)), a, kNone);
  }

  // Another fold, over the same range as `fold`.
  Id Refold(Id fold, spec::Operation operation, Id body);
  // The same cell of a table whose formula is the transform of that of the node's own table.
  Id Retable(Id cell, Copies& copies, const Transform& transform);

 private:
  Program& program_;
  IndexedProgram* indexed_;
  std::map<Id, bool> reads_data_;
  std::map<Id, bool> reads_reals_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_DERIVATION_H_
