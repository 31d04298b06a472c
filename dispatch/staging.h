// Giving a kernel only what it can take: a tensor as it is where that will do, and else a copy.

#ifndef THAW_DISPATCH_STAGING_H_
#define THAW_DISPATCH_STAGING_H_

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/order.h"

namespace thaw::internal {

enum class Access : uint8_t {
  kRead,
  kWrite,
  kReadWrite,
  kClobber,  // An input that the kernel may destroy. It always gets a copy.
};

// What a binding tells the kernel of a tensor's strides. Those that it tells must be positive,
// unless Needs::negative_step says otherwise.
enum class Strides : uint8_t {
  kTensor,  // Anything at all: the kernel gets the tensor itself.
  kNamed,   // Those in Needs::named. The kernel takes the others to be packed.
  kAll,
  kOneRun,  // A single step between all elements.
  kRuns,    // A step, with a call for each run.
};

struct Needs {
  Access access = Access::kRead;
  Strides strides = Strides::kTensor;
  IntArrayRef named = {};
  int64_t align = 0;  // Bytes.
  int64_t pad = 0;    // The kernel may touch elements up to the next multiple of this many.
  Order order = Order::kRow;
  bool negative_step = false;
};

// The strides of a tensor with no gaps, whose dimensions lie in that order.
Dims DenseStrides(IntArrayRef sizes, Order order);

// Replaces tensors with views of the shape that they all broadcast to.
void BroadcastTogether(std::span<TensorBase> tensors);

// The tensors that one name of a binding stands for: one, none if it is absent, or a list.
struct Named : std::span<const TensorBase> {
  Named(const TensorBase* tensor) : span(tensor, tensor->defined() ? 1 : 0) {}
  Named(const std::vector<TensorBase>* list) : span(*list) {}
};

bool MayOverlapAny(const TensorBase& tensor, std::initializer_list<Named> others);

// That of the first of the tensors, if there is any.
Device DeviceOf(Backend backend, std::initializer_list<Named> tensors);

class Staged {
 public:
  // `apart` lists the tensors that the kernel must not find aliased with this one. An absent tensor
  // stays as it is.
  Staged(const TensorBase& tensor, const Needs& needs, std::initializer_list<Named> apart = {});

  const TensorBase& get() const { return copy_.defined() ? copy_ : original_; }

  // Copies what the kernel wrote to where the caller wants it.
  void WriteBack() const {
    if (copy_.defined()) original_.copy_(copy_);
  }

 private:
  const TensorBase& original_;
  TensorBase copy_;
};

// The stride of dimension `dim` as a kernel is told it. That of a dimension with no second element
// is arbitrary, so it is given as packed, which satisfies a leading-dimension check.
int64_t ToldStride(const TensorBase& tensor, int64_t dim, Order order = Order::kRow);

// Walks tensors of one shape together in row-major order, a longest evenly spaced run at a time.
// An empty tensor is one run of length 0, and an absent one has the step 0.
class Runs {
 public:
  explicit Runs(std::initializer_list<const TensorBase*> tensors);

  // Moves to the next run; false after the last.
  bool Next();

  int64_t length() const { return length_; }
  int64_t offset(size_t tensor) const { return offsets_[tensor]; }
  int64_t step(size_t tensor) const { return steps_[tensor]; }

 private:
  size_t count_;
  Dims outer_;    // Sizes of the dimensions outside a run.
  Dims strides_;  // Their strides, tensor by tensor.
  Dims index_;
  Dims offsets_;
  Dims steps_;
  int64_t length_ = 1;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_STAGING_H_
