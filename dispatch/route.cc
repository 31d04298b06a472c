#include "thaw/dispatch/route.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "thaw/core/error.h"
#include "thaw/core/text.h"

namespace thaw::internal {
namespace {

constexpr double kOnePercent = Route::kEveryCall / 100.0;

uint64_t ParseElements(std::string_view text) {
  const double count = ParseNumber<double>(text).value_or(NAN);
  THAW_CHECK(count >= 0 && count <= Route::kMaxAmount && count == std::floor(count),
             "expected a number of elements, as in native@4096, got \"", text, "\"",
             text.ends_with('%') ? "; a share of the calls is canary@5%" : "");
  return static_cast<uint64_t>(count);
}

uint64_t ParseShare(std::string_view name, std::string_view text) {
  const double percent =
      text.ends_with('%') ? ParseNumber<double>(Trim(text.substr(0, text.size() - 1))).value_or(NAN)
                          : NAN;
  THAW_CHECK(percent >= 0 && percent <= 100, "expected a share from 0% to 100%, as in ", name,
             "@5%, got \"", text, "\"");
  return std::llround(percent * kOnePercent);
}

// Calls read these without a lock, so none is ever moved or freed.
constinit std::array<std::atomic<const Tiers*>, UINT16_MAX + 1> known_tiers;

uint16_t PlaceOfTiers(Tiers tiers) {
  static std::mutex mutex;
  static auto* const places = new std::map<Tiers, uint16_t>;
  const std::scoped_lock lock(mutex);
  THAW_CHECK(places->size() < UINT16_MAX || places->contains(tiers),
             "the process is past the limit of ", UINT16_MAX, " routes that name candidates");
  const auto place = places->try_emplace(std::move(tiers), places->size() + 1).first;
  known_tiers[place->second] = &place->first;
  return place->second;
}

// Whether any row has such a candidate is for the rules to find out.
std::string ParseSide(std::string_view name, std::string_view route) {
  std::string lower = Lower(name);
  if (lower == "legacy" || lower == "native") return lower;
  const auto is_of_name = [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z');
  };
  THAW_CHECK(!name.empty() && std::ranges::all_of(lower, is_of_name) &&
                 std::ranges::count(RouteWords(), lower) == 0,
             "unknown route \"", route, "\"", Suggest(lower, RouteWords()));
  return std::string(name);
}

// "5%", or "5%:blocked".
Route ParseTrial(Route::Kind kind, std::string_view word, std::string_view text) {
  const size_t colon = text.find(':');
  Route route = {kind, ParseShare(word, Trim(text.substr(0, colon)))};
  if (colon == std::string_view::npos) return route;
  const std::string_view name = Trim(text.substr(colon + 1));
  const std::string side = ParseSide(name, name);
  THAW_CHECK(side != "legacy", word, " tries native or a candidate beside legacy");
  route.named = Route::Through({{side}}).named;
  return route;
}

// The parts between plus signs, but for that of an exponent, as in native@1e+6.
std::vector<std::string_view> SplitTiers(std::string_view text) {
  std::vector<std::string_view> parts;
  for (size_t at = 0; (at = text.find('+', at)) != std::string_view::npos; ++at) {
    const std::string_view part = text.substr(0, at);
    if (part.find('@') != std::string_view::npos && Lower(part).ends_with('e')) continue;
    parts.push_back(Trim(part));
    text.remove_prefix(std::exchange(at, -1) + 1);
  }
  parts.push_back(Trim(text));
  return parts;
}

}  // namespace

const std::vector<std::string>& RouteWords() {
  static const auto* const kWords = new std::vector<std::string>{
      "legacy", "native", "canary", "shadow", "avx512", "avx2", "baseline"};
  return *kWords;
}

const Tiers& Route::tiers() const {
  static const auto* const kNone = new Tiers;
  return named == 0 ? *kNone : *known_tiers[named].load(std::memory_order_acquire);
}

Route Route::Through(Tiers tiers) {
  if (!tiers.empty() && tiers[0].side == "legacy") tiers.erase(tiers.begin());
  if (tiers.empty()) return To(Side::kLegacy);
  if (tiers.size() > 1 || tiers[0].side != "native") {
    return {Kind::kTiered, 0, PlaceOfTiers(std::move(tiers))};
  }
  return tiers[0].from == 0 ? To(Side::kNative) : Route{Kind::kThreshold, tiers[0].from};
}

Route Route::Parse(std::string_view text) {
  const auto split = [](std::string_view part) {
    const size_t at = part.find('@');
    return std::pair(Trim(part.substr(0, at)),
                     at == std::string_view::npos ? "" : Trim(part.substr(at + 1)));
  };
  const std::string word = Lower(split(text).first);
  if (word == "canary") return ParseTrial(Kind::kCanary, word, split(text).second);
  if (word == "shadow") return ParseTrial(Kind::kShadow, word, split(text).second);
  Tiers tiers;
  for (const std::string_view part : SplitTiers(text)) {
    const auto [name, amount] = split(part);
    const bool has_amount = part.find('@') != std::string_view::npos;
    // A slip for `canary` would otherwise be told that a share is no size.
    THAW_CHECK(!amount.ends_with('%') || Lower(name) == "native" || Lower(name) == "legacy",
               "unknown route \"", text, "\"", Suggest(Lower(name), RouteWords()));
    std::string side = ParseSide(name, text);
    THAW_CHECK(side != "legacy" || !has_amount || !tiers.empty(),
               "legacy takes no @; native@N keeps it for calls below N elements");
    const uint64_t from = has_amount ? ParseElements(amount) : 0;
    THAW_CHECK(tiers.empty() || from > tiers.back().from,
               "expected sizes that rise, as in small+blocked@4096, got \"", text, "\"");
    tiers.push_back({std::move(side), from});
  }
  if (tiers.size() == 1 && tiers[0].side == "native" && text.find('@') != std::string_view::npos) {
    return {Kind::kThreshold, tiers[0].from};
  }
  return Through(std::move(tiers));
}

std::string_view Route::SideFor(int64_t numel) const {
  const auto reaches = [&](uint64_t from) { return static_cast<uint64_t>(numel) >= from; };
  if (kind == Kind::kNative || (kind == Kind::kThreshold && reaches(amount))) return "native";
  std::string_view side = "legacy";
  if (kind != Kind::kTiered) return side;
  for (const Tier& tier : tiers()) side = reaches(tier.from) ? tier.side : side;
  return side;
}

std::string to_string(const Route& route) {
  if (route.is_plain()) return std::string(route.SideFor(0));
  if (route.kind == Route::Kind::kThreshold) return Concat({"native@", route.amount});
  std::vector<std::string> tiers;
  for (const auto& [side, from] : route.tiers()) {
    tiers.push_back(from == 0 ? side : Concat({side, "@", from}));
  }
  if (route.kind == Route::Kind::kTiered) return Join(tiers, "+");
  return Concat({route.kind == Route::Kind::kCanary ? "canary@" : "shadow@",
                 static_cast<double>(route.amount) / kOnePercent,
                 tiers.empty() ? "%" : "%:", Join(tiers)});
}

}  // namespace thaw::internal
