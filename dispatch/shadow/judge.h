#ifndef THAW_DISPATCH_SHADOW_JUDGE_H_
#define THAW_DISPATCH_SHADOW_JUDGE_H_

#include <optional>
#include <string>
#include <vector>

#include "thaw/dispatch/shadow/copies.h"
#include "thaw/dispatch/shadow/leeway.h"

namespace thaw::internal::shadow {

struct Discrepancy {
  std::string message;
  int64_t element = -1;  // Of an output, in row-major order; negative if native failed.
};

// What shadow has learnt of an output, or of a call. Of several, the highest stands.
struct Assessment {
  enum class Kind : uint8_t {
    kNothingCompared,
    kAgreed,     // Some element was found to agree, and the rest agree or are excused.
    kUndecided,  // See Ruling.
    kMismatch,
  };

  Kind kind = Kind::kNothingCompared;
  Discrepancy finding = {};  // Of a mismatch.
};

// Holds one output of one call to the op's promises.
class Judge {
 public:
  // `inputs` are the call's values as native got them; see AdmitElements for `outside`.
  Judge(const OpTable& op, const TableRow& row, int output, const Operands& inputs,
        const std::vector<bool>& outside, Copier& copier)
      : op_(op),
        promises_(*op.promises),
        row_(RowSet{1} << (&row - op.rows.data())),
        output_(output),
        inputs_(inputs),
        outside_(outside),
        copier_(copier) {}

  // Whether a divergence covers the output whatever its elements are.
  bool IsWhollyExcused() const;

  // Whether one covers any element, and so may be why native failed.
  bool IsPartlyExcused() const;

  Assessment Compare(const TensorBase& legacy, const TensorBase& native) const;

  // For a random op.
  Assessment CheckSupport(const TensorBase& native) const;

 private:
  bool Covers(const Excuse& excuse) const { return (excuse.rows & row_) != 0; }
  bool IsExcused(TermEvaluator& evaluator, int64_t element) const;
  const Bound& BoundOf(Side side) const;
  // Whether the op has complex tensors, and the element may depend on an infinity: right kernels
  // disagree about NaN there. `anywhere` keeps an answer that holds for every element.
  bool MayReadComplexInfinity(const Operands& host, int64_t element,
                              std::optional<bool>& anywhere) const;
  const Law* FindLaw(TermEvaluator& evaluator) const;

  // "out[2, 7]", and " for self = 8".
  std::string Name(int64_t element) const;
  std::string DescribeInputs(const Operands& host, int64_t element) const;

  const OpTable& op_;
  const Promises& promises_;
  RowSet row_;
  int output_;
  const Operands& inputs_;
  const std::vector<bool>& outside_;
  Copier& copier_;
};

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_JUDGE_H_
