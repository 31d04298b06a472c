#include "thaw/dispatch/ranges.h"

#include "thaw/core/error.h"

namespace thaw::internal {

IndexRange FrontRange(std::string_view op, Real low, Real high) {
  if (high <= low) return {};
  const IndexRange range = {ceil(low).ToInteger(), ceil(high).ToInteger()};
  THAW_CHECK(
      high - low <= Real(kLongestFrontRange) && range.first != INT64_MIN && range.end != INT64_MIN,
      op, ": a range in a shape or a requirement may have ", kLongestFrontRange,
      " steps, got one from ", low, " to ", high);
  return range;
}

size_t PlaceInList(std::string_view op, std::string_view list, Real index, size_t length) {
  THAW_CHECK(index >= Real(0) && index < Real(length) && index == floor(index), op, ": ", list,
             " has ", length, length == 1 ? " entry" : " entries", ", so there is no ", list, "[",
             index, "]");
  return index.ToInteger();
}

}  // namespace thaw::internal
