#include "thaw/dispatch/shadow/indexed.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace thaw::internal::shadow {
namespace {

// A step is one turn of a range. Any call may take this many, and a large one a few more for each
// of its elements, so that the work stays in proportion to that of copying them.
constexpr int64_t kStepsForAnyCall = int64_t{1} << 20;
constexpr int64_t kStepsForEachElement = 4;

// Remembering a value costs about as much as this many, and the charge bounds the memory too.
constexpr int kStepsToRemember = 8;

// A recurrence is as deep as its tensor is long, and the caller's stack may be small.
constexpr int kDeepestRecall = 32;

// Past this, sums of indices would leave an int64.
constexpr Number kGreatestIndex = 0x1p62L;

}  // namespace

IndexedCall::IndexedCall(const OpTable& op, const Operands& values, CallView& view)
    : op_(op), values_(values), view_(view), layouts_(values.size()), budget_(kStepsForAnyCall) {
  for (const Value& value : values) {
    if (const TensorBase* tensor = AsTensor(value))
      budget_ += kStepsForEachElement * tensor->numel();
  }
  for (const auto& [slot, members] : values.members) {
    if (const TensorBase* joined = AsTensor(values[slot])) lists_[slot] = Parted(*joined, members);
  }
}

void IndexedCall::Spend(Number steps) {
  if (!(steps <= static_cast<Number>(budget_))) throw TooCostly();
  budget_ -= static_cast<int64_t>(steps);
}

int64_t IndexedCall::Within(Number index, int64_t size) const {
  const bool is_inside = index >= 0 && index < static_cast<Number>(size);
  const int64_t whole = is_inside ? static_cast<int64_t>(index) : -1;
  THAW_CHECK(is_inside && static_cast<Number>(whole) == index, op_.name,
             ": an expression has an index that is out of range");
  return whole;
}

const TensorBase& IndexedCall::Member(int slot, Number member) const {
  if (const auto list = lists_.find(slot); list != lists_.end()) {
    return list->second[Within(member, std::ssize(list->second))];
  }
  const TensorBase* tensor = AsTensor(values_[slot]);
  THAW_CHECK(tensor != nullptr && tensor->defined(), op_.name, ": an expression reads ",
             NameAt(op_, slot), ", which is absent");
  return *tensor;
}

const IndexedCall::Layout& IndexedCall::LayoutOf(int slot, int64_t member) {
  std::vector<Layout>& layouts = layouts_[slot];
  if (member < std::ssize(layouts) && layouts[member].tensor != nullptr) return layouts[member];
  const TensorBase& tensor = Member(slot, static_cast<Number>(member));
  layouts.resize(std::max<size_t>(layouts.size(), member + 1));
  Layout& layout = layouts[member];
  layout.tensor = &tensor;

  const ShapePattern shape = op_.promises->shapes[slot];
  const int64_t axis = AxisOf(op_, values_);
  const Dims sizes = InWrittenOrder(shape, tensor.sizes(), axis);
  const Dims strides = InWrittenOrder(shape, ContiguousStrides(tensor.sizes()), axis);
  size_t d = 0;
  for (const ShapeEntry& entry : shape) {
    Layout::Dim merged = {.size = 1, .stride = 0};
    for (const size_t end = d + (entry.is_variadic() ? sizes.size() + 1 - shape.size() : 1);
         d < end; ++d) {
      merged = {merged.size * sizes[d], strides[d]};
      if (entry.kind == ShapeEntry::Kind::kEllipsis)
        layout.implied.push_back({sizes[d], strides[d]});
    }
    if (entry.kind != ShapeEntry::Kind::kEllipsis) layout.indexed.push_back(merged);
  }
  return layout;
}

Point IndexedCall::Element(int slot, Number member, Indices indices) {
  if (postponed_) return kNaN;
  const Layout& layout = LayoutOf(slot, Within(member, INT64_MAX));
  int64_t offset = 0;
  const Number* index = indices.begin();
  for (const auto& [size, stride] : layout.indexed) offset += Within(*index++, size) * stride;
  int64_t rest = implied_;
  for (const auto& [size, stride] : std::views::reverse(layout.implied)) {
    offset += Within(static_cast<Number>(rest % std::max<int64_t>(size, 1)), size) * stride;
    rest /= size;
  }
  return LoadPoint(layout.tensor->data_ptr(), layout.tensor->dtype(), offset);
}

Number IndexedCall::Entry(int slot, Number index) {
  return postponed_ ? kNaN : EntryOf(values_[slot], Within(index, LengthOf(values_[slot])));
}

std::span<const int64_t> IndexedCall::MemberSizes(int slot, Number member) {
  return postponed_ ? IntArrayRef() : Member(slot, member).sizes();
}

IndexRange IndexedCall::Range(Number low, Number high) {
  if (postponed_ || high <= low) return {};
  Spend(std::fabs(low) < kGreatestIndex ? std::ceil(high) - std::ceil(low) : kInfinity);
  return {static_cast<int64_t>(std::ceil(low)), static_cast<int64_t>(std::ceil(high))};
}

Number IndexedCall::Evaluate(const Place& place) {
  const Place* outer = std::exchange(current_, &place);
  ++depth_;
  const Number value = place.first(view_);
  --depth_;
  current_ = outer;
  return value;
}

Number IndexedCall::Recall(CallView::Formula formula, Indices indices) {
  if (postponed_) return kNaN;
  Place place = {formula, {}};
  for (const Number index : indices) {
    THAW_CHECK(index == std::floor(index) && std::fabs(index) < kGreatestIndex, op_.name,
               ": an expression has an index that is not whole");
    place.second.push_back(static_cast<int64_t>(index));
  }
  std::map<Place, Number>& known = known_[implied_];
  if (const auto found = known.find(place); found != known.end()) return found->second;
  Spend(kStepsToRemember);
  if (depth_ >= kDeepestRecall) {
    postponed_ = std::move(place);
    return kNaN;
  }
  const Number value = Evaluate(place);
  if (!postponed_) known.emplace(std::move(place), value);
  return value;
}

Number IndexedCall::At(CallView::Formula formula, int output, int64_t element) {
  std::vector<Place> waiting = {{formula, {}}};
  if (element >= 0) {
    int64_t member = 0;
    if (const auto list = values_.members.find(output); list != values_.members.end()) {
      const cases::Members& members = list->second;
      member = static_cast<int64_t>(MemberAt(members, element));
      element -= members[member].start;
      waiting[0].second.push_back(member);
    }
    const Layout& layout = LayoutOf(output, member);
    for (const auto& [size, stride] : layout.indexed) {
      waiting[0].second.push_back(size == 1 ? 0 : element / stride % size);
    }
    implied_ = 0;
    for (const auto& [size, stride] : layout.implied) {
      implied_ = implied_ * size + element / stride % size;
    }
  }
  while (true) {
    const Number value = Evaluate(waiting.back());
    if (postponed_) {
      waiting.push_back(*std::exchange(postponed_, std::nullopt));
    } else if (waiting.size() == 1) {
      return value;
    } else {
      known_[implied_].emplace(std::move(waiting.back()), value);
      waiting.pop_back();
    }
  }
}

}  // namespace thaw::internal::shadow
