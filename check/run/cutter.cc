#include "thaw/check/run/cutter.h"

#include "thaw/dispatch/binding.h"

namespace thaw::check {

using internal::Access;

std::optional<int64_t> GuardedCutter::Length(int64_t index, int64_t left) {
  const std::optional<int64_t> length = PieceLength(lengths_, index, left);
  if (length) lasting_ = placements_.size();
  return length;
}

TensorBase GuardedCutter::Lend(const char* name, const TensorBase& piece, Access access) {
  internal::SetStorageHook(nullptr);
  const internal::Finally rehook([&] { internal::SetStorageHook(hook_); });
  const bool blank = access == Access::kWrite;
  const cases::Input input = {.value = blank ? piece : piece.to(Backend::kCpu).contiguous(),
                              .blank = blank};
  // A piece of a caller's buffer is seldom aligned, even if the buffer is.
  const cases::Arrangement layout = {internal::ContiguousStrides(piece.sizes()),
                                     cases::Arrangement::Of(piece).misalignment};
  Placement& placement = placements_.emplace_back(name, input, layout, options_);
  placement.Deliver();
  if (access != Access::kRead) written_.push_back({&placement, piece});
  return placement.tensor();
}

void GuardedCutter::Collect() {
  internal::SetStorageHook(nullptr);
  const internal::Finally rehook([&] { internal::SetStorageHook(hook_); });
  for (const Loan& loan : written_) loan.piece.copy_(loan.placement->TakeElements());
  written_.clear();
  for (; placements_.size() > lasting_.value(); placements_.pop_back()) {
    if (!fault_) fault_ = placements_.back().Inspect();
    placements_.back().Retire();
  }
  lasting_.reset();
}

}  // namespace thaw::check
