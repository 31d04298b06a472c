#include "thaw/spec/lists.h"

#include <algorithm>

namespace thaw::spec {

std::vector<ListGroup> ListGroups(const Op& op) {
  std::map<std::string, ListGroup> by_index;
  for (int i = 0; i < std::ssize(op.arguments); ++i) {
    if (!op.arguments[i].is_list) continue;
    ListGroup& group = by_index[op.arguments[i].list_index];
    group.arguments.push_back(i);
    for (const Extent& extent : *op.arguments[i].shape) {
      if (extent.by_member && std::ranges::count(group.by_member, extent.variable) == 0) {
        group.by_member.push_back(extent.variable);
      }
    }
  }
  std::vector<ListGroup> groups;
  for (auto& [index, group] : by_index) groups.push_back(std::move(group));
  return groups;
}

std::map<int, Dims> SizesOfNothing(const Op& op) {
  std::map<int, Dims> sizes;
  for (const bool is_there : {false, true}) {
    for (const Argument& argument : op.arguments) {
      if (!argument.shape || argument.is_one_tensor() != is_there) continue;
      for (const Extent& extent : *argument.shape) {
        if (is_there) {
          sizes.erase(extent.variable);
        } else if (extent.kind != Extent::Kind::kExpr && !op.FindArgument(extent.source.text)) {
          sizes[extent.variable] = extent.kind == Extent::Kind::kEllipsis ? Dims() : Dims{0};
        }
      }
    }
  }
  return sizes;
}

}  // namespace thaw::spec
