// The part of the Examiner that holds a side to `invariant`. Each case is made again with one thing
// changed, so that a saved case needs nothing more to show the fault.

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/narrow.h"
#include "thaw/check/cases/variants.h"
#include "thaw/check/judge/describe.h"
#include "thaw/check/judge/examiner.h"
#include "thaw/check/judge/judge.h"
#include "thaw/check/judge/variant.h"
#include "thaw/spec/recurrences.h"

namespace thaw::check {
namespace {

using internal::Concat;

Trial WithPlainLayouts(Trial trial, const Sample& sample) {
  trial.patterns.assign(trial.layouts.size(), Pattern::kContiguous);
  trial.settings.guard = cases::Guard::kStart;
  trial.Lay(sample);
  return trial;
}

bool HaveSameLayouts(const Trial& a, const Trial& b) {
  const auto same = [](const auto& x, const auto& y) {
    return !x || !y || (x->strides == y->strides && x->misalignment == y->misalignment);
  };
  return a.settings.guard == b.settings.guard && std::ranges::equal(a.layouts, b.layouts, same);
}

Trial PlainLike(const Trial& model, const Sample& sample) {
  Trial trial = Trial::Plain(sample, model.settings.isa);
  trial.settings.threads = model.settings.threads;
  return trial;
}

bool HasAxis(const Output& output, const std::string& axis) {
  return output.ignored || std::ranges::count(output.axes, axis, &Axis::name) == 1;
}

// Whether the formulas treat each place along a shape symbol by itself, in the same way.
bool IsBatchSymbol(const Sample& sample, const std::string& symbol) {
  const spec::Op& op = *sample.op;
  for (size_t output = 0; output < op.reference.size(); ++output) {
    const spec::Expr& formula = op.reference[output];
    const std::vector<Axis>& axes = sample.outputs[output].axes;
    if (sample.outputs[output].ignored) continue;
    if (!formula.reads.indexed) {
      const bool may_be_reduced =
          axes.back().name == symbol || op.HasAxis(sample.outputs[output].name);
      if (formula.reads.reduction && may_be_reduced &&
          (op.HasAxis(sample.outputs[output].name) || SummedAxes(sample, output).empty()))
        return false;
      continue;
    }
    const std::vector<std::string> keys = op.IndexedAxes(sample.outputs[output].name).value();
    const auto slot = std::ranges::find(keys, symbol) - keys.begin();
    if (!spec::IndexesAlone(formula, static_cast<int>(slot), symbol, op)) return false;
  }
  return !op.reference.empty();
}

// Those along which an element can be moved with its inputs, and stay the same.
std::vector<std::string> BatchAxes(const Sample& sample, const spec::Invariants& invariants) {
  std::vector<std::string> axes;
  for (const auto& [axis, size] : FreeAxes(sample)) {
    const auto has_it = [&, &axis = axis](const Output& output) { return HasAxis(output, axis); };
    if (size < 2 || !std::ranges::all_of(sample.outputs, has_it)) continue;
    const bool is_listed =
        sample.op->reference.empty() && std::ranges::count(invariants.sizes, axis) > 0;
    const bool mixes = sample.op->kind == spec::Kind::kElementwise &&
                       std::ranges::any_of(sample.op->reference,
                                           [](const spec::Expr& x) { return x.reads.reduction; });
    if (axis.starts_with(internal::kEllipsis) ? !mixes : is_listed || IsBatchSymbol(sample, axis))
      axes.push_back(axis);
  }
  return axes;
}

}  // namespace

class Examiner::InvariantJudge {
 public:
  InvariantJudge(Examiner& examiner, const Sample& sample, Side side)
      : examiner_(examiner),
        sample_(sample),
        side_(side),
        invariants_(sample.op->invariants(side)) {}

  void JudgePassing(const Trial& trial, const Outcome& outcome) {
    Trial other = WithPlainLayouts(trial, sample_);
    if (invariants_.layout && !HaveSameLayouts(trial, other)) {
      Compare(trial, outcome, Run(sample_, other), "layout", "on contiguous, aligned tensors");
    }
    if (other = trial; invariants_.threads && std::exchange(other.settings.threads, 1) != 1) {
      Compare(trial, outcome, Run(sample_, other), "threads", "on one thread");
    }
    if (other = trial;
        invariants_.isa && std::exchange(other.settings.isa, Isa::kBaseline) != Isa::kBaseline) {
      Compare(trial, outcome, Run(sample_, other), "isa", "on the baseline instruction set");
    }
  }

  void JudgePlaces(const Trial& trial) {
    if (!invariants_.position && invariants_.sizes.empty()) return;
    const Outcome whole = Run(sample_, PlainLike(trial, sample_));
    if (whole.fault) return;
    for (const std::string& axis :
         invariants_.position ? BatchAxes(sample_, invariants_) : std::vector<std::string>()) {
      JudgeRolled(trial, whole, axis);
    }
    for (const std::string& symbol : invariants_.sizes) {
      const int64_t size = sample_.symbols.at(symbol);
      for (const int64_t length : std::set<int64_t>{1, size / 2, size - 1}) {
        if (length > 0 && length < size) JudgeCut(trial, whole, symbol, length);
      }
    }
  }

