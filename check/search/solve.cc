#include "thaw/check/search/solve.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace thaw::check {
namespace {

using internal::Number;

constexpr int kMostLeaps = 6;       // In search of the other sign.
constexpr int kMostRetreats = 3;    // From a setting that does not reach the comparison.
constexpr int kMostHalvings = 160;  // Every second step is one, and a double needs 64.

bool Straddle(Shot a, Shot b) { return (a.gap < 0) != (b.gap < 0); }

std::optional<Shot> Leap(const Knob& knob, Shot far, Shot near, int leaps, const Gauge& gauge) {
  const Number aim = Secant(far, near);
  if (!std::isfinite(aim)) return std::nullopt;
  // A gap that flattens out is never crossed by aiming straight at its zero.
  Number x = knob.Nearest(aim + (aim - near.x) * leaps);
  // The largest size takes long, and is one of the plan's.
  if (knob.kind == Knob::Kind::kSize && std::fabs(x - aim) > std::fabs(aim - near.x) * leaps + 1) {
    return std::nullopt;
  }
  if (x == near.x) x = knob.Beside(x, aim < near.x ? -1 : 1);
  for (int retreats = 0; retreats <= kMostRetreats && x != near.x && x != far.x; ++retreats) {
    if (const std::optional<Number> gap = gauge(x)) return Shot{x, *gap};
    x = knob.Halfway(x, near.x);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Number> Solve(const Knob& knob, Shot a, Shot b, const Gauge& gauge) {
  for (int leaps = 0; a.gap != 0 && b.gap != 0 && !Straddle(a, b); ++leaps) {
    if (std::fabs(a.gap) < std::fabs(b.gap)) std::swap(a, b);
    const std::optional<Shot> next =
        leaps < kMostLeaps ? Leap(knob, a, b, leaps, gauge) : std::nullopt;
    if (!next) return std::nullopt;
    a = std::exchange(b, *next);
  }
  for (int step = 0; a.gap != 0 && b.gap != 0 && step < kMostHalvings; ++step) {
    const auto is_between = [&](Number x) {
      return x > std::min(a.x, b.x) && x < std::max(a.x, b.x);
    };
    Number x = knob.Nearest(Secant(a, b));
    if (step % 2 == 1 || !is_between(x)) x = knob.Halfway(a.x, b.x);
    if (!is_between(x)) break;
    const std::optional<Number> gap = gauge(x);
    if (!gap) return x;
    const Shot shot = {x, *gap};
    (Straddle(a, shot) ? b : a) = shot;
  }
  return std::fabs(a.gap) < std::fabs(b.gap) ? a.x : b.x;
}

}  // namespace thaw::check
