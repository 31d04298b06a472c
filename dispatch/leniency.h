// What a front does for `accepts`, for `keepdim` beside an axis, and for an axis that is None. Each
// function gives a tensor as the op is declared to take it, and is a view where it can be.

#ifndef THAW_DISPATCH_LENIENCY_H_
#define THAW_DISPATCH_LENIENCY_H_

#include <initializer_list>
#include <span>
#include <string_view>

#include "thaw/dispatch/front.h"
#include "thaw/dispatch/lists.h"
#include "thaw/dispatch/shapes.h"
#include "thaw/dispatch/table.h"

namespace thaw::internal {

// A tensor of integers that `dtype` holds, in that dtype. Any other is left for the front to
// refuse, and so is one of fewer than 32 bits, which is more likely a mask than an index.
TensorBase Widened(const TensorBase& tensor, Dtype dtype);

// The members in the dtype that they promote to.
TensorList Unified(const OpTable& op, const TensorList& list);

// Less the vectors that have no elements, unless they are all that there is.
TensorList WithoutEmptyVectors(const TensorList& list);

inline TensorBase AtLeastVector(const TensorBase& tensor) {
  return tensor.dim() == 0 ? tensor.unsqueeze(0) : tensor;
}

inline TensorBase Flattened(const TensorBase& tensor) { return tensor.reshape({tensor.numel()}); }

struct LooseArgument {
  std::string_view name;
  ShapePattern shape;
  TensorBase& tensor;
};

// These replace the tensors with views of their declared shapes, or throw. They come after the
// other arguments have been matched, and set what variables those have left.
void BroadcastToShapes(ShapeSolver& solver, std::initializer_list<LooseArgument> arguments);
void CropToShapes(ShapeSolver& solver, std::initializer_list<LooseArgument> arguments);

// A result whose sizes, as the caller gets it, may not be those that the kernel sees.
class LooseResult {
 public:
  explicit LooseResult(IntArrayRef declared) : declared_(declared), sizes_(declared) {}

  // Adds the axis, with size 1.
  void KeepAxis(int64_t axis) { sizes_.insert(axis < 0 ? axis + std::ssize(sizes_) + 1 : axis, 1); }
  // Adds all the dimensions of a tensor that was flattened, likewise.
  void KeepAxesOf(const TensorBase& given);
  // Makes a vector of one element 0-dim, if the tensor that it follows is.
  void FollowScalar(const TensorBase& given);
  // Takes the sizes of a tensor that was cropped to the same shape. That must outlive this object.
  void FollowLarger(const TensorBase& given);

  IntArrayRef sizes() const { return sizes_; }

  // The kernel's view of a result that has been prepared. What a crop leaves out is copied now.
  TensorBase ForKernel(const TensorBase& result, std::string_view op,
                       std::span<const FrontInput> inputs) const;

 private:
  Dims declared_;
  Dims sizes_;
  const TensorBase* larger_ = nullptr;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_LENIENCY_H_
