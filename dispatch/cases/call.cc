#include "thaw/dispatch/cases/call.h"

#include <algorithm>
#include <cstring>

namespace thaw::cases {

TensorBase Outline(IntArrayRef sizes, Dtype dtype) {
  const TensorBase zero = TensorBase::empty({}, dtype);
  std::memset(zero.data_ptr(), 0, zero.element_size());
  return zero.expand(sizes);
}

Members MembersOf(const std::vector<Dims>& sizes) {
  Members members;
  members.reserve(sizes.size());
  for (const Dims& each : sizes) members.push_back({ElementsIn(members), each});
  return members;
}

std::vector<IntArrayRef> SizesOfEach(const Members& members) {
  std::vector<IntArrayRef> sizes;
  sizes.reserve(members.size());
  for (const Member& member : members) sizes.emplace_back(member.sizes);
  return sizes;
}

size_t MemberAt(const Members& members, int64_t element) {
  return std::ranges::upper_bound(members, element, {}, &Member::start) - members.begin() - 1;
}

int64_t ElementsIn(const Members& members) {
  return members.empty() ? 0 : members.back().start + internal::Product(members.back().sizes);
}

TensorList Parted(const TensorBase& joined, const Members& members) {
  TensorList list;
  list.reserve(members.size());
  for (const auto& [start, sizes] : members) {
    list.push_back(joined.narrow(0, start, internal::Product(sizes)).view(sizes));
  }
  return list;
}

int64_t Call::size() const {
  int64_t most = 0;
  for (const Output& output : outputs) most = std::max(most, internal::Product(output.sizes));
  for (const Input& input : inputs) {
    if (input.tensor() != nullptr) most = std::max(most, input.tensor()->numel());
  }
  return most;
}

Arrangement Arrangement::Of(const TensorBase& tensor) {
  const auto lowest = reinterpret_cast<uintptr_t>(tensor.data_ptr()) + tensor.internal_impl()->low;
  return {tensor.strides(), static_cast<int64_t>(lowest % kBoundary) / tensor.element_size()};
}

std::string_view to_string(Sanitizer sanitizer) {
  constexpr std::string_view kNames[] = {"none",     "address",   "thread",
                                         "memcheck", "racecheck", "synccheck"};
  return kNames[static_cast<int>(sanitizer)];
}

std::string_view to_string(StreamKind stream) {
  constexpr std::string_view kNames[] = {"default", "own", "held"};
  return kNames[static_cast<int>(stream)];
}

std::string_view to_string(Guard guard) { return guard == Guard::kStart ? "start" : "end"; }

std::string_view to_string(Poison poison) { return poison == Poison::kNan ? "nan" : "number"; }

std::string_view to_string(Between between) {
  constexpr std::string_view kNames[] = {"nothing", "same_seed", "new_seed"};
  return kNames[static_cast<int>(between)];
}

}  // namespace thaw::cases
