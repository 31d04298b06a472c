#include "thaw/check/oracle/indexed_evaluator.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "thaw/check/oracle/misuse.h"

namespace thaw::check {
namespace {

template <typename Value>
Value EvaluateOne(Machine<Value>& machine, Program::Id id, const IndexedEvaluator::Where& where) {
  const typename Machine<Value>::Inner scope(machine, 1);
  where(*scope);
  return machine.Evaluate(id, *scope)[0];
}

}  // namespace

// Each is made when it is first needed.
struct IndexedEvaluator::Machines {
  template <typename Value>
  Machine<Value>& Get(IndexedEvaluator& owner, int tier) {
    std::unique_ptr<Machine<Value>>& machine = std::get<ByTier<Value>>(all)[tier];
    if (!machine) {
      machine = std::make_unique<Machine<Value>>(owner.program_, owner.budget_, tier, options);
    }
    return *machine;
  }

  template <typename Value>
  bool Has(int tier) const {
    return std::get<ByTier<Value>>(all)[tier] != nullptr;
  }

  template <typename Value>
  using ByTier = std::array<std::unique_ptr<Machine<Value>>, kTierBits.size()>;

  MachineOptions options;
  std::tuple<ByTier<Ball<double>>, ByTier<Ball<Number>>, ByTier<Interval<Number>>,
             ByTier<Interval<Big>>>
      all;
};

IndexedEvaluator::IndexedEvaluator(const Sample& sample, const std::vector<TensorBase>* results)
    : program_(sample, results) {
  for (const bool is_strict : {false, true}) {
    machines_[is_strict] = std::make_unique<Machines>();
    machines_[is_strict]->options.is_strict = is_strict;
  }
}

IndexedEvaluator::~IndexedEvaluator() = default;

void IndexedEvaluator::Earn(const Work& work) {
  constexpr double kMostTerms = 1 << 19;  // About five seconds' worth.
  constexpr double kWorkOfTerm = 64;      // A step of a recurrence is like many terms of a sum.
  const double terms = std::max(work.terms, work.total() / kWorkOfTerm);
  budget_.EarnForTerms(static_cast<int64_t>(std::min(terms, kMostTerms)));
}

template <typename T>
void IndexedEvaluator::Over(Program::Id id, const Where& where, int64_t count, Ball<T>* to,
                            bool is_whole) {
  // Most whole numbers are indices, which double holds too, in a third of the time.
  if constexpr (!std::is_same_v<T, double>) {
    if (is_whole && !has_large_numbers_) {
      ByLane<Ball<double>> narrow;
      Over(id, where, count, narrow.data());
      has_large_numbers_ = !std::all_of(narrow.begin(), narrow.begin() + count,
                                        [](const Ball<double>& x) { return x.exact(); });
      for (int64_t i = 0; i < count; ++i) to[i] = {narrow[i].mid, 0};
      if (!has_large_numbers_) return;
    }
  }
  Machine<Ball<T>>& machine = machines_[false]->Get<Ball<T>>(*this, 0);
  const typename Machine<Ball<T>>::Inner scope(machine, count);
  where(*scope);
  const Column<Ball<T>> values = machine.Evaluate(id, *scope);
  for (int64_t i = 0; i < count; ++i) to[i] = values[i];
}

template void IndexedEvaluator::Over(Program::Id, const Where&, int64_t, Ball<double>*, bool);
template void IndexedEvaluator::Over(Program::Id, const Where&, int64_t, Ball<Number>*, bool);

Bounds IndexedEvaluator::At(Program::Id id, const Where& where, int tier, bool is_strict) {
  Machines& machines = *machines_[is_strict];
  if (tier == 0) {
    // The doubles' machine may have the cells of a long recurrence already.
    if (machines.Has<Ball<double>>(0) && !has_large_numbers_) {
      const Ball<double> ball = EvaluateOne(machines.Get<Ball<double>>(*this, 0), id, where);
      if (ball.exact() && (program_.nodes()[id].whole || ball.mid != 0)) return ball.bounds();
    }
    // Intervals are a hundred times slower. They know more only of limits and of zeros' signs.
    const Ball<Number> ball = EvaluateOne(machines.Get<Ball<Number>>(*this, 0), id, where);
    const Bounds near = ball.bounds();
    constexpr Number kTight = 0x1p-10L;
    const bool is_signed = program_.nodes()[id].whole || ball.mid != 0;
    if (ball.exact() ? is_signed : ball.finite() && ball.radius < std::fabs(ball.mid) * kTight) {
      return near;
    }
    const Bounds x = ToBounds(EvaluateOne(machines.Get<Interval<Number>>(*this, 0), id, where));
    return x.is_nan() || x.high - x.low <= near.high - near.low || near.is_unknown() ? x : near;
  }
  if (!budget_.CanStart(tier)) return At(id, where, tier - 1, is_strict);
  std::optional<Bounds> bounds;
  try {
    const Big::Precision precision(kTierBits[tier]);
    const Interval<Big> x = EvaluateOne(machines.Get<Interval<Big>>(*this, tier), id, where);
    bounds = ToBounds(x);
    // Rounding outwards would put a value that is next to a tie on it, which decides nothing.
    const Bounds narrow = {Narrow(x.low), Narrow(x.high)};
    if (tier + 1 == std::ssize(kTierBits) && std::isnormal(narrow.low) &&
        narrow.low == narrow.high && std::fabs(narrow.low) < 0x1p53L) {
      bounds = narrow;
    }
  } catch (const Overdrawn&) {
    bounds = At(id, where, tier - 1, is_strict);
  }
  return *bounds;
}

std::vector<Read> IndexedEvaluator::Trace(Program::Id id, const Where& where) {
  std::vector<Read> trace;
  Machine<Ball<double>> machine(program_, budget_, 0, {.trace = &trace});
  try {
    EvaluateOne(machine, id, where);
  } catch (const Misuse&) {
    return trace;  // What led up to it.
  }
  return trace;
}

}  // namespace thaw::check
