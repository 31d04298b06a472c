#include "thaw/check/run/habits.h"

#include <algorithm>

#include "thaw/dispatch/packing.h"

namespace thaw::check {

std::vector<Habit> HabitsOf(const spec::Op& op, const spec::Binding& binding) {
  const auto slot_of = [&](const std::string& tensor) {
    const spec::Argument* argument = op.FindArgument(tensor);
    if (argument != nullptr) return static_cast<int>(argument - op.arguments.data());
    const auto result = std::ranges::find(op.results, tensor, &spec::Result::name);
    return static_cast<int>(std::ssize(op.arguments) + (result - op.results.begin()));
  };
  std::vector<Habit> habits;
  for (const auto& [tensor, layout] : binding.layout) {
    if (layout.order != internal::Order::kRow) habits.push_back({slot_of(tensor), layout.order});
  }
  for (int packing = 0; packing < std::ssize(binding.packed); ++packing) {
    for (const auto& [tensor, rank] : binding.packed[packing].fields) {
      habits.push_back({.slot = slot_of(tensor), .packing = packing, .rank = rank});
    }
  }
  return habits;
}

void Rearrange(std::span<const Habit> habits, int64_t spacing,
               std::span<TensorBase* const> tensors) {
  const auto is_given = [&](const Habit& habit) {
    return tensors[habit.slot] != nullptr && tensors[habit.slot]->defined();
  };
  for (const Habit& habit : habits) {
    if (habit.packing >= 0 || !is_given(habit)) continue;
    TensorBase& tensor = *tensors[habit.slot];
    Dims strides = internal::DenseStrides(tensor.sizes(), habit.order);
    for (int64_t& stride : strides) stride *= spacing;
    tensor = TensorBase::empty_strided(tensor.sizes(), strides, tensor.dtype(), tensor.device());
  }
  for (int packing = 0; spacing == 1 && std::ranges::count(habits, packing, &Habit::packing) > 0;
       ++packing) {
    std::vector<Habit> members(habits.begin(), habits.end());
    std::erase_if(members, [&](const Habit& habit) { return habit.packing != packing; });
    if (!std::ranges::all_of(members, is_given)) continue;
    std::vector<internal::PackedField> fields;
    fields.reserve(members.size());
    for (const Habit& member : members) fields.push_back({"", *tensors[member.slot], member.rank});
    const std::vector<TensorBase> interleaved = internal::EmptyInterleaved(fields);
    for (size_t i = 0; i < interleaved.size(); ++i) *tensors[members[i].slot] = interleaved[i];
  }
}

}  // namespace thaw::check
