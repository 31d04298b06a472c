#include "thaw/check/oracle/indexed_output.h"

#include <algorithm>
#include <utility>

#include "thaw/check/oracle/estimate.h"

namespace thaw::check {

IndexedOutput::IndexedOutput(std::shared_ptr<IndexedEvaluator> evaluator, size_t output,
                             const Frame& frame, const std::vector<const spec::Expr*>& formulas)
    : evaluator_(std::move(evaluator)),
      output_(evaluator_->program().output(output)),
      frame_(frame),
      is_integral_(internal::IsIntegral(evaluator_->program().sample().outputs[output].dtype)) {
  IndexedProgram& program = evaluator_->program();
  const std::vector<spec::Expr>& references = program.sample().op->reference;
  for (const spec::Expr* formula : formulas) {
    const bool is_reference = !references.empty() && formula == &references[output];
    ids_.push_back(is_reference ? program.AddReference(output)
                                : program.AddClause(*formula, output));
  }
  work_ = EstimateOutput(program, output, ids_);
  evaluator_->Earn(work_);
}

// The last tiers would take minutes over a long sum.
int IndexedOutput::tiers() const {
  constexpr double kLong = 1 << 16;
  constexpr int kQuickTiers = 3;
  return work_.chain > kLong ? kQuickTiers : kTierBits.size();
}

IndexedEvaluator::Where IndexedOutput::Place(Position start) const {
  return [this, start](Lanes& lanes) {
    const std::vector<View>& views = output_.views;
    ByLane<const View*> owners;
    ByLane<int64_t> offsets;
    Position at = start;
    for (int64_t i = 0; i < lanes.count(); ++i, ++(frame_.flat ? at.group : at.member)) {
      offsets[i] = frame_.output(at);
      owners[i] = output_.is_list
                      ? &*(std::ranges::upper_bound(views, offsets[i], {}, &View::first) - 1)
                      : views.data();
    }
    lanes.Set(kPointVariable, [&](int64_t i) { return owners[i]->PointAt(offsets[i]); });
    int slot = 0;
    if (output_.is_list)
      lanes.Set(VariableOf(slot++), [&](int64_t i) { return owners[i] - views.data(); });
    for (size_t d = 0; d < views[0].sizes.size(); ++d) {
      lanes.Set(VariableOf(slot++), [&](int64_t i) { return owners[i]->IndexAt(offsets[i], d); });
    }
  };
}

template <typename T>
const Ball<T>* IndexedOutput::Over(Program::Id id, const Run& run) {
  Kept<T>& kept = std::get<std::map<Program::Id, Kept<T>>>(kept_)[id];
  const int64_t place =
      frame_.flat ? run.start.group - kept.start.group : run.start.member - kept.start.member;
  const bool is_alongside = frame_.flat || run.start.group == kept.start.group;
  if (is_alongside && place >= 0 && place + run.count <= std::ssize(kept.values)) {
    return kept.values.data() + place;
  }
  std::vector<Ball<T>> values = std::exchange(kept.values, {});
  values.resize(run.count);
  evaluator_->Over(id, Place(run.start), run.count, values.data(), is_integral_);
  kept = {run.start, std::move(values)};
  return kept.values.data();
}

template const Ball<double>* IndexedOutput::Over(Program::Id, const Run&);
template const Ball<Number>* IndexedOutput::Over(Program::Id, const Run&);

Bounds IndexedOutput::At(Program::Id id, Position at, int tier) {
  if (std::exchange(answered_, at) != at) answers_.clear();
  if (const auto known = answers_.find({id, tier}); known != answers_.end()) return known->second;
  const Bounds answer = evaluator_->At(id, Place(at), tier);
  return answers_[{id, tier}] = answer;
}

bool IndexedOutput::BreaksDown(Program::Id id, Position at) {
  for (int tier = 0; tier < tiers(); ++tier) {
    const Bounds bounds = At(id, at, tier);
    if (bounds.is_unknown()) continue;
    return bounds.is_nan() && !evaluator_->At(id, Place(at), tier, /*is_strict=*/true).is_nan();
  }
  return false;
}

std::vector<std::vector<int64_t>> IndexedOutput::Inputs(Program::Id id, Position at) const {
  const IndexedProgram& program = evaluator_->program();
  std::vector<std::vector<int64_t>> inputs(program.sample().inputs.size());
  std::vector<std::vector<bool>> seen(inputs.size());
  for (const Read& read : evaluator_->Trace(id, Place(at))) {
    const Source& source = program.source(read.source);
    if (source.argument < 0) continue;
    seen[source.argument].resize(source.tensor.numel());
    if (!seen[source.argument][read.offset]) inputs[source.argument].push_back(read.offset);
    seen[source.argument][read.offset] = true;
  }
  return inputs;
}

}  // namespace thaw::check
