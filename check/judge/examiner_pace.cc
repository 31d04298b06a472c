// The part of the Examiner that decides how much of a sample each party takes on.

#include <algorithm>

#include "thaw/check/judge/examiner.h"

namespace thaw::check {
namespace {

// A call hangs only once it has taken this many times what was predicted, and besides that a
// timeout for each so many terms: by default 37 ns for each, where a plain loop takes up to 10.
constexpr double kTimesPredicted = 20;
constexpr double kTermsInTimeout = 1 << 28;
// The most timeouts for the terms, whose count may be a guess. A declared size gets them all.
constexpr double kMostTimeouts = 30;

// A legacy kernel that takes longer than this is left out if a formula can stand in for it.
constexpr double kLongestForComparison = 30;

bool IsDeclared(const Sample& sample) {
  const spec::Op& op = *sample.op;
  const auto has = [&](const std::pair<const std::string, int64_t>& size) {
    const auto symbol = sample.symbols.find(size.first);
    if (symbol != sample.symbols.end()) return symbol->second == size.second;
    const spec::Argument* argument = op.FindArgument(size.first);
    const auto* value =
        argument == nullptr
            ? nullptr
            : std::get_if<int64_t>(&sample.inputs[argument - op.arguments.data()].value);
    return value != nullptr && *value == size.second;
  };
  return std::ranges::any_of(op.sizes,
                             [&](const auto& sizes) { return std::ranges::all_of(sizes, has); });
}

}  // namespace

double Examiner::Grace(Party party, const Sample& sample) const {
  const Load load = Load::Of(sample);
  const double timeouts = IsDeclared(sample) ? kMostTimeouts
                          : load.is_nested() ? std::min(load.work / kTermsInTimeout, kMostTimeouts)
                                             : 0;
  return timeouts * crew_.timeout() + kTimesPredicted * ledger_.pace().Predict(party, load);
}

bool Examiner::IsTooSlow(const Sample& sample) const {
  const Load load = Load::Of(sample);
  return std::ranges::any_of(
      std::array{Party::kLegacy, Party::kNative, Party::kReference, Party::kCases},
      [&](Party party) { return ledger_.pace().IsSlow(party, load); });
}

Portion Examiner::UsualPortion(const Sample& sample) const {
  const Load load = Load::Of(sample);
  Portion portion = {.reference = !ledger_.pace().IsBeyond(Party::kReference, load)};
  if (ledger_.row().has(Side::kNative) && ledger_.pace().IsBeyond(Party::kLegacy, load)) {
    portion.trials.legacy = 0;
  }
  return portion;
}

std::optional<Portion> Examiner::Apportion(const Sample& sketch, Priority priority) {
  Pace& pace = ledger_.pace();
  const spec::Op& op = *sketch.op;
  const Load load = Load::Of(sketch);
  if (sketch.declared) priority = Priority::kDeclared;
  const auto takes = [&](Party party) {
    return pace.Grant(party, Need::kNeeded, load, priority, 1) > 0;
  };
  const auto share = [&](Side side, Need need, size_t wanted) -> size_t {
    return pace.Grant(PartyOf(side), need, load, priority, static_cast<int64_t>(wanted));
  };

  const Side tested = IsAlive(Side::kNative) ? Side::kNative : Side::kLegacy;
  const size_t planned = PlanTrials(sketch, ledger_.row(), current_isa()).size();
  if (planned == 0 || !IsAlive(tested)) return std::nullopt;
  if (op.cases.contains(sketch.dtype) && !takes(Party::kCases)) return std::nullopt;
  const size_t count = share(tested, Need::kTested, planned);
  if (count == 0) return std::nullopt;
  Portion portion = {.reference = !op.reference_call || takes(Party::kReference)};
  if (count < planned) portion.trials = {count, count};
  if (tested == Side::kLegacy || !IsAlive(Side::kLegacy)) return portion;

  // Of a formula's nested loops only a subset is judged, and legacy is what covers the rest.
  const bool is_covered = !sketch.declared && op.has_reference() && portion.reference &&
                          !ledger_.row().follows_legacy() &&
                          (op.reference_call || !load.is_nested() ||
                           pace.Predict(Party::kLegacy, load) > kLongestForComparison);
  const size_t of_legacy = share(Side::kLegacy, is_covered ? Need::kHelpful : Need::kNeeded, count);
  if (of_legacy < count) portion.trials.legacy = of_legacy;
  return portion;
}

bool Examiner::HasStandard(const Sample& sample, const Portion& portion) const {
  return !ledger_.row().has_contract(spec::Contract::Kind::kAny) &&
         ((sample.op->has_reference() && portion.reference) ||
          (ShouldRun(Side::kLegacy, sample) && portion.trials.legacy > 0));
}

void Examiner::ExaminePlanned(const Sample& sample, Portion portion) {
  std::vector<Trial> trials = PlanTrials(sample, ledger_.row(), current_isa());
  if (trials.empty()) return;
  if (portion.trials.native < trials.size()) {
    // The samples start at different trials, so that between them they still have every kind.
    if (!sample.declared) {
      std::ranges::rotate(trials, trials.begin() + sample.index % std::ssize(trials));
    }
    trials.resize(portion.trials.native);
  }
  // With nothing to hold it to, a twin still shows what native leaves unwritten.
  const auto is_twin = [&](const Trial& trial) { return trial.IsTwinOf(trials[0]); };
  if (!HasStandard(sample, portion) && std::ranges::none_of(trials, is_twin)) {
    trials.push_back(trials[0].Twin());
    portion.trials[ledger_.tested()] = Portion::kAll;
  }
  Examine(sample, trials, portion);
}

}  // namespace thaw::check
