#include "thaw/dispatch/room.h"

#include <algorithm>

namespace thaw::internal {

Room::Room(const OpTable& op, std::string_view result, const Destination& destination,
           IntArrayRef sizes, std::span<const FrontInput> inputs)
    : destination_(destination) {
  const TensorBase& out = destination.get();
  if (!out.defined()) return;
  for (const FrontInput& input : inputs) {
    THAW_CHECK(!out.is_same(input.tensor), op.name, ": ", result,
               " cannot be resized, since it is also ", input.name);
  }
  if (out.numel() == 0 || out.dim() != std::ssize(sizes) || out.size(0) == sizes[0] ||
      !std::ranges::equal(out.sizes().subspan(1), sizes.subspan(1))) {
    return;
  }
  destination.Check(op, result, out.device(), out.sizes(), inputs);
  if (out.size(0) > sizes[0]) {
    resizing_.emplace(destination, out.narrow(0, 0, sizes[0]));
    return;
  }
  too_short_ = out.narrow(0, 0, out.size(0));
  resizing_.emplace(destination, TensorBase::empty(sizes, out.dtype(), out.device()));
}

void Room::Deliver() const {
  const TensorBase& result = destination_.get();
  if (!too_short_.defined() || result.size(0) > too_short_.size(0)) return;
  destination_.Resize(too_short_.narrow(0, 0, result.size(0)).copy_(result));
}

}  // namespace thaw::internal
