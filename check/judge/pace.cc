#include "thaw/check/judge/pace.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "thaw/check/cases/work.h"
#include "thaw/check/run/random.h"
#include "thaw/core/error.h"

namespace thaw::check {
namespace {

// A sample has about ten trials on each side, so a call of this many seconds is felt.
constexpr double kSlowCall = 0.1;
// From these counts a sample is costly whatever has been timed: a product of two 200 by 200
// matrices, or tensors that take a tenth of a second just to fill and to send.
constexpr double kCostlyWork = 1 << 23;
constexpr double kCostlyElements = 1 << 23;
// Terms for each element. No formula that reads each element a few times comes near it.
constexpr double kNesting = 16;
// A quicker call is mostly thaw's own work around it, and says nothing of how the kernel grows.
constexpr double kLeastTelling = 2e-3;

// The seconds that a party may spend on the costly samples of a row, and on one call of a rung.
struct Purse {
  double in_all;
  double longest_call;
};
constexpr Purse kPurses[] = {{1.5, 2}, {3, 10}, {4, 10}};  // By Need.
// The rungs may overdraw the purse, but the spares always have this share of it.
constexpr double kKeptForSpares = 0.4;
// The shares of what is left that the trials of one sample may take.
constexpr double kShareOfRung = 0.25;
constexpr double kShareOfSpare = 0.125;
// Filling, sending and judging this many takes some ten seconds, whatever the kernels are.
constexpr double kMostElementsHandled = 1 << 29;
// One that is only helpful is not worth more than this even at a declared size.
constexpr double kLongestHelp = 30;

// Each rung has at least this many times the work of the one below.
constexpr double kRungRatio = 4;

int OctaveOf(double measure) { return std::ilogb(std::max(measure, 1.0)); }

}  // namespace

Load Load::Of(const Sample& sample) { return {WorkOf(sample), ElementsOf(sample), sample.size()}; }

bool Load::is_nested() const { return work > kNesting * elements; }

void Pace::Curve::Add(double measure, double seconds) {
  const double predicted = Predict(measure, /*may_bend=*/false);
  if (std::max(seconds, predicted) > kLeastTelling) {
    misfit_ += std::pow(std::log((seconds + kLeastTelling) / (predicted + kLeastTelling)), 2);
  }
  is_telling_ |= seconds > kLeastTelling;
  Octave& octave = octaves_[OctaveOf(measure)];
  octave.measure += std::max(measure, 1.0);
  octave.seconds += seconds;
  ++octave.count;
}

void Pace::Curve::ForgetStartUp(double measure, double seconds) {
  constexpr double kTimesSlower = 16;
  std::erase_if(octaves_, [&](const auto& entry) {
    const auto& [number, octave] = entry;
    return number <= OctaveOf(measure) &&
           octave.seconds / octave.count > kTimesSlower * std::max(seconds, kLeastTelling);
  });
}

// A kernel may be as bad as quadratic, and the two octaves below show how nearly it is.
double Pace::Curve::Predict(double measure, bool may_bend) const {
  const auto above = octaves_.upper_bound(OctaveOf(measure));
  if (above == octaves_.begin()) return 0;
  const auto mean = [](const Octave& octave) {
    return std::pair(octave.measure / octave.count, octave.seconds / octave.count);
  };
  const auto nearest = std::prev(above);
  const auto [known, seconds] = mean(nearest->second);
  double power = 1;
  if (may_bend && measure > known && nearest != octaves_.begin()) {
    const auto [less, fewer_seconds] = mean(std::prev(nearest)->second);
    if (fewer_seconds > kLeastTelling) {
      power = std::clamp(std::log(seconds / fewer_seconds) / std::log(known / less), 1.0, 2.0);
    }
  }
  return seconds * std::pow(std::max(measure, 1.0) / known, power);
}

void Pace::Note(Party party, const Load& load, double quickest, double all) {
  const std::scoped_lock lock(mutex_);
  Account& account = accounts_[static_cast<size_t>(party)];
  if (party == Party::kReference) {
    // Its first call may import libraries, and would make every small sample seem costly.
    constexpr double kTooFewToTakeLong = 256;
    if (!std::exchange(account.has_started, true) && load.work < kTooFewToTakeLong) return;
    account.by_work.ForgetStartUp(load.work, quickest);
    account.by_elements.ForgetStartUp(load.elements, quickest);
  }
  account.by_work.Add(load.work, quickest);
  account.by_elements.Add(load.elements, quickest);
  if (load.work > account.largest.work) account.largest = load;
  if (account.paying != nullptr) *account.paying += all;
}

// Work that counts nested loops has no more growth left in it.
double Pace::Predict(const Account& account, const Load& load) {
  return account.by_elements.misfit() < account.by_work.misfit()
             ? account.by_elements.Predict(load.elements, /*may_bend=*/true)
             : account.by_work.Predict(load.work, /*may_bend=*/!load.is_nested());
}

double Pace::Predict(Party party, const Load& load) const {
  const std::scoped_lock lock(mutex_);
  return Predict(accounts_[static_cast<size_t>(party)], load);
}

bool Pace::IsSlow(Party party, const Load& load) const { return Predict(party, load) >= kSlowCall; }

bool Pace::IsCostly(const Load& load) const {
  if (load.elements > kCostlyElements || (load.is_nested() && load.work > kCostlyWork)) return true;
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(accounts_, [&](const Account& account) {
    return account.by_work.is_telling() && Predict(account, load) >= kSlowCall;
  });
}

int64_t Pace::Afford(const Account& account, Need need, const Load& load, Priority priority) const {
  const Purse& purse = kPurses[static_cast<size_t>(need)];
  const double call = std::max(Predict(account, load), 1e-9);
  const double left =
      std::max(purse.in_all - account.on_rungs, kKeptForSpares * purse.in_all) - account.on_spares;
  if (priority == Priority::kSpare) {
    if (call > left || (need == Need::kTested && handled_ > kMostElementsHandled)) return 0;
  } else if (priority == Priority::kRung) {
    // However slow the op is, it gets one.
    if (call > purse.longest_call && (account.granted > 0 || need == Need::kHelpful)) return 0;
  } else if (need == Need::kHelpful && call > kLongestHelp) {
    return 0;
  }
  const double share = priority == Priority::kSpare ? kShareOfSpare : kShareOfRung;
  return static_cast<int64_t>(std::max(share * left / call, 1.0));
}

int64_t Pace::Grant(Party party, Need need, const Load& load, Priority priority, int64_t wanted) {
  const std::scoped_lock lock(mutex_);
  Account& account = accounts_[static_cast<size_t>(party)];
  const int64_t calls = std::min(wanted, Afford(account, need, load, priority));
  account.paying = priority == Priority::kSpare ? &account.on_spares : &account.on_rungs;
  ++account.asked;
  if (calls == 0) {
    account.refused = std::max(account.refused, load.work);
    return 0;
  }
  ++account.granted;
  if (load.work > account.largest.work) account.largest = load;
  account.thinned += calls < wanted ? 1 : 0;
  if (need == Need::kTested) handled_ += load.elements;
  return calls;
}

bool Pace::IsBeyond(Party party, const Load& load) const {
  const std::scoped_lock lock(mutex_);
  const Account& account = accounts_[static_cast<size_t>(party)];
  return account.refused > 0 && load.work > account.largest.work;
}

std::vector<std::string> Pace::Remarks() const {
  using internal::Concat;
  constexpr std::string_view kParties[] = {"legacy", "native", "the reference", "`cases`"};
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> remarks;
  for (size_t party = 0; party < accounts_.size(); ++party) {
    const Account& account = accounts_[party];
    if (account.granted == account.asked && account.thinned == 0) continue;
    std::string remark =
        Concat({kParties[party],
                handled_ > kMostElementsHandled ? " is slow on such large tensors" : " is slow",
                ", so it got ",
                account.granted == account.asked ? "all" : Concat({account.granted, " of the"}),
                " ", account.asked, " costly sets of arguments"});
    if (account.refused > account.largest.work) {
      remark += Concat({", none larger than one of ", account.largest.size, " elements"});
    } else if (account.granted < account.asked) {
      remark += ", the largest included";
    }
    if (account.thinned > 0) {
      remark += Concat({", and ", account.thinned, " of them in fewer ways than usual"});
    }
    remarks.push_back(std::move(remark));
  }
  return remarks;
}

std::vector<Appointment> Arrange(std::vector<Appointment> costly) {
  std::ranges::stable_sort(costly, std::greater(),
                           [](const Appointment& each) { return each.load.work; });
  double rung = INFINITY;
  for (Appointment& each : costly) {
    if (each.priority == Priority::kSpare && each.load.work * kRungRatio <= rung) {
      each.priority = Priority::kRung;
    }
    if (each.priority != Priority::kSpare) rung = each.load.work;
  }

  // Neighbours in the plan are alike, so the spares of an octave are taken in a shuffled order.
  std::ranges::sort(costly, {}, [](const Appointment& each) { return Random(each.index).Bits(); });
  std::map<int, double> queued;  // The work of an octave's spares so far.
  std::map<int64_t, double> turns;
  for (const Appointment& each : costly) {
    const bool is_spare = each.priority == Priority::kSpare;
    turns[each.index] =
        is_spare ? queued[OctaveOf(each.load.work)] += each.load.work : each.load.work;
  }
  std::ranges::sort(costly, {}, [&](const Appointment& each) {
    return std::tuple(each.priority == Priority::kSpare, turns[each.index], each.index);
  });
  return costly;
}

}  // namespace thaw::check
