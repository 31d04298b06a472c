#include "thaw/check/judge/comparisons.h"

#include <algorithm>
#include <string_view>

#include "thaw/core/error.h"

namespace thaw::check {
namespace {

std::string_view Reason(Obstacle obstacle) {
  constexpr std::string_view kReasons[] = {
      "",
      "there was neither a reference nor a result of legacy to hold it to",
      "the reference could not say, and there was no result of the other side",
      "legacy gave no result for native to be no worse than",
      "a divergence allows any value",
      "the contract allows any value",
      "its contract is `any`, and nothing under `ensures` objects to a wrong value in it",
      "a condition under `ensures` could not be decided"};
  return kReasons[static_cast<int>(obstacle)];
}

}  // namespace

Comparisons::Comparisons(const std::vector<std::string>& outputs) {
  for (const std::string& name : outputs) tallies_.push_back({.name = name});
}

void Comparisons::Add(const ProbeResult& probe, const std::set<Isa>& isas) {
  Tally& tally = tallies_[probe.output];
  tally.had_finite |= probe.is_finite;
  if (probe.obstacle == Obstacle::kNone) {
    tally.compared_finite |= probe.is_finite;
    tally.compared = std::max(tally.compared, probe.size);
    tally.isas.insert(isas.begin(), isas.end());
    isas_.insert(isas.begin(), isas.end());
  } else if (probe.size > tally.hindered) {
    tally.hindered = probe.size;
    tally.obstacle = probe.obstacle;
  }
}

bool Comparisons::Cover(size_t output, int64_t size, const std::set<Isa>& isas) const {
  const Tally& tally = tallies_[output];
  return tally.compared_finite && size <= tally.compared && std::ranges::includes(tally.isas, isas);
}

bool Comparisons::Suffice() const {
  return std::ranges::any_of(tallies_, &Tally::Suffices) && WhyNot().empty();
}

std::string Comparisons::Subject(const Tally& tally) const {
  return tallies_.size() == 1 ? "the result" : tally.name;
}

std::string Comparisons::WhyNot() const {
  for (const Tally& tally : tallies_) {
    if (tally.hindered == 0 || tally.Suffices()) continue;
    return internal::Concat({Subject(tally), " could not have failed: ", Reason(tally.obstacle)});
  }
  return "";
}

std::string Comparisons::Shortfall() const {
  for (const Tally& tally : tallies_) {
    if (!tally.Suffices() || tally.hindered <= 2 * tally.compared) continue;
    return internal::Concat({Subject(tally), " was compared on up to ", tally.compared,
                             " elements; on more, ", Reason(tally.obstacle)});
  }
  return "";
}

}  // namespace thaw::check
