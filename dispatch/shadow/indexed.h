// What an expression with indices needs of a shadowed call: elements by index, and the values of
// the formulas that it names, within a budget.

#ifndef THAW_DISPATCH_SHADOW_INDEXED_H_
#define THAW_DISPATCH_SHADOW_INDEXED_H_

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "thaw/dispatch/shadow/values.h"

namespace thaw::internal::shadow {

// Thrown once an output's expressions have had all the work that shadow gives them.
struct TooCostly {};

class IndexedCall final : public IndexedView {
 public:
  // `view` is what formulas are given. The inputs that they read must be contiguous and on the CPU.
  IndexedCall(const OpTable& op, const Operands& values, CallView& view);

  // The formula's value at that element of the output, or with no element if that is negative.
  // Throws an Error for an index that is out of range.
  Number At(CallView::Formula formula, int output, int64_t element);

  Number index(int slot) const override { return static_cast<Number>(current_->second[slot]); }
  Point Element(int slot, Number member, Indices indices) override;
  Number Entry(int slot, Number index) override;
  std::span<const int64_t> MemberSizes(int slot, Number member) override;
  Number Recall(CallView::Formula formula, Indices indices) override;
  IndexRange Range(Number low, Number high) override;

 private:
  // A formula, and the indices of its key.
  using Place = std::pair<CallView::Formula, std::vector<int64_t>>;

  // The dimensions of a contiguous tensor, as its shape is written.
  struct Layout {
    struct Dim {
      int64_t size;
      int64_t stride;
    };

    const TensorBase* tensor = nullptr;
    std::vector<Dim> indexed = {};
    std::vector<Dim> implied = {};
  };

  const TensorBase& Member(int slot, Number member) const;
  const Layout& LayoutOf(int slot, int64_t member);
  int64_t Within(Number index, int64_t size) const;
  void Spend(Number steps);
  Number Evaluate(const Place& place);

  const OpTable& op_;
  const Operands& values_;
  CallView& view_;
  std::map<size_t, TensorList> lists_;        // By slot.
  std::vector<std::vector<Layout>> layouts_;  // By slot, then by member.
  int64_t budget_;
  int64_t implied_ = 0;  // The place among the dimensions under `...`, in row-major order.
  std::map<int64_t, std::map<Place, Number>> known_;  // By that place.
  const Place* current_ = nullptr;
  int depth_ = 0;
  // What was needed too deep in the stack. Until it is known, every value is meaningless.
  std::optional<Place> postponed_;
};

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_INDEXED_H_
