#include "thaw/check/cases/lists.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "thaw/check/cases/scalars.h"
#include "thaw/spec/read.h"

namespace thaw::check {
namespace {

using spec::Argument;
using spec::Extent;

// Each member costs guard pages and a copy, so the more elements they have the fewer there are.
constexpr int64_t kSmallMember = 128;
constexpr int64_t kModestMember = 4096;
constexpr std::array<int64_t, 12> kLengthsOfSmall = {0, 1, 1, 2, 2, 3, 3, 4, 5, 8, 9, 17};
constexpr std::array<int64_t, 5> kLengthsOfModest = {1, 2, 3, 4, 5};
constexpr std::array<int64_t, 3> kLengthsOfLarge = {1, 2, 3};

constexpr std::array<int64_t, 8> kLengthsOfNumbers = {0, 1, 2, 2, 3, 4, 5, 9};

// Roughly: computed sizes are left out.
int64_t LargestMember(const spec::Op& op, const std::map<std::string, Dims>& sizes) {
  double most = 0;
  for (const Argument& list : op.arguments) {
    if (!list.is_list) continue;
    double elements = 1;
    for (const Extent& extent : *list.shape) {
      const auto found = sizes.find(extent.source.text);
      if (found != sizes.end()) elements *= static_cast<double>(Product(found->second));
    }
    most = std::max(most, elements);
  }
  return static_cast<int64_t>(std::min(most, static_cast<double>(kMostElements)));
}

// A length outside the range is folded into it, so that lengths still vary.
int64_t Within(int64_t length, std::pair<int64_t, int64_t> range) {
  const auto [low, high] = range;
  return length >= low && length <= high ? length : low + length % (high - low + 1);
}

int64_t DrawLength(const spec::Op& op, const Argument& list, const Recipe& recipe, int64_t largest,
                   Random& random) {
  const std::pair<int64_t, int64_t> range = LengthsOf(op, list);
  for (const auto& [argument, length] : recipe.list_lengths) {
    if (op.arguments[argument].list_index == list.list_index) return length;
  }
  // The end of a size's domain may leave room for no second member.
  if (recipe.outline) return Within(1, range);
  const int64_t length = largest <= kSmallMember    ? random.Pick(kLengthsOfSmall)
                         : largest <= kModestMember ? random.Pick(kLengthsOfModest)
                                                    : random.Pick(kLengthsOfLarge);
  return Within(recipe.is_plain() ? std::max<int64_t>(length, 1) : length, range);
}

// The same again, the least, one of the few above that, or any.
Dims DrawOtherSize(const Dims& greatest, int64_t least, Random& random) {
  constexpr int64_t kFew = 4;
  const int64_t most = Product(greatest);
  if (most <= least) return greatest;
  const std::array sizes = {most, least, std::min(least + random.Between(1, kFew), most),
                            random.Between(least, most), random.Between(least, most)};
  const int64_t size = random.Pick(sizes);
  return size == most ? greatest : Dims{size};
}

int64_t LeastOf(const spec::Op& op, const std::string& symbol) {
  const auto range = op.domain.find(symbol);
  if (range == op.domain.end()) return 0;
  return static_cast<int64_t>(
      std::ceil(std::clamp(range->second.low, 0.0, static_cast<double>(kMostElements))));
}

Value DrawNumberList(const spec::Op& op, size_t argument, const Recipe& recipe,
                     const Values& values, const std::vector<int64_t>& sizes, Random& random) {
  constexpr int kUsual = 5;  // The odds against None, and against the default.
  const Argument& list = op.arguments[argument];
  const std::pair<int64_t, int64_t> range = LengthsOf(op, list);
  const auto planned = recipe.list_lengths.find(static_cast<int>(argument));
  const bool in_focus = recipe.focus == static_cast<int>(argument) && recipe.variant >= 0;
  if (planned == recipe.list_lengths.end() && !in_focus) {
    if (list.optional && random.OneIn(kUsual)) return {};
    const std::optional<Value> usual = DefaultIn(list, values);
    if (usual && random.OneIn(kUsual)) return *usual;
  }
  const bool follows = !sizes.empty() && !op.requirements.empty() && random.OneIn(2);
  const int64_t length =
      planned != recipe.list_lengths.end()
          ? planned->second
          : Within(follows ? random.Pick(sizes) : random.Pick(kLengthsOfNumbers), range);

  // With many entries, one wild one is enough to hide the others.
  Argument entry;
  entry.type = list.type == spec::Type::kFloats ? spec::Type::kFloat : spec::Type::kInt;
  const int64_t odd = length == 0 ? -1 : random.Below(length);
  const bool wild = !recipe.is_plain();
  std::vector<internal::Number> entries;
  for (int64_t i = 0; i < length; ++i) {
    if (in_focus && i == odd) {
      entries.push_back(values.specials()[recipe.variant]);
    } else if (list.type == spec::Type::kBools) {
      entries.push_back(random.OneIn(2) ? values.low() : values.high());
    } else {
      entries.push_back(internal::AsNumber(wild && (i == odd || random.OneIn(2))
                                               ? DrawScalar(entry, values, random)
                                               : PlainScalar(entry, values, random)));
    }
  }
  return AsNumberList(list, entries);
}

TensorBase Joined(const TensorList& members, Dtype dtype, cases::Members& places) {
  std::vector<Dims> sizes;
  for (const TensorBase& member : members) sizes.emplace_back(member.sizes());
  places = cases::MembersOf(sizes);
  TensorBase joined = TensorBase::empty({ElementsIn(places)}, dtype);
  const TensorList parts = Parted(joined, places);
  for (size_t t = 0; t < parts.size(); ++t) parts[t].copy_(members[t]);
  return joined;
}

TensorBase NarrowMember(const TensorBase& member, const spec::Shape& shape, const std::string& axis,
                        int64_t start, int64_t length) {
  const std::vector<Axis> axes = AxesOf(EntriesOf(shape), member.sizes());
  if (std::ranges::count(axes, axis, &Axis::name) == 0) return member;
  Dims sizes;
  for (const Axis& each : axes) sizes.push_back(each.size);
  TensorBase view = member.view(sizes);
  for (int64_t d = 0; d < std::ssize(axes); ++d) {
    if (axes[d].name != axis) continue;
    view = view.narrow(d, sizes[d] < start + length ? 0 : start, std::min(length, sizes[d]));
  }
  return view;
}

}  // namespace

std::pair<int64_t, int64_t> LengthsOf(const spec::Op& op, const Argument& list) {
  if (list.fixed_length > 0) return {list.fixed_length, list.fixed_length};
  int64_t low = list.type == spec::Type::kInts && !list.lengths ? 1 : 0;
  int64_t high = spec::kLongestList;
  for (const Argument& other : op.arguments) {
    const bool as_long = &other == &list || (list.is_list && other.list_index == list.list_index);
    if (!as_long || !other.lengths) continue;
    low = std::max(low, other.lengths->first);
    high = std::min(high, other.lengths->second);
  }
  return {low, std::max(low, high)};
}

MemberSizes::MemberSizes(const spec::Op& op, const Recipe& recipe,
                         std::map<std::string, Dims> sizes, Random& random)
    : sizes_(std::move(sizes)) {
  for (const Argument& list : op.arguments) {
    if (!list.is_list) continue;
    if (!lengths_.contains(list.list_index)) {
      lengths_[list.list_index] = DrawLength(op, list, recipe, LargestMember(op, sizes_), random);
    }
    const int64_t length = lengths_[list.list_index];
    for (const Extent& extent : *list.shape) {
      const std::string& symbol = extent.source.text;
      if (!extent.by_member || by_member_.contains(symbol) || length == 0) continue;
      const Dims& greatest = sizes_.at(symbol);
      std::vector<Dims>& each = by_member_[symbol];
      for (int64_t t = 0; t < length; ++t) {
        each.push_back(DrawOtherSize(greatest, LeastOf(op, symbol), random));
      }
      each[random.Below(length)] = greatest;
    }
  }
}

MemberSizes::MemberSizes(const spec::Op& op, int64_t length, std::map<std::string, Dims> sizes)
    : sizes_(std::move(sizes)) {
  for (const Argument& list : op.arguments) {
    if (!list.is_list) continue;
    const auto [low, high] = LengthsOf(op, list);
    lengths_[list.list_index] = std::clamp(length, low, high);
  }
}

std::optional<cases::Members> MemberSizes::Of(const Argument& list, const Sample& sample,
                                              int64_t most) const {
  std::map<std::string, Dims> variables = sizes_;
  std::vector<Dims> members;
  int64_t elements = 0;
  for (int64_t t = 0; t < lengths_.at(list.list_index); ++t) {
    for (const Extent& extent : *list.shape) {
      const auto own = by_member_.find(extent.source.text);
      if (own != by_member_.end()) variables[own->first] = own->second[t];
    }
    const Dims& sizes = members.emplace_back(ResolveShape(*list.shape, variables, sample));
    if (std::ranges::any_of(sizes, [](int64_t size) { return size < 0; }) ||
        IsLarger(sizes, most)) {
      return std::nullopt;
    }
    elements += Product(sizes);
  }
  return elements > most ? std::nullopt : std::optional(cases::MembersOf(members));
}

bool IsDrawnList(const spec::Op& op, const Argument& argument) {
  if (!IsNumberList(argument.type) || IsReducedDims(op, argument)) return false;
  return argument.type != spec::Type::kInts || argument.default_value.value_or("None") == "None" ||
         argument.lengths || op.domain.contains(argument.name);
}

void DrawNumberLists(const Recipe& recipe, const std::vector<std::optional<Values>>& values,
                     const MemberSizes& members, Sample& sample, Random& random) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (!IsDrawnList(*sample.op, sample.op->arguments[i])) continue;
    std::vector<int64_t> sizes;
    for (const auto& [index, length] : members.lengths()) sizes.push_back(length);
    for (const auto& [symbol, size] : sample.symbols) sizes.push_back(size);
    sample.inputs[i].value = DrawNumberList(*sample.op, i, recipe, *values[i], sizes, random);
  }
}

void NarrowList(const Argument& list, const std::string& axis, int64_t start, int64_t length,
                Input& input) {
  TensorList members = Parted(*input.tensor(), input.members.value());
  if (axis == list.list_index) {
    members = TensorList(members.begin() + start, members.begin() + start + length);
  }
  for (TensorBase& member : members)
    member = NarrowMember(member, *list.shape, axis, start, length);
  input.value = Joined(members, input.tensor()->dtype(), *input.members);
}

}  // namespace thaw::check
