#include "thaw/check/oracle/budget.h"

#include <algorithm>

#include "thaw/check/oracle/special.h"

namespace thaw::check {
namespace {

using enum Primitive;

// The nanoseconds that one call of MPFR 4.2 takes at each tier, roughly, on an x86 server.
using Costs = std::array<int64_t, kTierBits.size()>;
constexpr Costs kArithmetic = {0, 200, 200, 500, 1500};
constexpr Costs kElementary = {0, 2500, 6000, 25'000, 150'000};
constexpr Costs kErrorFunction = {0, 6000, 20'000, 120'000, 1'300'000};
constexpr Costs kGammaFunction = {0, 20'000, 55'000, 330'000, 3'500'000};

const Costs& CostsOf(Primitive operation) {
  if (operation == kTgamma || operation == kLgamma || IsSpecial(operation)) return kGammaFunction;
  if (operation == kErf || operation == kErfc) return kErrorFunction;
  const bool elementary = (operation >= kExp && operation <= kAtanh) || operation == kSinPi ||
                          operation == kCosPi || operation == kPow || operation == kAtan2;
  return elementary ? kElementary : kArithmetic;
}

}  // namespace

// The terms of a short sample are as varied as elements are. A long one repeats its values.
void Budget::EarnForTerms(int64_t terms) {
  constexpr int64_t kMostVaried = 4096;
  earned_ += kForValue * std::min(terms, kMostVaried) + kForTerm * terms;
}

void Budget::Spend(int tier, Primitive operation, bool at_a_point) {
  Charge(tier, CostsOf(operation)[tier] * (at_a_point ? 1 : 2));
}

void Budget::Foresee(int tier, int64_t cost) {
  if (spent_[tier] + cost > earned_ + kOverdraft) Charge(tier, cost);
}

void Budget::Charge(int tier, int64_t cost) {
  for (size_t each = tier; each < spent_.size(); ++each) spent_[each] += cost;
}

}  // namespace thaw::check
