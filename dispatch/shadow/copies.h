// Shadow's copies of tensors, within the cap on memory.

#ifndef THAW_DISPATCH_SHADOW_COPIES_H_
#define THAW_DISPATCH_SHADOW_COPIES_H_

#include <cstdint>
#include <memory>

#include "thaw/dispatch/shadow/values.h"

namespace thaw::internal::shadow {

class Arena;

// Makes one call's copies, and counts them against the process's cap until it is destroyed. Each
// method throws if the cap or the memory runs out.
class Copier {
 public:
  Copier();
  Copier(const Copier&) = delete;
  Copier& operator=(const Copier&) = delete;
  ~Copier();

  // The bytes that Blank and Copy take.
  static int64_t Footprint(const TensorBase& tensor);

  // The bytes that the cap leaves now.
  static int64_t room();

  // Gets the memory for copies whose footprints come to `bytes`. Call it at most once.
  void Reserve(int64_t bytes, Device device);

  // Counts other memory against the cap.
  void Charge(int64_t bytes);

  // A tensor of NaN, or of -1, with the alignment of `model` and, unless they leave wide gaps, its
  // strides: a kernel's faults often depend on both.
  TensorBase Blank(const TensorBase& model);
  TensorBase Copy(const TensorBase& tensor);

  // The members of a list end to end. `row` says what an empty list is of.
  TensorBase Join(std::span<const TensorBase> list, const cases::Members& members,
                  const TableRow& row);

  // These return the tensor itself if it is so already.
  TensorBase Contiguous(const TensorBase& tensor);
  TensorBase ContiguousOnHost(const TensorBase& tensor);

  // `values`, with each of the op's inputs contiguous and on the CPU.
  Operands InputsOnHost(const OpTable& op, Operands values);

 private:
  TensorBase Place(const TensorBase& model, bool poison);

  std::unique_ptr<Arena> arena_;
  int64_t used_ = 0;  // Of the arena.
  int64_t charged_ = 0;
};

// Frees the memory that is kept from one sampled call for the next.
void ReleaseSpareMemory();

// Whether the elements fill their range of memory, in whatever order.
bool HasNoGaps(const TensorBase& tensor);

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_COPIES_H_
