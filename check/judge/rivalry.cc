#include "thaw/check/judge/rivalry.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "thaw/check/cases/variants.h"
#include "thaw/check/run/random.h"

namespace thaw::check {
namespace {

// An equal kernel has about one chance in kSlack of beating native that badly on each neighbour.
constexpr int kNeighbours = 32;
constexpr int64_t kMostSuspects = 256;  // Of each sample, with a finite error and without.

bool IsClose(int neighbour) { return neighbour % 2 == 0; }

// The most that an input is moved by, as a share of itself. Close neighbours show how much the true
// value depends on the last bits. Others, at several distances, show legacy's usual error here.
Number Reach(int neighbour, const internal::DtypeInfo& format) {
  const Number least = 2 * format.epsilon;
  return IsClose(neighbour) ? least : std::max(least, std::exp2(-2.0L - 3 * (neighbour / 2 % 4)));
}

Sample NeighbourOf(const Sample& sample, int neighbour) {
  Random random = Random(sample.seed).Fork(neighbour);
  return Moved(sample, [&](const internal::DtypeInfo& format) {
    return 1 + Reach(neighbour, format) * (2 * random.Unit() - 1);
  });
}

// `near` is the lineup of a neighbour, with legacy as its one entrant if that could run.
bool Excuses(Lineup& near, bool is_close, const Rivalry::Suspect& suspect) {
  near.MoveTo(suspect.at);
  const Entrant* legacy = near.entrants().empty() ? nullptr : near.entrants().data();
  const auto within_noise = [&](Point moved) {
    return is_close && std::isfinite(suspect.error) &&
           (suspect.got.point() - suspect.truth).modulus() <=
               Rivalry::kSlack * static_cast<Number>(suspect.terms) *
                   (moved - suspect.truth).modulus();
  };
  if (suspect.standard) return legacy != nullptr && within_noise(near.Got(*legacy).point());
  if (near.oracle() == nullptr) return false;
  const Bounds glance =
      suspect.truth.is_complex ? Bounds::Unknown() : near.oracle()->Glance(suspect.at);
  if (within_noise(glance.is_unknown() ? near.TrueValue() : glance.middle())) return true;
  if (legacy == nullptr || near.IsExcusable(*legacy)) return false;
  const Element got = near.Got(*legacy);
  const double error =
      ErrorOf(near.terms(Side::kNative).Judge(got, *near.oracle(), suspect.at, /*quickly=*/true));
  // A wrong NaN, infinity or zero is no measure of anything but the same mistake.
  return std::isinf(error) ? std::isinf(suspect.error) && IsSameKind(got, suspect.got)
                           : suspect.error <= Rivalry::kSlack * error;
}

}  // namespace

void Rivalry::Add(const Suspect& suspect) {
  suspects_.push_back(suspect);
  if (std::ssize(suspects_) >= 8 * kMostSuspects) KeepWorst();
}

void Rivalry::KeepWorst() {
  std::ranges::stable_sort(suspects_, std::greater(), &Suspect::error);
  const auto unbounded = [](const Suspect& suspect) { return std::isinf(suspect.error); };
  const int64_t first_finite = std::ranges::count_if(suspects_, unbounded);
  const auto keep_head = [&](int64_t first, int64_t end) {
    suspects_.erase(suspects_.begin() + std::min(end, first + kMostSuspects),
                    suspects_.begin() + end);
  };
  keep_head(first_finite, std::ssize(suspects_));
  keep_head(0, first_finite);
}

std::vector<Rivalry::Suspect> Rivalry::Convict(Lineup& lineup, const VisitNeighbour& visit) {
  KeepWorst();
  // In order, so that each group is reduced once.
  std::ranges::stable_sort(suspects_, {}, [](const Suspect& suspect) { return suspect.at.group; });
  for (Suspect& suspect : suspects_) {
    suspect.truth =
        suspect.standard ? suspect.standard->point() : lineup.oracle()->ValueAt(suspect.at);
  }
  const size_t output = lineup.formulas().output();
  for (int i = 0; i < kNeighbours && !suspects_.empty(); ++i) {
    const Sample moved = NeighbourOf(lineup.sample(), i);
    const Neighbour neighbour = visit(moved);
    Truth truth(moved, output, ClausesOf(lineup.ledger(), output), neighbour.reference);
    std::vector<Observation> observations;
    if (neighbour.legacy) observations.push_back({Side::kLegacy, *neighbour.legacy, {}});
    Lineup near(truth, observations, lineup.ledger());
    std::erase_if(suspects_,
                  [&](const Suspect& suspect) { return Excuses(near, IsClose(i), suspect); });
  }
  KeepWorst();
  return std::move(suspects_);
}

}  // namespace thaw::check
