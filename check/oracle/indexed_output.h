#ifndef THAW_CHECK_ORACLE_INDEXED_OUTPUT_H_
#define THAW_CHECK_ORACLE_INDEXED_OUTPUT_H_

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "thaw/check/oracle/indexed_evaluator.h"

namespace thaw::check {

// Those of an output's Formulas that are in index notation.
class IndexedOutput {
 public:
  // `formulas` are the output's reference, if that is one of them, and then its clauses. The frame
  // must outlive this.
  IndexedOutput(std::shared_ptr<IndexedEvaluator> evaluator, size_t output, const Frame& frame,
                const std::vector<const spec::Expr*>& formulas);

  // For a node that is derived from those of `model`.
  IndexedOutput(const IndexedOutput& model, const Frame& frame)
      : evaluator_(model.evaluator_), output_(model.output_), frame_(frame), work_(model.work_) {}

  IndexedProgram& program() const { return evaluator_->program(); }

  // Of each of those in turn.
  const std::vector<Program::Id>& ids() const { return ids_; }
  const Work& work() const { return work_; }
  int tiers() const;

  // Defined for double and long double. The values of the last such run are kept for each node.
  template <typename T>
  const Ball<T>* Over(Program::Id id, const Run& run);

  Bounds At(Program::Id id, Position at, int tier);

  // Whether the value is a NaN that comes only from inf - inf, 0 * inf, 0 / 0 or inf / inf.
  bool BreaksDown(Program::Id id, Position at);

  // For each argument, the offsets of the elements that the node reads, in the order of first use.
  std::vector<std::vector<int64_t>> Inputs(Program::Id id, Position at) const;

 private:
  template <typename T>
  struct Kept {
    Position start = {};
    std::vector<Ball<T>> values = {};
  };

  IndexedEvaluator::Where Place(Position start) const;

  std::shared_ptr<IndexedEvaluator> evaluator_;
  const Source& output_;
  const Frame& frame_;
  bool is_integral_ = false;
  std::vector<Program::Id> ids_;
  Work work_;
  std::tuple<std::map<Program::Id, Kept<double>>, std::map<Program::Id, Kept<Number>>> kept_;
  // For the element that was last asked about, by node and tier. Each side asks the same.
  Position answered_ = {-1, -1};
  std::map<std::pair<Program::Id, int>, Bounds> answers_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_INDEXED_OUTPUT_H_
