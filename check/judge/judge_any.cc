// Under `contract: any` a kernel may give another answer in each call, so a difference between
// twins proves nothing by itself. It must follow the poison through many more calls.

#include <algorithm>
#include <cstring>
#include <utility>

#include "thaw/check/judge/describe.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/run/random.h"

namespace thaw::check {
namespace {

// A kernel that tosses a coin between two answers follows the poison this far once in 2^40 times.
constexpr int kRepeats = 40;
// A fault that is there shows in a small case as a rule, and a large one is slow to repeat.
constexpr int kRepeatsIfSlow = 8;

// The elements of one output in which a side's results have gone with the poison so far.
class PoisonTrail {
 public:
  PoisonTrail(const Trial& trial, TensorBase first, TensorBase second)
      : trials_{trial, trial.Twin()}, results_{std::move(first), std::move(second)} {
    for (int64_t i = 0; i < std::min(results_[0].numel(), results_[1].numel()); ++i) {
      if (IsSameValue(At(0, i), At(1, i))) continue;
      if (!differs_) differs_ = i;
      if (IsPoison(At(0, i), trials_[0]) && IsPoison(At(1, i), trials_[1])) unwritten_.push_back(i);
    }
  }

  const Trial& trial(int which) const { return trials_[which]; }
  Element At(int which, int64_t i) const { return ElementOf(results_[which], i); }

  bool is_unwritten() const { return !unwritten_.empty(); }
  // The first that is left.
  std::optional<int64_t> element() const { return is_unwritten() ? unwritten_[0] : differs_; }

  // Takes in another result of one of the two trials.
  void Repeat(int which, const TensorBase& again) {
    const TensorBase& known = results_[which];
    if (again.numel() == known.numel() && std::memcmp(again.data_ptr(), known.data_ptr(),
                                                      known.numel() * known.element_size()) == 0) {
      return;
    }
    differs_.reset();  // The kernel varies by itself.
    std::erase_if(unwritten_, [&](int64_t i) {
      return i >= again.numel() || !IsPoison(ElementOf(again, i), trials_[which]);
    });
  }

 private:
  static Element ElementOf(const TensorBase& tensor, int64_t i) {
    return Element::At(tensor.data_ptr(), tensor.dtype(), i);
  }

  Trial trials_[2];
  TensorBase results_[2];
  std::optional<int64_t> differs_;
  std::vector<int64_t> unwritten_;
};

// The order has no period, so that a kernel which takes its answers in turn does not match it.
bool Persists(PoisonTrail& trail, Side side, size_t output, int repeats, const Rerun& rerun) {
  Random order(0);
  for (int i = 0; i < repeats && trail.element(); ++i) {
    const int which = order.OneIn(2) ? 0 : 1;
    const Outcome outcome = rerun(side, trail.trial(which));
    if (outcome.fault) return false;
    trail.Repeat(which, outcome.outputs[output]);
  }
  return trail.element().has_value();
}

void JudgeTwinsOfAny(const Sample& sample, size_t output, const Observation& a,
                     const Observation& b, const Trial& trial, const Rerun& rerun, Ledger& ledger) {
  const TensorBase& result = a.outcome.outputs[output];
  PoisonTrail trail(trial, result, b.outcome.outputs[output]);
  const auto charge = [&] {
    return Charge{trail.is_unwritten() ? Symptom::kUnwritten : Symptom::kUnstable, a.side};
  };
  if (!trail.element()) return;
  // Once the side is known to have the fault, its other cases are only being counted.
  const int repeats = ledger.HasCharged(charge())                               ? 0
                      : ledger.pace().IsSlow(PartyOf(a.side), Load::Of(sample)) ? kRepeatsIfSlow
                                                                                : kRepeats;
  if (!Persists(trail, a.side, output, repeats, rerun)) return;
  if (const std::optional<int> excuse = FindWaiverOfResults(sample, a.side, ledger)) {
    return ledger.Waive(*excuse);
  }
  const int64_t element = trail.element().value_or(0);
  ledger.Report(charge(), sample, {&trial}, [&](Finding& finding) {
    finding.message = trail.is_unwritten()
                          ? "leaves an element unwritten"
                          : "gives a result that depends on its output's old contents, or on the "
                            "memory around a tensor";
    Place(finding.site, sample.outputs[output], element, result.sizes(), sample);
    finding.site.inputs = ExhibitInputs(sample);
    finding.site.results = {{std::string(to_string(a.side)), trail.At(0, element)},
                            {"again", trail.At(1, element)}};
  });
}

}  // namespace

void JudgeAny(const Sample& sample, const std::vector<Observation>& observations,
              const Rerun& rerun, Ledger& ledger) {
  for (size_t output = 0; output < sample.outputs.size(); ++output) {
    if (sample.outputs[output].ignored) continue;
    for (auto a = observations.begin(); a != observations.end(); ++a) {
      if (!ledger.row().allows_any(a->side, output)) continue;
      for (auto b = std::next(a); b != observations.end(); ++b) {
        const Trial* trial = FindTwin(*a, *b);
        if (trial != nullptr) JudgeTwinsOfAny(sample, output, *a, *b, *trial, rerun, ledger);
      }
    }
  }
}

}  // namespace thaw::check