 private:
  // What goes wrong here is no finding, since the call is not one of the row's.
  Outcome Run(const Sample& sample, const Trial& trial) {
    std::vector<Observation> observations;
    examiner_.Observe(side_, sample, {&trial, 1}, observations);
    return std::move(observations[0].outcome);
  }

  void JudgeRolled(const Trial& trial, const Outcome& whole, const std::string& axis) {
    Sample rolled = sample_;
    for (size_t i = 0; i < rolled.inputs.size(); ++i) {
      Input& input = rolled.inputs[i];
      if (input.tensor() == nullptr) continue;
      if (std::ranges::count(input.axes, axis, &Axis::name) > 0 &&
          !sample_.op->arguments[i].structure.empty() && !axis.starts_with(internal::kEllipsis)) {
        return;
      }
      input.value = Rolled(*input.tensor(), input.axes, axis);
    }
    const auto expected = [&](const TensorBase& x, const Output& output) {
      return Rolled(x, output.axes, axis);
    };
    Compare(trial, whole, Run(rolled, PlainLike(trial, rolled)), "position",
            "one place further along" + (axis.starts_with(internal::kEllipsis) ? "" : " " + axis),
            expected);
  }

  void JudgeCut(const Trial& trial, const Outcome& whole, const std::string& symbol,
                int64_t length) {
    Sample part = Narrowed(sample_, symbol, 0, length);
    if (!Bind(part) || !SizesAreInDomain(part)) return;
    const auto expected = [&](const TensorBase& x, const Output& output) {
      return Leading(x, output.axes, symbol, length);
    };
    Compare(trial, whole, Run(part, PlainLike(trial, part)), symbol,
            Concat({"with ", symbol, " = ", length}), expected);
  }

  // `arrange` puts an output of the first call in the order that the other call has it in.
  using Arrange = std::function<TensorBase(const TensorBase&, const Output&)>;
  void Compare(const Trial& trial, const Outcome& outcome, const Outcome& other,
               const std::string& invariant, const std::string& change,
               const Arrange& arrange = nullptr) {
    if (other.fault) return;
    examiner_.ledger_.NoteInvariant(side_, invariant);
    for (size_t i = 0; i < sample_.outputs.size(); ++i) {
      const Output& output = sample_.outputs[i];
      if (output.ignored) continue;
      const TensorBase first = arrange ? arrange(outcome.outputs[i], output) : outcome.outputs[i];
      const TensorBase& second = other.outputs[i];
      const auto at = [](const TensorBase& x, int64_t k) {
        return Element::At(x.data_ptr(), x.dtype(), k);
      };
      const int64_t count = std::min(first.numel(), second.numel());
      int64_t element = count == 0 || std::memcmp(first.data_ptr(), second.data_ptr(),
                                                  count * first.element_size()) != 0
                            ? 0
                            : count;
      while (element < count && IsSameValue(at(first, element), at(second, element))) ++element;
      if (element == count && first.numel() == second.numel()) continue;
      const auto describe = [&](Finding& finding) {
        finding.message =
            Concat({"gives other bits ", change, ", and `invariant` lists ", invariant});
        finding.site.inputs = ExhibitInputs(sample_);
        if (element == count) return;
        Place(finding.site, output, OffsetInFirst(element, outcome.outputs[i], output, arrange),
              outcome.outputs[i].sizes(), sample_);
        finding.site.results = {{std::string(to_string(side_)), at(first, element)},
                                {"changed", at(second, element)}};
      };
      return examiner_.ledger_.Report({Symptom::kInvariant, side_}, sample_, {&trial}, describe);
    }
  }

  static int64_t OffsetInFirst(int64_t element, const TensorBase& like, const Output& output,
                               const Arrange& arrange) {
    if (!arrange) return element;
    const TensorBase offsets = TensorBase::empty(like.sizes(), Dtype::kInt64);
    std::iota(offsets.data_ptr<int64_t>(), offsets.data_ptr<int64_t>() + offsets.numel(), 0);
    return arrange(offsets, output).data_ptr<int64_t>()[element];
  }

  Examiner& examiner_;
  const Sample& sample_;
  Side side_;
  const spec::Invariants& invariants_;
};

void Examiner::JudgeInvariants(const Sample& sample, const std::vector<Observation>& observations) {
  for (const Side side : internal::kBothSides) {
    if (sample.op->invariants(side).empty()) continue;
    // Such a side gives other bits whatever is changed.
    const bool is_unstable = ledger_.HasCharged({Symptom::kUnwritten, side}) ||
                             ledger_.HasCharged({Symptom::kUnstable, side});
    if (sample.stretched || is_unstable || !ShouldRun(side, sample)) continue;
    InvariantJudge judge(*this, sample, side);
    std::map<std::pair<Isa, int>, const Trial*, std::greater<>> by_settings;
    for (const Observation& observation : observations) {
      if (observation.side != side || observation.outcome.fault) continue;
      for (const Trial* trial : observation.trials) {
        judge.JudgePassing(*trial, observation.outcome);
        by_settings.try_emplace({trial->settings.isa, trial->settings.threads}, trial);
      }
    }
    // The best instruction set with the most threads, and the plainest settings.
    std::set<const Trial*> chosen;
    if (!by_settings.empty()) chosen = {by_settings.begin()->second, by_settings.rbegin()->second};
    for (const Trial* trial : chosen) judge.JudgePlaces(*trial);
  }
}

}  // namespace thaw::check
