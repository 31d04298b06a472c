// Type promotion, by PyTorch's rules. It stands before the front of an op that declares it, so that
// the rest of the call sees a single dtype, unless the kernel converts its tensors itself.

#ifndef THAW_DISPATCH_PROMOTION_H_
#define THAW_DISPATCH_PROMOTION_H_

#include <initializer_list>
#include <optional>
#include <span>

#include "thaw/core/scalar.h"
#include "thaw/dispatch/front.h"
#include "thaw/dispatch/value.h"

namespace thaw::internal {

// Of two tensors. Nothing where no dtype holds both.
std::optional<Dtype> CommonDtype(Dtype a, Dtype b);

// Finds the dtype that some operands are computed in. A 0-dim tensor, and after it a number, counts
// only if it is of a higher category than the others: bool, integer, floating or complex.
class ResultType {
 public:
  explicit ResultType(const OpTable& op, bool floating = false)
      : op_(op), floating_(floating || op.promotion == Promotion::kFloating) {}

  void Add(const TensorBase& tensor);
  void Add(const Scalar& number);
  Dtype Get() const;

  // `number` as a 0-dim tensor on the CPU that leaves the result's dtype as it is.
  TensorBase Wrap(const Scalar& number) const;

 private:
  void Join(std::optional<Dtype>& into, Dtype dtype) const;

  const OpTable& op_;
  bool floating_;
  std::optional<Dtype> tensors_;
  std::optional<Dtype> zero_dim_;
  std::optional<Dtype> numbers_;
};

// `number` as a tensor that promotes with `other` as the number would.
TensorBase AsOperand(const OpTable& op, const Scalar& number, const TensorBase& other);

// Makes bools of the integers that go with bool tensors, so that the call stays in their row.
void KeepInRow(const OpTable& op, std::span<Value> arguments);

struct ScalarInput {
  const Parameter& parameter;
  std::optional<Scalar> value;
};

struct PromotionRules {
  std::optional<Dtype> result = std::nullopt;  // If it is not the row's.
  bool floating = false;                       // In this call, whatever the op's promotion.
};

// One call of an op that promotes. Such an op has one result, and writes no argument.
class Promoter {
 public:
  Promoter(const OpTable& op, Destination destination, std::span<const FrontInput> tensors,
           std::initializer_list<ScalarInput> scalars, const PromotionRules& rules = {});
  Promoter(const Promoter&) = delete;
  Promoter& operator=(const Promoter&) = delete;

  // Whether the arguments can go on as they are.
  bool is_idle() const { return is_idle_; }

  // The rest is for a call that is not idle.
  const ChosenRow& row() const { return row_; }

  // `tensor` as the kernel takes it: in the row's dtype, and for one that is no operand in its own.
  // One of 0 dimensions also follows the others to their GPU.
  TensorBase Convert(const TensorBase& tensor, bool is_operand = true) const;

  // Where the result has to be computed; Deliver then takes it to where the caller wants it.
  Destination destination() { return casts_ ? Destination::New(uncast_) : destination_; }
  void Deliver() const;

 private:
  void ChooseKernel(const OpTable& op, std::span<const FrontInput> tensors);

  Destination destination_;
  Dtype result_dtype_{};
  ChosenRow row_;
  bool casts_ = false;
  bool is_idle_ = true;
  TensorBase uncast_;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_PROMOTION_H_
