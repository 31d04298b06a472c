// Evaluating an IndexedProgram in one kind of number, many lanes at a time.

#ifndef THAW_CHECK_ORACLE_MACHINE_H_
#define THAW_CHECK_ORACLE_MACHINE_H_

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "thaw/check/oracle/indexed_program.h"
#include "thaw/check/oracle/numbering.h"
#include "thaw/check/oracle/numbers.h"

namespace thaw::check {

template <typename Value>
class Contractor;
template <typename Value>
class Recurrences;

// An element of a Source.
struct Read {
  auto operator<=>(const Read& other) const = default;

  int source;
  int64_t offset;
};

struct MachineOptions {
  // With it, inf - inf, 0 * inf, 0 / 0 and inf / inf are unknown, so any NaN has another cause.
  bool is_strict = false;
  std::vector<Read>* trace = nullptr;  // Gets each element that is read.
};

// It evaluates only what a formula needs, and throws Misuse where that has no meaning. The program
// may grow between evaluations.
template <typename Value>
class Machine {
 public:
  using Id = Program::Id;
  using Math = Numbers<Value>;

  // An index that these numbers are too vague to tell.
  static constexpr int64_t kUnsure = std::numeric_limits<int64_t>::min();

  // Lanes, and the values that nodes have been found to have in them.
  class Scope : public Lanes {
    friend Machine;

    struct Slot {
      uint64_t stamp = 0;
      Column<Value> column;
      std::vector<Value> values;
    };

    uint64_t stamp_ = 0;
    std::vector<Slot> slots_;
  };

  // A new scope of `count` lanes, whose variables are for its owner to set. Scopes nest.
  class Inner {
   public:
    Inner(Machine& machine, int64_t count) : machine_(machine), scope_(machine.Open(count)) {}
    Inner(const Inner&) = delete;
    ~Inner() { --machine_.depth_; }

    Scope& operator*() const { return scope_; }
    Scope* operator->() const { return &scope_; }

   private:
    Machine& machine_;
    Scope& scope_;
  };

  // Those of one Table.
  struct Cells {
    static constexpr uint32_t kDone = ~uint32_t{0};

    // The number of the cell at these coordinates.
    int Find(const int64_t* coordinates) {
      const int cell = numbering.Add(coordinates);
      if (cell == std::ssize(marks)) {
        marks.push_back(0);
        values.emplace_back();
      }
      return cell;
    }

    Numbering numbering;
    std::vector<uint32_t> marks = {};  // kDone, or who has last set about the cell.
    std::vector<Value> values = {};
  };

  Machine(const IndexedProgram& program, Budget& budget, int tier, MachineOptions options = {});
  ~Machine();

  // The column lasts as long as the scope.
  Column<Value> Evaluate(Id id, Scope& scope) {
    const typename Scope::Slot& slot = scope.slots_[id];
    return slot.stamp == scope.stamp_ ? slot.column : EvaluateAnew(id, scope);
  }

  // The ends of a kRange node in each of `count` lanes. Either may be kUnsure.
  void Ends(Id range, Scope& scope, int64_t count, int64_t* lows, int64_t* highs);

  // The cell that a kCell node reads in each of `count` lanes; negative where that is unsure.
  void Locate(Id id, Scope& scope, int64_t count, int* found);

  const IndexedProgram& program() const { return program_; }
  Math& math() { return math_; }
  Cells& cells(int table) {
    return table < std::ssize(cells_) && cells_[table] ? *cells_[table] : NewCells(table);
  }
  uint32_t NewMark() { return ++marks_; }

 private:
  Scope& Open(int64_t count);
  Cells& NewCells(int table);
  Column<Value> EvaluateAnew(Id id, Scope& scope);
  Value* Room(Id id, Scope& scope, int64_t count);
  Column<Value> Compute(Id id, Scope& scope);
  void Apply(const Program::Instruction& node, Scope& scope, int64_t count, Value* to);
  void ComputeAffine(const Affine& form, Variables variables, const Lanes& lanes, int64_t count,
                     int64_t* to) const;
  void Integers(Id id, Id user, Scope& scope, int64_t count, int64_t* to);
  Column<Value> Select(Id id, Scope& scope, int64_t count);
  Column<Value> SelectByLane(Id id, Scope& scope, int64_t count, Column<Value> condition);
  void EvaluatePicked(Id id, Scope& scope, const Lanes::Lane* picks, int64_t count, Value* to);
  void Hedge(const Program::Instruction& select, Scope& scope, Lanes::Lane lane, Value& to);
  bool FindEvenOffsets(const Access& access, const Scope& scope, int64_t count, int64_t* to) const;
  void FindOffsets(Id id, const Source& source, Scope& scope, int64_t count, int64_t* to);
  void Load(Id id, Scope& scope, int64_t count, Value* to);
  void ReadCells(Id id, Scope& scope, int64_t count, Value* to);
  void FillCells(int table, const int* wanted, int64_t count);
  void Reduce(Id id, Scope& scope, int64_t count, Value* to);
  struct Reduction;
  void Loop(Id id, Scope& scope, Reduction& reduction, int64_t width);
  bool Fold(spec::Operation operation, Column<Value> terms, int64_t first, int64_t count,
            Value& total);

  const IndexedProgram& program_;
  Math math_;
  MachineOptions options_;
  std::vector<std::unique_ptr<Scope>> scopes_;
  size_t depth_ = 0;
  uint64_t stamps_ = 0;
  uint32_t marks_ = 0;
  Pile<std::optional<Value>> constants_;       // By node, for those with no variable.
  std::vector<std::unique_ptr<Cells>> cells_;  // By table.
  std::unique_ptr<Recurrences<Value>> recurrences_;
  std::shared_ptr<Contractor<Value>> contractor_;  // Only for balls.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_MACHINE_H_
