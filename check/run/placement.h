#ifndef THAW_CHECK_RUN_PLACEMENT_H_
#define THAW_CHECK_RUN_PLACEMENT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "thaw/check/run/protocol.h"
#include "thaw/check/run/region.h"

namespace thaw::check {

// The memory of one tensor during a call. One end touches a guard, and poison fills the gaps and a
// margin at the other end.
class Placement {
 public:
  struct Options {
    Backend backend;
    cases::Guard guard;
    int poison;  // Each byte.
    bool stretched;
  };

  // For a tensor of the caller's. It holds poison until Deliver().
  Placement(const char* name, const cases::Input& input, const cases::Arrangement& layout,
            const Options& options);

  // For memory that the op allocates: a result, a staged copy or a workspace.
  Placement(int64_t bytes, const Options& options);

  // Copies the elements to the GPU ahead of time, so that Deliver() waits for nothing.
  void Stage();
  // Queued on the current stream.
  void Deliver() const;

  // The caller's tensor, as the kernel sees it.
  TensorBase tensor() const;

  // Queues the copy of a GPU's memory that the next three would otherwise each wait for. The caller
  // waits instead, once for all.
  void Fetch();

  // Reads back a tensor of the caller's that the op may write, which makes its new elements right.
  TensorBase TakeElements();
  // Reads back a result that the op has allocated here.
  TensorBase TakeResult(const TensorBase& result) const;

  // What the op has done to bytes that it had no right to.
  std::optional<Fault> Inspect();

  // Poisons a tensor of the caller's, so that a kernel which has kept its address finds nothing.
  void Retire() const {
    if (given_.defined()) Poison(first_, bytes_);
  }

  // If `address` is in one of the guards, how many bytes it is past the end or, if negative, before
  // the start. Safe in a signal handler.
  std::optional<int64_t> Overshoot(const void* address) const;

  const char* name() const { return name_; }
  std::byte* data() const { return first_; }
  const std::shared_ptr<const Region>& region() const { return region_; }

 private:
  void Locate(int64_t offset);
  void Poison(std::byte* from, int64_t bytes) const;
  TensorBase View(std::byte* first, Backend backend) const;
  TensorBase OnHost(std::byte* from, int64_t bytes) const;
  std::byte* Now();
  int64_t watched_bytes() const { return before_ + bytes_ + after_; }
  Fault Trespass(int64_t offset) const;

  const char* name_ = "a result, a copy or a workspace that thaw allocated";
  TensorBase given_;  // For its shape and dtype. Undefined for memory that the op allocates.
  Options options_;
  Dims strides_;
  int64_t origin_ = 0;  // Bytes from the lowest element to the one at index 0, 0, ...
  int64_t bytes_ = 0;   // From the lowest element to the end of the highest.
  std::shared_ptr<const Region> region_;
  std::byte* first_ = nullptr;  // The lowest element.

  // The watched bytes, which are the elements and their margins, and what they should hold.
  std::byte* watched_ = nullptr;
  int64_t before_ = 0;
  int64_t after_ = 0;
  TensorBase image_;
  TensorBase staged_;
  TensorBase now_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_PLACEMENT_H_
