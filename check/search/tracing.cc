#include "thaw/check/search/tracing.h"

#include "thaw/check/search/effort.h"

namespace thaw::check {

TracedSide::TracedSide(Side side, Runner& runner, Workshop& workshop, Examiner& examiner,
                       Ledger& ledger)
    : runner_(runner),
      workshop_(workshop),
      row_{ledger.op().full_name, ledger.row().backend, ledger.row().dtype},
      watch_(side, cases::Sanitizer::kAddress, runner, examiner, ledger) {}

bool TracedSide::IsUsers(uint32_t site) {
  const auto [known, is_new] = is_users_.try_emplace(site % Comparison::kNextCase);
  if (is_new) known->second = listing_->LineOfCall(known->first) != nullptr;
  return known->second;
}

void TracedSide::Run(const Case& each, Reading& reading) {
  const Examiner::Inspection inspection = watch_.Run(each);
  if (inspection.fault && inspection.fault->fatal) reading.has_died = true;
  if (!inspection.trace) return;
  if (listing_ == nullptr) {
    const EntryPoint& entry = runner_.FindEntry(row_);
    listing_ = &workshop_.List(entry.object);
    adapter_ = entry.address;
  }
  const Side side = watch_.side();
  reading.effort += EffortToInspect(each.sample, inspection.trace->steps);
  for (const uint32_t block : inspection.trace->blocks) {
    if (!IsUsers(block)) continue;
    reached_.insert(block);
    reading.feats.insert({{side, block, 0}});
  }
  for (const Comparison& comparison : inspection.trace->comparisons) {
    if (!IsUsers(comparison.site)) continue;
    const bool has_lead = comparison.after != 0 && IsUsers(comparison.after);
    const Gate gate = {side, comparison.site, has_lead ? comparison.after : 0};
    reading.gates.emplace(gate, comparison);
    for (const uint8_t outcome : {Comparison::kLess, Comparison::kEqual, Comparison::kGreater}) {
      if ((comparison.outcomes & outcome) != 0) reading.feats.insert({gate, outcome});
    }
  }
}

std::vector<const Listing::Function*> TracedSide::Functions() const {
  if (listing_ == nullptr) return {};
  std::vector<uint64_t> roots(reached_.begin(), reached_.end());
  roots.push_back(adapter_);
  return listing_->ReachableFrom(roots);
}

Tallies TracedSide::Tally() const {
  return listing_ == nullptr ? Tallies() : TallyLines(*listing_, Functions(), reached_);
}

}  // namespace thaw::check
