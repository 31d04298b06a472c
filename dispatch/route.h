// A route, and what the routes come to for one row.

#ifndef THAW_DISPATCH_ROUTE_H_
#define THAW_DISPATCH_ROUTE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/core/cpu.h"
#include "thaw/core/side.h"

namespace thaw::internal {

// A side, and the number of elements from which it takes the calls.
struct Tier {
  friend auto operator<=>(const Tier&, const Tier&) = default;

  std::string side;
  uint64_t from = 0;
};
// By rising size. Legacy has the calls below the first.
using Tiers = std::vector<Tier>;

struct Route {
  enum class Kind : uint8_t { kLegacy, kNative, kThreshold, kCanary, kShadow, kTiered };

  static constexpr uint64_t kEveryCall = 1'000'000'000;
  static constexpr uint64_t kMaxAmount = uint64_t{1} << 47;

  static constexpr Route To(Side side) {
    return {side == Side::kLegacy ? Kind::kLegacy : Kind::kNative};
  }
  // In the plainest kind that says the same.
  static Route Through(Tiers tiers);

  // Takes any letter case, but in a candidate's name. Throws an Error that names no place.
  static Route Parse(std::string_view text);

  // Whether it names one side, for every call.
  bool is_plain() const {
    return kind == Kind::kLegacy || kind == Kind::kNative || (kind == Kind::kTiered && IsOneTier());
  }
  // The name of each side that it may call.
  template <typename Visit>
  void ForEachSide(const Visit& visit) const {
    if (kind == Kind::kThreshold || SideFor(0) == "legacy") visit("legacy");
    if (named == 0 && kind != Kind::kLegacy) visit("native");
    for (const Tier& tier : tiers()) visit(tier.side);
  }

  // The side whose result a call with that many elements gets, unless a canary picks it.
  std::string_view SideFor(int64_t numel) const;
  // The plain route to the side that a canary or a shadow tries.
  Route Challenger() const {
    return named == 0 ? To(Side::kNative) : Route{Kind::kTiered, 0, named};
  }

  // None unless the route names a candidate, or has several thresholds.
  const Tiers& tiers() const;

  Kind kind = Kind::kLegacy;
  uint64_t amount = 0;  // A threshold's elements, or a share of kEveryCall.
  uint16_t named = 0;   // The place of its tiers among all that the process has seen.

 private:
  bool IsOneTier() const { return tiers().size() == 1 && tiers()[0].from == 0; }
};

std::string to_string(const Route& route);

// It fits in one word, so a call reads all of the old plan or all of the new, without a lock.
struct Plan {
  static constexpr int kShareBits = 32;  // A route that has tiers has no greater amount.

  // Never 0, which stands for a plan that is not made yet.
  uint64_t Pack() const {
    return (route.amount | uint64_t{route.named} << kShareBits) << 16 | uint64_t{row} << 8 |
           static_cast<uint64_t>(blocked) << 7 | static_cast<uint64_t>(route.kind) << 4 |
           static_cast<uint64_t>(cap) << 2 | static_cast<uint64_t>(dropped) << 1 | 1;
  }
  static Plan Unpack(uint64_t word) {
    Route route = {static_cast<Route::Kind>(word >> 4 & 7), word >> 16};
    if (route.kind != Route::Kind::kThreshold) {
      route.named = static_cast<uint16_t>(route.amount >> kShareBits);
      route.amount = static_cast<uint32_t>(route.amount);
    }
    return {.route = route,
            .cap = static_cast<Isa>(word >> 2 & 3),
            .dropped = (word & 2) != 0,
            .blocked = (word >> 7 & 1) != 0,
            .row = static_cast<uint8_t>(word >> 8)};
  }

  // Whether a call need do nothing but call one kernel.
  bool is_plain() const { return route.is_plain() && cap == Isa::kAvx512 && !blocked; }

  Route route;
  Isa cap = Isa::kAvx512;
  bool dropped = false;  // To legacy, by a mismatch.
  bool blocked = false;  // Its route would have to come from a routes file that is broken.
  uint8_t row = 0;       // Its place among the op's, which saves a call the search.
};

// The words that a route can be made of, besides the names of candidates.
const std::vector<std::string>& RouteWords();

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_ROUTE_H_
