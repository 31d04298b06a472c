#ifndef THAW_CHECK_SEARCH_SOLVE_H_
#define THAW_CHECK_SEARCH_SOLVE_H_

#include <functional>
#include <optional>

#include "thaw/check/search/editor.h"

namespace thaw::check {

// A setting of a knob, and how far apart the operands of a comparison are there.
struct Shot {
  internal::Number x;
  internal::Number gap;
};

// Where the line through them has no gap.
inline internal::Number Secant(Shot a, Shot b) {
  return b.x - b.gap * (b.x - a.x) / (b.gap - a.gap);
}

// The gap for a setting; nothing if the comparison is not reached.
using Gauge = std::function<std::optional<internal::Number>(internal::Number)>;

// A setting at which the gap is zero, or beside which it changes its sign. It starts from two shots
// with different gaps. One secant step solves a gap that is linear, and halving solves the others.
std::optional<internal::Number> Solve(const Knob& knob, Shot a, Shot b, const Gauge& gauge);

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_SOLVE_H_
