#include "thaw/dispatch/front_arguments.h"

#include "thaw/core/text.h"

namespace thaw::internal {

void FrontInputs::AddList(std::string_view name, const TensorList& list, std::optional<Dtype> dtype,
                          bool mutated) {
  for (size_t t = 0; t < list.size(); ++t) {
    Add({names_.emplace_front(Concat({name, "[", t, "]"})), list[t], dtype, mutated});
  }
}

std::vector<IntArrayRef> SizesOfEach(const TensorList& list) {
  std::vector<IntArrayRef> sizes;
  sizes.reserve(list.size());
  for (const TensorBase& member : list) sizes.push_back(member.sizes());
  return sizes;
}

IntArrayRef FixedLength::operator()(IntArrayRef list) {
  if (list.size() == 1) return repeated = Dims(length, list[0]);
  Check(std::ssize(list));
  return list;
}

OptionalIntArrayRef FixedLength::operator()(const OptionalIntArrayRef& list) {
  return list.has_value() ? OptionalIntArrayRef((*this)(*list)) : list;
}

void FixedLength::Check(int64_t given) const {
  THAW_CHECK(given == length || (given == 0 && may_be_empty), op, ": ", name, " must have ", length,
             " entries, got ", given);
}

void CheckString(const OpTable& op, const Parameter& parameter,
                 std::optional<std::string_view> text, bool only_choices) {
  if (!text) return;
  THAW_CHECK(text->find('\0') == std::string_view::npos, op.name, ": ", parameter.name,
             " must not hold a zero byte");
  THAW_CHECK(!only_choices || parameter.PlaceOf(*text) < std::ssize(parameter.choices), op.name,
             ": unknown ", parameter.name, " \"", *text, "\"",
             Suggest(*text, {parameter.choices.begin(), parameter.choices.end()}));
}

}  // namespace thaw::internal
