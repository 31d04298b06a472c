#include "thaw/dispatch/list_operand.h"

#include <unordered_set>

namespace thaw::internal {

StagedList::StagedList(const TensorList& list, const Needs& needs,
                       std::initializer_list<Named> apart) {
  // The front lets what is read overlap what is written only by being the same elements.
  std::unordered_set<const void*> written;
  for (const Named& named : apart) {
    for (const TensorBase& tensor : named) written.insert(tensor.data_ptr());
  }
  staged_.reserve(list.size());
  for (const TensorBase& member : list) {
    staged_.push_back(written.contains(member.data_ptr()) ? Staged(member, needs, {&member})
                                                          : Staged(member, needs));
    members_.push_back(staged_.back().get());
    addresses.push_back(members_.back().data_ptr());
    lengths.push_back(member.numel());
  }
}

void StagedList::WriteBack() const {
  for (const Staged& member : staged_) member.WriteBack();
}

}  // namespace thaw::internal
