#include "thaw/evidence/decision.h"

#include <algorithm>
#include <ranges>

#include "thaw/core/text.h"
#include "thaw/evidence/ranking.h"
#include "thaw/evidence/words.h"

namespace thaw::evidence {
namespace {

using check::Verdict;
using internal::Concat;
using internal::Route;

// Two copies of one kernel can differ by this much, through where they lie in memory.
constexpr double kEven = 1 / 1.05;
constexpr double kNegligibleSeconds = 10e-9;
// An interval that reaches below this is too wide to vouch for native.
constexpr double kClearlySlower = 0.8;

Decision To(Side side, std::initializer_list<internal::Piece> reason) {
  return {Route::To(side), Concat(reason)};
}

bool LeavesLegacy(const Decision& decision) {
  return decision.route && decision.route->kind != Route::Kind::kLegacy;
}

bool IsNegligible(const Point& point) {
  return *point.seconds.native / *point.seconds.legacy < 2 &&
         *point.seconds.native * (1 - point.speedup->value) < kNegligibleSeconds;
}

bool IsSlower(const Point& point) {
  const Estimate& speedup = *point.speedup;
  return speedup.value < kEven && (speedup.high < 1 || speedup.value < kClearlySlower) &&
         !IsNegligible(point);
}

bool IsConclusive(const Point& point) {
  return point.verified && point.speedup->low >= kClearlySlower;
}

// A route cannot depend on the threads, so it is chosen for the most that were timed.
std::vector<Point> Comparisons(const BenchRow* bench) {
  std::vector<Point> points = bench == nullptr ? std::vector<Point>() : bench->points;
  int threads = 0;
  for (const Point& point : points) threads = std::max(threads, point.setting.threads);
  std::erase_if(points, [&](const Point& point) {
    return !point.speedup || point.setting.threads != threads;
  });
  std::ranges::stable_sort(points, {}, &Point::numel);
  return points;
}

// "3.10x as fast at 4096 elements".
std::string Speed(const Point& point) {
  const double speedup = point.speedup->value;
  const double factor = std::max(speedup, 1 / speedup);
  const std::string how = Figure(factor) + (speedup < 1 ? "x as slow" : "x as fast");
  return Concat({factor * kEven < 1 ? "about as fast" : how, " at ",
                 Count(point.numel, point.setting.strided ? "strided element" : "element")});
}

bool Passes(const RowReport& check) {
  return check.verdict == Verdict::kMatch || check.verdict == Verdict::kWaived ||
         check.verdict == Verdict::kLegacyWrong;
}

// The first finding that counts against `side`.
std::string Complaint(const RowReport& check, Side side) {
  const auto finding = std::ranges::find_if(
      check.findings, [&](const check::Finding& each) { return each.side.value_or(side) == side; });
  return finding != check.findings.end() ? to_string(*finding) : check.note;
}

std::optional<std::string> FailureOf(const BenchRow* bench, Side side) {
  if (bench == nullptr) return std::nullopt;
  for (const Failure& failure : bench->failures) {
    // Doubt counts against the newcomer.
    if (failure.side.value_or(Side::kNative) == side) return "in bench, " + failure.message;
  }
  return std::nullopt;
}

// The best instruction set up to `most` such that native was compared on it and on all below it.
std::optional<Isa> CheckedUpTo(const RowReport& check, Isa most) {
  std::optional<Isa> best;
  for (int level = 0; level <= static_cast<int>(most); ++level) {
    if (std::ranges::count(check.isas, static_cast<Isa>(level)) == 0) break;
    best = static_cast<Isa>(level);
  }
  return best;
}

std::optional<std::string> WhyNotNative(const Traits& traits, const RowReport* check,
                                        const BenchRow* bench, Isa isa) {
  if (check == nullptr) return "the check report has no such row";
  if (!Passes(*check)) {
    return Concat({"check says ", check->verdict, ": ", Complaint(*check, Side::kNative)});
  }
  if (traits.on_cpu) {
    const std::optional<Isa> checked = CheckedUpTo(*check, isa);
    if (!checked) return "the check report does not show that native's results were compared";
    if (checked != isa && traits.present.legacy) {
      return Concat({"native was checked only up to ", *checked, ", and kernels run here on ", isa,
                     "; check it again without the cap, or promote with THAW_ISA=", *checked});
    }
  }
  return FailureOf(bench, Side::kNative);
}

// A fault of legacy's that no divergence declares.
std::optional<std::string> LegacyFault(const RowReport& check, const BenchRow* bench) {
  if (check.verdict == Verdict::kLegacyWrong) return Complaint(check, Side::kLegacy);
  if (bench != nullptr && !bench->legacy_wrong.empty()) return "in bench, " + bench->legacy_wrong;
  return FailureOf(bench, Side::kLegacy);
}

std::optional<std::string> LegacyDivergence(const RowReport& check) {
  const check::Waiver* waiver = check.FindWaiver(Side::kLegacy);
  if (waiver == nullptr || check.FindWaiver(Side::kNative) != nullptr) return std::nullopt;
  return Concat({"legacy shows a declared divergence (\"", waiver->reason, "\")"});
}

// Every route that gives native some size gives it the largest.
std::optional<std::string> WhyUnverified(const BenchRow* bench) {
  if (bench == nullptr || bench->points.empty()) return "the sides were not timed";
  const int64_t largest = std::ranges::max(bench->points, {}, &Point::numel).numel;
  for (const Point& point : bench->points) {
    if (point.numel == largest && !point.verified) {
      return "the results that were timed were not verified at " + Count(largest, "element");
    }
  }
  return std::nullopt;
}

// Empty if a caller could not tell which side had answered.
std::string_view WhyNoSplit(const Traits& traits, const RowReport& check) {
  if (traits.random) return "the sides draw different random numbers";
  return traits.diverges || check.verdict == Verdict::kWaived
             ? "the sides have declared differences"
             : "";
}

// The worst layout of the largest size at which native is slower, or null.
const Point* LastLoss(const std::vector<Point>& points) {
  const Point* loss = nullptr;
  for (const Point& point : points) {
    if (!IsSlower(point)) continue;
    if (loss == nullptr || point.numel > loss->numel ||
        point.speedup->value < loss->speedup->value) {
      loss = &point;
    }
  }
  return loss;
}

Decision DecideBySpeed(const std::vector<Point>& points, std::string_view why_no_split) {
  const Point* slower = LastLoss(points);
  const int64_t lost_up_to = slower == nullptr ? -1 : slower->numel;
  const auto vouches = [&](const Point& point) {
    return point.numel > lost_up_to && IsConclusive(point);
  };
  const auto first = std::ranges::find_if(points, vouches);
  if (first == points.end()) {
    if (slower != nullptr) {
      return To(Side::kLegacy, {"native passes check, but is ", Speed(*slower)});
    }
    return To(Side::kLegacy,
              {"native passes check, but the timings are too noisy to rule out a slowdown"});
  }
  const Point& last = *std::ranges::find(points, points.back().numel, &Point::numel);
  if (slower == nullptr) {
    return To(Side::kNative,
              {"native passes check, is slower at no size that was timed, and is ", Speed(last)});
  }
  if (!why_no_split.empty()) {
    return To(Side::kLegacy, {"native passes check, but is ", Speed(*slower), "; ", why_no_split,
                              ", so the op is not split by size"});
  }
  return {Route{Route::Kind::kThreshold, static_cast<uint64_t>(first->numel)},
          Concat({"native passes check, and is ", Speed(last),
                  "; legacy keeps the small sizes, as native is ", Speed(*slower)})};
}

// For a row whose native side has passed.
Decision Choose(const Traits& traits, const RowReport& check, const BenchRow* bench) {
  if (!traits.present.legacy) {
    return To(Side::kNative, {"native passes check, and is the only kernel"});
  }
  const std::optional<std::string> fault = LegacyFault(check, bench);
  if (fault && !traits.has_reference) {
    return To(Side::kLegacy,
              {*fault, "; the op has no reference, so there native was compared with nothing"});
  }
  if (const std::optional<std::string> why = WhyUnverified(bench)) {
    return To(Side::kLegacy, {"native passes check, but ", *why});
  }
  const std::vector<Point> points = Comparisons(bench);
  const std::string reach = "; native's results were verified up to " +
                            Count(std::max(std::ranges::max(bench->points, {}, &Point::numel).numel,
                                           bench->verified_beyond),
                                  "element");
  if (const std::optional<std::string> why = fault ? fault : LegacyDivergence(check)) {
    const Point* slower = LastLoss(points);
    return To(Side::kNative,
              {"native passes check, and ", *why, "; a right kernel beats a fast one",
               slower == nullptr ? "" : ", though native is " + Speed(*slower), reach});
  }
  Decision decision = DecideBySpeed(points, WhyNoSplit(traits, check));
  if (LeavesLegacy(decision)) decision.reason += reach;
  for (const std::string& remark : bench->remarks) decision.reason += " (" + remark + ")";
  return decision;
}

// Why a contender can have no size at all; nothing if it can have some.
std::optional<std::string> WhyOut(const Traits& traits, const Contender& contender, Isa isa) {
  if (auto why = WhyNotNative(traits, contender.check, contender.bench, isa)) return why;
  const std::optional<std::string> fault =
      traits.present.legacy ? LegacyFault(*contender.check, contender.bench) : std::nullopt;
  if (fault && !traits.has_reference) return *fault + ", and the op has no reference";
  return WhyUnverified(contender.bench);
}

// Whether the timings at that size rule out that it is slower than legacy in any layout.
bool KeepsUp(const BenchRow& bench, int64_t numel) {
  return std::ranges::all_of(Comparisons(&bench), [&](const Point& point) {
    return point.numel != numel || (!IsSlower(point) && IsConclusive(point));
  });
}

// From the largest size down, a kernel keeps the calls until another is clearly faster.
internal::Tiers FastestBySize(const std::vector<const BenchRow*>& right, bool legacy_may_win) {
  const std::vector<Ranking> rankings = Rank(right);
  internal::Tiers tiers;
  for (const Ranking& size : std::views::reverse(rankings)) {
    std::vector<Place> places = size.places;
    std::erase_if(places, [&](const Place& place) {
      const auto row = std::ranges::find(right, place.side,
                                         [](const BenchRow* each) { return SideOf(each->name); });
      return row == right.end() || (legacy_may_win && !KeepsUp(**row, size.numel));
    });
    if (places.empty() && !legacy_may_win) continue;
    const auto holder =
        tiers.empty() ? places.end() : std::ranges::find(places, tiers[0].side, &Place::side);
    const std::string side = places.empty() ? "legacy"
                             : holder != places.end() && holder->cost * kEven <= places[0].cost
                                 ? holder->side
                                 : places[0].side;
    if (tiers.empty() || tiers[0].side != side) tiers.insert(tiers.begin(), {side});
    tiers[0].from = size.numel;
  }
  if (!tiers.empty()) tiers[0].from = 0;
  return tiers;
}

}  // namespace

Traits Traits::Of(const spec::Op& op, const spec::Row& row) {
  using spec::Contract;
  return {.present = {row.has(Side::kLegacy), row.has(Side::kNative)},
          .random =
              op.kind == spec::Kind::kRandom ||
              std::ranges::count(op.arguments, spec::Type::kGenerator, &spec::Argument::type) > 0 ||
              row.has_contract(Contract::Kind::kDistribution),
          .diverges = std::ranges::any_of(
              op.divergences, [&](const spec::Divergence& each) { return Covers(each, row); }),
          // Under `any`, legacy's results were never what native's were held to.
          .has_reference = op.has_reference() ||
                           std::ranges::count(row.native_contracts, Contract::Kind::kAny,
                                              &Contract::kind) == std::ssize(row.native_contracts),
          .on_cpu = row.backend == Backend::kCpu,
          .has_candidates = !row.candidates.empty() || !row.candidate().empty()};
}

bool NeedsTimings(const Traits& traits, const RowReport* check) {
  return (traits.present.legacy || traits.has_candidates) && traits.present.native &&
         check != nullptr && Passes(*check);
}

Decision Decide(const Traits& traits, const RowReport* check, const BenchRow* bench, Isa isa) {
  if (!traits.present.native) return To(Side::kLegacy, {"there is no native kernel yet"});
  if (const std::optional<std::string> why = WhyNotNative(traits, check, bench, isa)) {
    if (traits.present.legacy) return To(Side::kLegacy, {*why});
    return {std::nullopt, *why + "; there is no legacy kernel to fall back on"};
  }
  Decision decision = Choose(traits, *check, bench);
  if (traits.on_cpu && LeavesLegacy(decision)) {
    const std::optional<Isa> checked = CheckedUpTo(*check, isa);
    if (checked != Isa::kAvx512) decision.cap = checked;
  }
  return decision;
}

Decision DecideAmong(const Traits& traits, const std::vector<Contender>& contenders, Isa isa) {
  std::vector<const BenchRow*> right;
  std::vector<std::string> clauses;
  bool legacy_may_win = traits.present.legacy;
  std::string_view why_no_split;
  Isa cap = Isa::kAvx512;
  for (const Contender& each : contenders) {
    if (const std::optional<std::string> why = WhyOut(traits, each, isa)) {
      clauses.push_back(Concat({SideOf(each.name), " is out, as ", *why}));
      continue;
    }
    right.push_back(each.bench);
    legacy_may_win &= !LegacyFault(*each.check, each.bench) && !LegacyDivergence(*each.check);
    if (why_no_split.empty()) why_no_split = WhyNoSplit(traits, *each.check);
    if (traits.on_cpu) cap = std::min(cap, CheckedUpTo(*each.check, isa).value());
  }
  internal::Tiers tiers = FastestBySize(right, legacy_may_win);
  if (tiers.size() > 1 && !why_no_split.empty()) {
    const auto is_legacy = [](const internal::Tier& tier) { return tier.side == "legacy"; };
    const std::string side = tiers.back().side;
    const auto loses = [&](const BenchRow* row) {
      return SideOf(row->name) == side && LastLoss(Comparisons(row)) != nullptr;
    };
    const bool stays = std::ranges::any_of(tiers, is_legacy) ||
                       (legacy_may_win && std::ranges::any_of(right, loses));
    tiers = {{stays ? "legacy" : side}};
    clauses.insert(clauses.begin(), Concat({why_no_split, ", so the op is not split by size"}));
  }
  clauses.insert(
      clauses.begin(),
      Concat({right.size(), " of ", Count(std::ssize(contenders), "kernel"), " pass check",
              right.empty() ? "" : ", and each size has the fastest of those"}));
  if (!right.empty() && traits.present.legacy && !legacy_may_win) {
    clauses.insert(clauses.begin() + 1,
                   "legacy is wrong or diverges, and a right kernel beats a fast one");
  }
  Decision decision = {Route::Through(tiers), internal::Join(clauses, "; ")};
  if (tiers.empty() && !traits.present.legacy) decision.route.reset();
  if (LeavesLegacy(decision) && cap != Isa::kAvx512) decision.cap = cap;
  return decision;
}

}  // namespace thaw::evidence
