// The first and quickest way to evaluate a program: in balls, many places at a time. What it leaves
// unknown or vague goes to the Evaluator.

#ifndef THAW_CHECK_ORACLE_BATCH_H_
#define THAW_CHECK_ORACLE_BATCH_H_

#include <cstdint>
#include <vector>

#include "thaw/check/oracle/ball_functions.h"
#include "thaw/check/oracle/evaluator.h"

namespace thaw::check {

// Successive places in a frame: groups if the frame is flat, and otherwise members of one group.
struct Run {
  static constexpr int64_t kLongest = 256;

  Position start;
  int64_t count = 0;
};

// Defined for double and long double.
template <typename T>
class Batch {
 public:
  // A node's values over a run. It lasts until that node is evaluated over another.
  using Column = check::Column<Ball<T>>;

  // An operation up to kWrap, at `count` places. A unary one is given `a` twice.
  [[gnu::always_inline]] static void Map(Primitive operation, Column a, Column b,
                                         const internal::DtypeInfo& format, int64_t count,
                                         Ball<T>* to) {
    // A recurrence has one place at a time, and would spend most of it on starting the loop.
    if (count == 1 && IsPlain(operation)) {
      VisitPlain<T>(operation, [&](auto f) { *to = f(a[0], b[0]); });
    } else {
      IsPlain(operation) ? MapPlain(operation, a, b, count, to)
                         : MapOthers(operation, a, b, format, count, to);
    }
  }

  // The evaluator gives the program's constants, and must outlive the batch.
  explicit Batch(Evaluator& evaluator);

  // Works out the reductions that the node needs. They overwrite columns, so it must be called for
  // every node in hand before At is called for any.
  void Reduce(Program::Id id, int64_t group);

  Column At(Program::Id id, const Run& run);

  // The elements of a contiguous tensor that `map` places in the run.
  void Load(const TensorBase& tensor, const Frame::Map& map, const Run& run, Ball<T>* to) const;

 private:
  struct Cache {
    std::vector<Ball<T>> values;
    Position start = {-1, -1};
    int64_t count = 0;
  };

  static void MapPlain(Primitive operation, Column a, Column b, int64_t count, Ball<T>* to);
  static void MapOthers(Primitive operation, Column a, Column b, const internal::DtypeInfo& format,
                        int64_t count, Ball<T>* to);
  void Compute(const Program::Instruction& node, const Run& run, Ball<T>* to);
  Ball<T> Sum(Program::Id term, int64_t group);
  Ball<T> Extreme(Program::Id term, int64_t group, bool greatest);

  Evaluator& evaluator_;
  const Program& program_;
  const Frame& frame_;
  std::vector<Cache> caches_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_BATCH_H_
