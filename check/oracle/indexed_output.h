#ifndef THAW_CHECK_ORACLE_INDEXED_OUTPUT_H_
#define THAW_CHECK_ORACLE_INDEXED_OUTPUT_H_

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "thaw/check/oracle/indexed_evaluator.h"

namespace thaw::check {

// What Formulas does for an output in index notation. An element is known by its offset.
class IndexedOutput {
 public:
  IndexedOutput(std::shared_ptr<IndexedEvaluator> evaluator, size_t output,
                const std::vector<const spec::Expr*>& clauses);

  // The reference's is among them, if that is an expression.
  const std::map<const spec::Expr*, Program::Id>& ids() const { return ids_; }
  const Work& work() const { return work_; }
  int tiers() const;

  // Defined for double and long double. The values of the last such run are kept for each node.
  template <typename T>
  const Ball<T>* Over(Program::Id id, int64_t first, int64_t count);

  Bounds At(Program::Id id, int64_t offset, int tier);

  // Whether the value is a NaN that comes only from inf - inf, 0 * inf, 0 / 0 or inf / inf.
  bool BreaksDown(Program::Id id, int64_t offset);

  // For each argument, the offsets of the elements that the node reads, in the order of first use.
  std::vector<std::vector<int64_t>> Inputs(Program::Id id, int64_t offset) const;

 private:
  template <typename T>
  struct Kept {
    int64_t first = 0;
    std::vector<Ball<T>> values = {};
  };

  IndexedEvaluator::Where Place(int64_t first) const;

  std::shared_ptr<IndexedEvaluator> evaluator_;
  const Source& output_;
  std::map<const spec::Expr*, Program::Id> ids_;
  Work work_;
  std::tuple<std::map<Program::Id, Kept<double>>, std::map<Program::Id, Kept<Number>>> kept_;
  // For the element that was last asked about, by node and tier. Each side asks the same.
  int64_t answered_ = -1;
  std::map<std::pair<Program::Id, int>, Bounds> answers_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_INDEXED_OUTPUT_H_
