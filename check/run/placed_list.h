#ifndef THAW_CHECK_RUN_PLACED_LIST_H_
#define THAW_CHECK_RUN_PLACED_LIST_H_

#include <deque>
#include <list>
#include <string>
#include <vector>

#include "thaw/check/run/placement.h"

namespace thaw::check {

// The memory of a `Tensor[]` during a call. Each member has its own, between guards.
class PlacedList {
 public:
  // `layout` is that of the joined tensor, and each member takes after it. The members' memory is
  // added to `placements`.
  PlacedList(const char* name, const cases::Input& input, const cases::Arrangement& layout,
             const Placement::Options& options, std::list<Placement>& placements);

  // As the kernel sees them.
  TensorList tensors() const;

  // Reads back members that the op may write, and joins them.
  TensorBase TakeElements() const;

 private:
  const cases::Input& input_;
  std::deque<std::string> names_;  // "xs[0]".
  std::vector<Placement*> members_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_PLACED_LIST_H_
