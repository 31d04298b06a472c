#ifndef THAW_DISPATCH_ROOM_H_
#define THAW_DISPATCH_ROOM_H_

#include <optional>
#include <span>
#include <string_view>

#include "thaw/dispatch/front.h"

namespace thaw::internal {

// Makes room in an `out` whose first size the kernel will decide. The caller cannot know that size,
// so the tensor may come with any.
class Room {
 public:
  // `sizes` starts with the capacity. An `out` that is wrong in any other way is left as it is, for
  // FrontCall::Prepare to refuse.
  Room(const OpTable& op, std::string_view result, const Destination& destination,
       IntArrayRef sizes, std::span<const FrontInput> inputs);

  // After the kernel: moves the result into the caller's memory, if it is elsewhere and fits.
  void Deliver() const;

 private:
  Destination destination_;
  TensorBase too_short_;  // The caller's memory, if it is less than the capacity.
  std::optional<Resizing> resizing_;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_ROOM_H_
