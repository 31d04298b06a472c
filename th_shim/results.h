// Getting an op's results into TH's tensors, which take whatever shape those have.

#ifndef THAW_TH_SHIM_RESULTS_H_
#define THAW_TH_SHIM_RESULTS_H_

#include <vector>

#include "thaw/core/storage_hook.h"
#include "thaw/core/tensor_base.h"
#include "thaw/th_shim/operand.h"

namespace thaw::th_shim {

// Offers the memory of TH's tensors for new ones of their size, which usually saves a copy.
class Lender final : public internal::MemorySource {
 public:
  // Its elements are about to be replaced, and the op reads none of them.
  void Offer(const Operand& tensor) { offered_.push_back(tensor); }

  internal::Ref<internal::Storage> ForTensor(const internal::TensorImpl& layout) override;
  internal::Ref<internal::Storage> OnGpu(int /*device*/, int64_t /*bytes*/) override { return {}; }

 private:
  std::vector<Operand> offered_;
};

// Gives `tensor` the sizes and the elements of `result`, which may be in its memory.
void Deliver(TensorBase result, const Operand& tensor);

}  // namespace thaw::th_shim

#endif  // THAW_TH_SHIM_RESULTS_H_
