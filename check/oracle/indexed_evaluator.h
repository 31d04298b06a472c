// Evaluating index notation, with bounds, as precisely as the caller turns out to need.

#ifndef THAW_CHECK_ORACLE_INDEXED_EVALUATOR_H_
#define THAW_CHECK_ORACLE_INDEXED_EVALUATOR_H_

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "thaw/check/oracle/budget.h"
#include "thaw/check/oracle/indexed_program.h"
#include "thaw/check/oracle/machine.h"
#include "thaw/check/oracle/work.h"

namespace thaw::check {

// One serves all the outputs and clauses of a sample, which so share the names under `where`.
class IndexedEvaluator {
 public:
  // Gives the variables their values in each lane.
  using Where = std::function<void(Lanes&)>;

  // As IndexedProgram's.
  explicit IndexedEvaluator(const Sample& sample, const std::vector<TensorBase>* results = nullptr);
  ~IndexedEvaluator();

  IndexedProgram& program() { return program_; }

  // Lets MPFR do more, for the sake of formulas that have been added.
  void Earn(const Work& work);

  // The quickest bounds, in `count` lanes. Defined for double and long double. `is_whole` is a
  // guess.
  template <typename T>
  void Over(Program::Id id, const Where& where, int64_t count, Ball<T>* to, bool is_whole = false);

  // These take one lane. A tier that the Budget cannot pay for gives the bounds of the one below.
  // See MachineOptions for `is_strict`.
  Bounds At(Program::Id id, const Where& where, int tier, bool is_strict = false);

  // The elements that the node reads, in order, with repeats.
  std::vector<Read> Trace(Program::Id id, const Where& where);

 private:
  struct Machines;

  IndexedProgram program_;
  Budget budget_;
  bool has_large_numbers_ = false;                     // Such a guess has failed.
  std::array<std::unique_ptr<Machines>, 2> machines_;  // By `is_strict`.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_INDEXED_EVALUATOR_H_
