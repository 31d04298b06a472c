// What a range and a subscript do, for the front, shadow and the case generator alike.

#ifndef THAW_DISPATCH_RANGES_H_
#define THAW_DISPATCH_RANGES_H_

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "thaw/dispatch/meaning.h"

namespace thaw::internal {

// The whole numbers with first <= k < end.
struct IndexRange {
  int64_t first = 0;
  int64_t end = 0;
};

// The front runs on every call, and a caller's argument may be the end of a range.
inline constexpr int64_t kLongestFrontRange = int64_t{1} << 20;

// Throws if an end is NaN, or the range is longer than that.
IndexRange FrontRange(std::string_view op, Real low, Real high);

// `index` as a place in a list of that length. Throws if it is none.
size_t PlaceInList(std::string_view op, std::string_view list, Real index, size_t length);

template <typename List>
auto EntryAt(std::string_view op, std::string_view name, const List& list, Real index) {
  return list[PlaceInList(op, name, index, list.size())];
}

// The entries of an argument that is a list. None has no entries.
template <typename List>
decltype(auto) ListIn(const List& list) {
  if constexpr (requires { list.has_value(); }) {
    return list.has_value() ? *list : std::remove_cvref_t<decltype(*list)>();
  } else {
    return (list);
  }
}

// A sum, or another operation of the class kRanged. `M` is a Meaning of numbers of type N.
template <typename M, typename N, typename Body>
N Fold(Operation operation, IndexRange range, const Body& body) {
  using enum Operation;
  N total = operation == kMinOver   ? M::Infinity()
            : operation == kMaxOver ? -M::Infinity()
                                    : N(operation == kProductOver || operation == kAllOver);
  for (int64_t k = range.first; k < range.end; ++k) {
    const N term = body(N(k));
    if (operation == kSumOver) {
      total = total + term;
    } else if (operation == kProductOver) {
      total = total * term;
    } else if (operation == kMinOver || operation == kMaxOver) {
      total = operation == kMinOver ? M::Min(total, term) : M::Max(total, term);
    } else if (static_cast<bool>(term) == (operation == kAnyOver)) {
      return N(operation == kAnyOver);
    }
  }
  return total;
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_RANGES_H_
