#include "thaw/check/run/placed_list.h"

namespace thaw::check {
namespace {

// A kernel must not judge all members by the first, so one in three is plain whatever the others
// are. Where the joined tensor has gaps, the rest have them between elements and rows in turn.
cases::Arrangement LayoutOfMember(IntArrayRef sizes, size_t t, const cases::Arrangement& joined) {
  const int64_t step = joined.strides[0];
  cases::Arrangement layout = {internal::ContiguousStrides(sizes)};
  if (t % 3 == 1) return layout;
  layout.misalignment = joined.misalignment;
  const bool pads_rows = t % 3 == 2 && step > 1 && sizes.size() > 1;
  for (size_t d = 0; d < sizes.size() - (pads_rows ? 1 : 0); ++d) layout.strides[d] *= step;
  return layout;
}

}  // namespace

PlacedList::PlacedList(const char* name, const cases::Input& input,
                       const cases::Arrangement& layout, const Placement::Options& options,
                       std::list<Placement>& placements)
    : input_(input) {
  for (const TensorBase& member : Parted(*input.tensor(), input.members.value())) {
    const size_t t = members_.size();
    members_.push_back(
        &placements.emplace_back(names_.emplace_back(internal::Concat({name, "[", t, "]"})).c_str(),
                                 cases::Input{.value = member, .blank = input.blank},
                                 LayoutOfMember(member.sizes(), t, layout), options));
  }
}

TensorList PlacedList::tensors() const {
  TensorList list;
  for (const Placement* member : members_) list.push_back(member->tensor());
  return list;
}

TensorBase PlacedList::TakeElements() const {
  TensorBase joined = TensorBase::empty(input_.tensor()->sizes(), input_.tensor()->dtype());
  const TensorList parts = Parted(joined, input_.members.value());
  for (size_t t = 0; t < parts.size(); ++t) parts[t].copy_(members_[t]->TakeElements());
  return joined;
}

}  // namespace thaw::check
