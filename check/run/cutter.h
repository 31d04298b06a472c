#ifndef THAW_CHECK_RUN_CUTTER_H_
#define THAW_CHECK_RUN_CUTTER_H_

#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "thaw/check/run/placement.h"
#include "thaw/core/storage_hook.h"
#include "thaw/dispatch/pieces.h"

namespace thaw::check {

// Cuts a call as Passing::pieces says. Each piece of a tensor has guarded memory of its own, which
// lasts only as long as the kernel is at that piece.
class GuardedCutter final : public internal::Cutter {
 public:
  // `placements` are those of the call, and `hook` is what adds to them the memory that it takes.
  GuardedCutter(std::span<const int64_t> lengths, const Placement::Options& options,
                std::list<Placement>& placements, internal::StorageHook hook)
      : lengths_(lengths), options_(options), placements_(placements), hook_(hook) {}

  std::optional<int64_t> Length(int64_t index, int64_t left) override;
  TensorBase Lend(const char* name, const TensorBase& piece, internal::Access access) override;
  void Collect() override;

  // For a call that has ended within a piece. The GPU may have failed, so it reads nothing.
  void Abandon() {
    if (lasting_)
      placements_.erase(std::next(placements_.begin(), static_cast<ptrdiff_t>(*lasting_)),
                        placements_.end());
  }

  // The first stray write around a piece.
  const std::optional<Fault>& fault() const { return fault_; }

 private:
  struct Loan {
    Placement* placement;
    TensorBase piece;
  };

  std::span<const int64_t> lengths_;
  Placement::Options options_;
  std::list<Placement>& placements_;
  internal::StorageHook hook_;
  std::optional<size_t> lasting_;  // How many placements there were before the piece in hand.
  std::vector<Loan> written_;      // Of this piece.
  std::optional<Fault> fault_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_CUTTER_H_
