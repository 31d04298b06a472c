// The cells of tables that use their own cells.

#ifndef THAW_CHECK_ORACLE_RECURRENCES_H_
#define THAW_CHECK_ORACLE_RECURRENCES_H_

#include <span>
#include <utility>
#include <vector>

#include "thaw/check/oracle/ellipsoids.h"
#include "thaw/check/oracle/machine.h"

namespace thaw::check {

// A chain of cells may be millions long, so it is kept on a stack of its own. A cell whose formula
// reads cells that are still to come is put aside, and tried again after them.
template <typename Value>
class Recurrences {
 public:
  // A cell of a table.
  struct Cell {
    int table;
    int number;
  };

  // While it lasts, cells that are needed are computed at once. It is for a formula that is in no
  // cycle, and so cannot need the cell in hand.
  class Pause {
   public:
    explicit Pause(Recurrences& owner, std::vector<Cell>* missing = nullptr)
        : owner_(owner), outer_(std::exchange(owner.missing_, missing)) {}
    Pause(const Pause&) = delete;
    ~Pause() { owner_.missing_ = outer_; }

   private:
    Recurrences& owner_;
    std::vector<Cell>* outer_;
  };

  explicit Recurrences(Machine<Value>& machine) : machine_(machine) {}

  // Computes these cells of a table or, within the formula of another cell, notes them.
  void Need(int table, std::span<const int> cells);

  // Whether the formula in hand has read a cell that is to come, so that its value will not count.
  bool is_waiting() const { return missing_ != nullptr && !missing_->empty(); }

 private:
  using Math = Numbers<Value>;
  using Scope = typename Machine<Value>::Scope;

  // A cell's value is within `radius` of `centre`.
  struct Tracked {
    Value centre;
    Number radius;
  };

  // The value of a cell is `rest`, give or take the errors in `terms`.
  struct Expansion {
    const Table& table;
    Value rest;
    std::vector<Ellipsoids::Term> terms = {};
    int steps = 0;
  };

  // Of an expansion, which visits a node once for each way to it.
  static constexpr int kMostSteps = 32 * Ellipsoids::kMostInUse;

  bool Try(Cell cell, std::vector<Cell>& missing);
  void Order(Cell cell, std::vector<Cell>& missing);
  void Tighten(Cell cell, Scope& scope, Value& value);
  bool Expand(Program::Id id, Scope& scope, const Value& factor, Expansion& expansion);
  bool ExpandSum(Program::Id id, Scope& scope, const Value& factor, Expansion& expansion);
  bool ExpandCell(Program::Id id, Scope& scope, const Value& factor, Expansion& expansion);
  int& ElementOf(Cell cell);

  Machine<Value>& machine_;
  std::vector<Cell>* missing_ = nullptr;  // What the formula in hand lacks, if that is a cell's.
  Ellipsoids ellipsoids_;
  std::vector<std::vector<int>> elements_;  // By table and cell: its number in `ellipsoids_`.
  std::vector<Tracked> tracked_;            // By that number.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_RECURRENCES_H_
