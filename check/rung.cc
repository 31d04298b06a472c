#include "thaw/check/rung.h"

#include <iterator>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/plans.h"
#include "thaw/check/cases/work.h"
#include "thaw/check/cases/workload.h"
#include "thaw/check/judge/examiner.h"

namespace thaw::check {

Rung::Rung(const RowKey& key, Workload workload, Style style)
    : key_(key),
      first_(std::make_shared<Workload>(std::move(workload))),
      first_style_(style),
      workload_(first_),
      style_(style),
      work_(static_cast<double>(numel())) {
  Sample sample(*key.op, first_->call);
  if (HasTiles(*key.op) && Bind(sample, kMostTimed)) work_ = WorkOf(sample);
}

int64_t Rung::numel() const { return workload_->call.size(); }
int64_t Rung::bytes() const { return workload_->bytes(); }
std::string Rung::shapes() const { return DescribeShapes(*key_.op, *workload_); }
bool Rung::is_judged_whole() const { return workload_->excerpt == Excerpt::kWhole; }
bool Rung::MayLegacyFail() const { return check::MayLegacyFail(*key_.op, *key_.row, *workload_); }

std::vector<Rung> Rung::Plan(const RowKey& key, const std::vector<int64_t>& sizes, Style style) {
  std::vector<Rung> rungs;
  for (const Workload& workload : PlanWorkloads(*key.op, *key.row, sizes, style)) {
    rungs.push_back(Rung(key, workload, style));
  }
  return rungs;
}

std::optional<Rung> Rung::Declared(const RowKey& key, size_t entry) {
  std::optional<Workload> workload = DeclaredWorkload(*key.op, *key.row, entry);
  return workload ? std::optional(Rung(key, std::move(*workload), {})) : std::nullopt;
}

std::optional<Rung> Rung::Like(const RowKey& key, const cases::Call& call) {
  std::optional<Workload> workload = WorkloadLike(*key.op, *key.row, call);
  if (!workload) return std::nullopt;
  Rung rung(key, std::move(*workload), {});
  rung.keeps_shapes_ = true;
  return rung;
}

bool Rung::Redraw(bool overflows) {
  using enum Style::Elements;
  constexpr Style::Elements kOthers[] = {kMixed, kUsual, kNegative, kExtreme};
  if (settled_) return false;
  Workload damped = *workload_;
  if (!std::exchange(damped_, true) && overflows && Damp(*key_.op, *key_.row, damped)) {
    workload_ = std::make_shared<Workload>(std::move(damped));
    return true;
  }
  while (styles_tried_ < std::size(kOthers)) {
    style_ = {kOthers[styles_tried_++], /*other_scalars=*/true, first_style_.odd};
    if (first_style_.other_scalars && style_.elements == first_style_.elements) continue;
    std::vector<Workload> others;
    if (!first_->declared && !keeps_shapes_) {
      others = PlanWorkloads(*key_.op, *key_.row, {numel()}, style_);
    } else if (auto other = keeps_shapes_ ? WorkloadLike(*key_.op, *key_.row, first_->call, style_)
                                          : DeclaredWorkload(*key_.op, *key_.row, *first_->declared,
                                                             style_)) {
      others.push_back(std::move(*other));
    }
    if (others.empty() || others[0].call.size() != numel()) continue;
    workload_ = std::make_shared<Workload>(std::move(others[0]));
    return true;
  }
  workload_ = first_;
  style_ = first_style_;
  Settle();
  return false;
}

}  // namespace thaw::check
