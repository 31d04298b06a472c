#ifndef THAW_DISPATCH_SHADOW_EVALUATOR_H_
#define THAW_DISPATCH_SHADOW_EVALUATOR_H_

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "thaw/dispatch/shadow/indexed.h"

namespace thaw::internal::shadow {

// Evaluates a declaration's expressions for one output, in long double. Its tensors are lined up by
// the names of their axes, and a reduction is over the axes that the output lacks.
class TermEvaluator final : public CallView {
 public:
  // For a term that varies, the tensors that it reads must be contiguous and on the CPU.
  TermEvaluator(const OpTable& op, const Operands& values, int output);
  // For terms that do not vary, about no output.
  TermEvaluator(const OpTable& op, const Operands& values, Dtype dtype);

  // The term's value at that element of the output. Throws if the tensors do not line up, or
  // as IndexedCall does.
  Number At(const Term& term, int64_t element = 0);

  // An absent condition holds. One about elements that are reduced holds if it does for any.
  bool Holds(const Term& condition, int64_t element = 0);

  Point value(int slot) override;
  bool has_value(int slot) const override;
  std::span<const int64_t> sizes(int slot) const override;
  Number length(int slot) const override;
  IndexedView& indexed() override;
  Number Reduce(Operation reduction, Formula term) override;
  const DtypeInfo& dtype() const override { return dtype_; }

 private:
  struct NamedAxis {
    std::string name;
    int64_t size = 1;
    bool reduced = true;
    int64_t index = 0;
  };
  // One of a tensor's axes.
  struct AxisStride {
    size_t axis;
    int64_t stride;
  };
  struct Reduced {
    Operation reduction;
    Formula term;
    Number value;
  };

  Number IndexedAt(const Term& term, int64_t element);
  void Align();
  void AlignCustom();
  void AlignReduction();
  void AddTensor(size_t slot, const std::vector<Axis>& shape);
  void Seek(int64_t element);

  // Calls `visit` at each point of the reduced axes, until it returns false.
  template <typename Visit>
  void ForEachReduced(const Visit& visit);

  const OpTable& op_;
  const Operands& values_;
  int output_;
  const DtypeInfo& dtype_;
  std::vector<NamedAxis> axes_;
  std::vector<std::vector<AxisStride>> steps_;  // By slot, outermost first. Empty until aligned.
  bool reduces_own_axes_ = false;               // As softmax does.
  int64_t last_ = -1;             // The dimension of the output that its shape has last.
  std::vector<Reduced> reduced_;  // The reductions so far at this point of the other axes.
  std::optional<IndexedCall> indexed_;
  // A ruling asks for a scale several times: the indexed terms' values at the last element.
  int64_t recent_element_ = -1;
  std::vector<std::pair<Formula, Number>> recent_;
};

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_EVALUATOR_H_
