#include "thaw/check/oracle/indexed_output.h"

#include <algorithm>
#include <utility>

#include "thaw/check/oracle/estimate.h"

namespace thaw::check {

IndexedOutput::IndexedOutput(std::shared_ptr<IndexedEvaluator> evaluator, size_t output,
                             const std::vector<const spec::Expr*>& clauses)
    : evaluator_(std::move(evaluator)), output_(evaluator_->program().output(output)) {
  IndexedProgram& program = evaluator_->program();
  const spec::Op& op = *program.sample().op;
  std::vector<Program::Id> roots;
  if (!op.reference.empty()) {
    roots.push_back(ids_[&op.reference[output]] = program.AddReference(output));
  }
  for (const spec::Expr* clause : clauses) {
    roots.push_back(ids_[clause] = program.AddClause(*clause, output));
  }
  work_ = EstimateOutput(program, output, roots);
  evaluator_->Earn(work_);
}

// The last tiers would take minutes over a long sum.
int IndexedOutput::tiers() const {
  constexpr double kLong = 1 << 16;
  constexpr int kQuickTiers = 3;
  return work_.chain > kLong ? kQuickTiers : kTierBits.size();
}

IndexedEvaluator::Where IndexedOutput::Place(int64_t first) const {
  return [this, first](Lanes& lanes) {
    const std::vector<View>& views = output_.views;
    ByLane<const View*> owners;
    for (int64_t i = 0; i < lanes.count(); ++i) {
      owners[i] = output_.is_list ? &*(std::ranges::upper_bound(views, first + i, {}, &View::first) - 1)
                                  : views.data();
    }
    lanes.Set(kPointVariable, [&](int64_t i) { return owners[i]->PointAt(first + i); });
    int slot = 0;
    if (output_.is_list) lanes.Set(VariableOf(slot++), [&](int64_t i) { return owners[i] - views.data(); });
    for (size_t d = 0; d < views[0].sizes.size(); ++d) {
      lanes.Set(VariableOf(slot++), [&](int64_t i) { return owners[i]->IndexAt(first + i, d); });
    }
  };
}

template <typename T>
const Ball<T>* IndexedOutput::Over(Program::Id id, int64_t first, int64_t count) {
  Kept<T>& kept = std::get<std::map<Program::Id, Kept<T>>>(kept_)[id];
  if (first < kept.first || first + count > kept.first + std::ssize(kept.values)) {
    std::vector<Ball<T>> values = std::exchange(kept.values, {});
    values.resize(count);
    evaluator_->Over(id, Place(first), count, values.data());
    kept = {first, std::move(values)};
  }
  return kept.values.data() + (first - kept.first);
}

template const Ball<double>* IndexedOutput::Over(Program::Id, int64_t, int64_t);
template const Ball<Number>* IndexedOutput::Over(Program::Id, int64_t, int64_t);

Bounds IndexedOutput::At(Program::Id id, int64_t offset, int tier) {
  if (std::exchange(answered_, offset) != offset) answers_.clear();
  if (const auto known = answers_.find({id, tier}); known != answers_.end()) return known->second;
  const Bounds answer = evaluator_->At(id, Place(offset), tier);
  return answers_[{id, tier}] = answer;
}

bool IndexedOutput::BreaksDown(Program::Id id, int64_t offset) {
  for (int tier = 0; tier < tiers(); ++tier) {
    const Bounds bounds = At(id, offset, tier);
    if (bounds.is_unknown()) continue;
    return bounds.is_nan() && !evaluator_->At(id, Place(offset), tier, /*is_strict=*/true).is_nan();
  }
  return false;
}

std::vector<std::vector<int64_t>> IndexedOutput::Inputs(Program::Id id, int64_t offset) const {
  const IndexedProgram& program = evaluator_->program();
  std::vector<std::vector<int64_t>> inputs(program.sample().inputs.size());
  std::vector<std::vector<bool>> seen(inputs.size());
  for (const Read& read : evaluator_->Trace(id, Place(offset))) {
    const Source& source = program.source(read.source);
    if (source.argument < 0) continue;
    seen[source.argument].resize(source.tensor.numel());
    if (!seen[source.argument][read.offset]) inputs[source.argument].push_back(read.offset);
    seen[source.argument][read.offset] = true;
  }
  return inputs;
}

}  // namespace thaw::check
