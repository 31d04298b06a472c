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
  constexpr int kMostPatientCalls = 2;
  if (!RunOnce(each, /*is_patient=*/false, reading)) return;
  const bool has_patience = patient_calls_++ < kMostPatientCalls;
  has_lost_code_ |= !has_patience || RunOnce(each, /*is_patient=*/true, reading);
}

bool TracedSide::RunOnce(const Case& each, bool is_patient, Reading& reading) {
  const Examiner::Inspection inspection = watch_.Run(each, is_patient);
  if (inspection.fault && inspection.fault->fatal) reading.has_died = true;
  if (!inspection.trace) return false;
  if (listing_ == nullptr) {
    const EntryPoint& entry = runner_.FindEntry(row_);
    listing_ = &workshop_.List(entry.object);
    adapter_ = entry.address;
  }
  const Side side = watch_.side();
  // A patient call is made for the sanitizers, and takes nothing from the search.
  if (!is_patient) reading.effort += EffortToInspect(each.sample, inspection.trace->steps);
  is_threaded_ |= inspection.trace->is_threaded;
  const size_t known = reached_.size();
  for (const Edge& edge : inspection.trace->edges) {
    reached_.try_emplace(edge.to);
    if (IsUsers(edge.to)) reading.feats.insert({{side, edge.to}});
  }
  for (const Edge& edge : inspection.trace->edges) {
    if (reached_.contains(edge.from)) reached_[edge.from].insert(edge.to);
  }
  for (const Comparison& comparison : inspection.trace->comparisons) {
    if (!IsUsers(comparison.site)) continue;
    const bool has_lead = comparison.after != 0 && IsUsers(comparison.after);
    const Gate gate = has_lead ? Gate{side, comparison.site, comparison.after, comparison.streak}
                               : Gate{side, comparison.site};
    reading.gates.emplace(gate, comparison);
    for (const uint8_t outcome : {Comparison::kLess, Comparison::kEqual, Comparison::kGreater}) {
      if ((comparison.outcomes & outcome) != 0) reading.feats.insert({gate, outcome});
    }
  }
  return inspection.trace->is_cut && (is_patient || reached_.size() > known);
}

std::vector<const Listing::Function*> TracedSide::Functions() const {
  if (listing_ == nullptr) return {};
  std::vector<uint64_t> roots = {adapter_};
  for (const auto& [block, followers] : reached_) roots.push_back(block);
  return listing_->ReachableFrom(roots);
}

Tallies TracedSide::Tally() const {
  return listing_ == nullptr ? Tallies() : TallyLines(*listing_, Functions(), reached_);
}

}  // namespace thaw::check
