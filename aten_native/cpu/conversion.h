// Converting packed elements in vectors, and elementwise kernels on tensors of other dtypes.

#ifndef THAW_ATEN_NATIVE_CPU_CONVERSION_H_
#define THAW_ATEN_NATIVE_CPU_CONVERSION_H_

#include <array>
#include <cstdint>
#include <span>

#include "thaw/aten_native/cpu/runs.h"
#include "thaw/core/promoted.h"

namespace thaw::native::cpu {

// Gives what TensorBase::to would, for dtypes that kernels convert, and never to a lower category.
class Conversion {
 public:
  static constexpr int64_t kMostElements = 512;  // So many of each operand stay in the first cache.

  Conversion() = default;
  // For the current instruction set.
  Conversion(Dtype to, Dtype from) { Append(to, from); }

  // Goes on from the dtype that it has reached.
  void Append(Dtype to, Dtype from);

  bool is_idle() const { return count_ == 0; }

  // The two do not overlap.
  void operator()(void* to, const void* from, int64_t count) const;

  using Step = void (*)(void* to, const void* from, int64_t count);

 private:
  std::array<Step, 3> steps_{};
  int count_ = 0;
};

// ForEachRun on the stored tensors, whose first is the output, with a kernel that takes each in the
// dtype that it is promoted to. With `widens_halves`, it takes floats in the place of halves.
void ForEachConvertedRun(std::span<const Promoted> operands, bool widens_halves, int64_t grain,
                         ErasedKernel kernel);

}  // namespace thaw::native::cpu

#endif  // THAW_ATEN_NATIVE_CPU_CONVERSION_H_
