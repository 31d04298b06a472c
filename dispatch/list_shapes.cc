#include "thaw/dispatch/list_shapes.h"

#include <algorithm>
#include <string>

#include "thaw/core/error.h"

namespace thaw::internal {

void CheckLists(ShapeSolver& solver, const std::vector<ShapedList>& lists, IntArrayRef by_member) {
  const size_t length = lists[0].members.size();
  for (const ShapedList& list : lists) {
    THAW_CHECK(list.members.size() == length, solver.op(), ": ", list.name,
               " must have as many tensors as ", lists[0].name, ", ", length, ", got ",
               list.members.size());
  }
  Dims greatest(by_member.size());
  for (size_t t = 0; t < length; ++t) {
    for (const int64_t variable : by_member) solver.Forget(static_cast<int>(variable));
    for (const auto& [name, shape, members] : lists) {
      if (solver.Match(shape, members[t])) continue;
      solver.CheckArgument(Concat({name, "[", t, "]"}), shape, members[t]);
    }
    for (size_t i = 0; i < by_member.size(); ++i) {
      greatest[i] = std::max(greatest[i], solver.size(static_cast<int>(by_member[i])));
    }
  }
  for (size_t i = 0; i < by_member.size(); ++i) {
    solver.Set(static_cast<int>(by_member[i]), {greatest[i]});
  }
}

std::vector<Axis> AxesOfList(ShapePattern shape, std::span<const IntArrayRef> members,
                             int64_t axis) {
  constexpr char kList[] = "the list";
  if (std::ranges::any_of(shape, &ShapeEntry::by_member)) {
    Axis all = {kList, 0};
    for (const ShapeEntry& entry : shape) all.name += Concat({" ", entry.text});
    for (const IntArrayRef sizes : members) all.size += Product(sizes);
    return {all};
  }
  std::vector<Axis> axes = members.empty() ? std::vector<Axis>() : AxesOf(shape, members[0], axis);
  axes.insert(axes.begin(), {kList, std::ssize(members)});
  return axes;
}

}  // namespace thaw::internal
