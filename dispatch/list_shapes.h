// The shapes of the members of a `Tensor[]`.

#ifndef THAW_DISPATCH_LIST_SHAPES_H_
#define THAW_DISPATCH_LIST_SHAPES_H_

#include <span>
#include <string_view>
#include <vector>

#include "thaw/dispatch/shapes.h"

namespace thaw::internal {

struct ShapedList {
  std::string_view name;
  ShapePattern shape;  // Of each member.
  std::vector<IntArrayRef> members;
};

// Throws unless the lists are equally long, and their members have their shapes. The variables
// `by_member` are set afresh at each place in the lists, and are left at their greatest.
void CheckLists(ShapeSolver& solver, const std::vector<ShapedList>& lists, IntArrayRef by_member);

// How the elements of a list line up in an expression when they are joined. Members that are alike
// have an axis for the list and then their own. Those that may differ make one axis together, which
// they share with the lists that are declared alike.
std::vector<Axis> AxesOfList(ShapePattern shape, std::span<const IntArrayRef> members,
                             int64_t axis);

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_LIST_SHAPES_H_
