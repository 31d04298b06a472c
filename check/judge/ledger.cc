#include "thaw/check/judge/ledger.h"

#include <algorithm>
#include <cmath>

#include "thaw/check/cases/decided.h"
#include "thaw/check/judge/describe.h"
#include "thaw/check/oracle/oracle.h"
#include "thaw/check/report/words.h"
#include "thaw/core/text.h"

namespace thaw::check {

using internal::Concat;
using spec::Contract;

namespace {

constexpr std::string_view kIfBothRefuse =
    "; if those arguments are valid, the bindings may be at fault";

std::set<Isa> IsasOf(const Trials& trials) {
  std::set<Isa> isas;
  for (const Trial* trial : trials) isas.insert(trial->settings.isa);
  return isas;
}

}  // namespace

Ledger::Ledger(const spec::Op& op, const spec::Row& row)
    : op_(&op),
      row_(&row),
      assurance_(op),
      report_{.name = {op.full_name, row.backend, row.dtype, row.candidate()}},
      comparisons_(op.outputs()),
      records_(row.native_contracts.size()) {
  for (const Side side : internal::kBothSides) {
    report_.sides[side].present = row.has(side);
  }
  report_.is_distribution = row.has_contract(Contract::Kind::kDistribution);
  for (int i = 0; i < std::ssize(op.divergences); ++i) {
    if (Covers(op.divergences[i], row)) divergences_[op.divergences[i].side].push_back(i);
  }
}

std::unique_ptr<Ledger> Ledger::Blank() const {
  auto blank = std::make_unique<Ledger>(*op_, *row_);
  for (size_t i = 0; i < records_.size(); ++i) blank->records_[i].legacy = records_[i].legacy;
  blank->unbounded_.legacy = unbounded_.legacy;
  blank->refusal_messages_ = refusal_messages_;
  blank->pace_ = pace_;
  blank->truths_ = truths_;
  return blank;
}

void Ledger::BeginWholeRow() {
  diagnoses_ = std::make_unique<Diagnoses>();
  weaknesses_ = std::make_unique<Weaknesses>();
}

void Ledger::CountCases(const std::vector<Trial>& trials) {
  const std::scoped_lock lock(mutex_);
  report_.cases += std::ssize(trials);
  for (const Trial& trial : trials) ++report_.cases_by_form[static_cast<size_t>(trial.form)];
}

void Ledger::CountRefusals(int64_t count, const std::string& message) {
  const std::scoped_lock lock(mutex_);
  constexpr size_t kMostKept = 64;
  if (refusal_messages_.size() < kMostKept && std::ranges::count(refusal_messages_, message) == 0) {
    refusal_messages_.push_back(message);
  }
  refusals_ += count;
}

void Ledger::CountDeclined(int64_t count, const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (declined_ == 0) why_declined_ = message;
  declined_ += count;
}

bool Ledger::HasRefusal(const std::string& message) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(refusal_messages_, message) > 0;
}

void Ledger::CountUndecided(int64_t count) {
  const std::scoped_lock lock(mutex_);
  report_.undecided += count;
}

void Ledger::CountExcused(int64_t count) {
  const std::scoped_lock lock(mutex_);
  report_.excused += count;
}

void Ledger::NoteInvariant(Side side, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  invariants_tried_[side].insert(name);
}

void Ledger::CountSubset(int64_t chosen, int64_t all) {
  const std::scoped_lock lock(mutex_);
  in_subsets_ += chosen;
  report_.unsampled += all - chosen;
}

bool Ledger::HasJudgedInPart() const {
  const std::scoped_lock lock(mutex_);
  return report_.unsampled > 0 || assurance_.is_in_part();
}

void Ledger::CountSwept(int64_t count) {
  const std::scoped_lock lock(mutex_);
  report_.swept += count;
}

void Ledger::Remark(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::count(report_.remarks, text) == 0) report_.remarks.push_back(text);
}

bool Ledger::NeedsProbe(size_t output, const Sample& sample, const Trials& trials) const {
  const std::scoped_lock lock(mutex_);
  return !comparisons_.Cover(output, sample.size(), IsasOf(trials));
}

void Ledger::NoteProbe(const ProbeResult& probe, const Trials& trials) {
  const std::scoped_lock lock(mutex_);
  comparisons_.Add(probe, IsasOf(trials));
}

void Ledger::NoteDistance(double distance) {
  const std::scoped_lock lock(mutex_);
  report_.worst_distance = std::max(report_.worst_distance.value_or(0), distance);
}

void Ledger::NoteTolerance(std::optional<Side> side, double share) {
  const std::scoped_lock lock(mutex_);
  std::optional<double>& most =
      side ? report_.sides[*side].tolerance_used : report_.tolerance_apart;
  most = std::max(most.value_or(0), share);
}

void Ledger::Waive(int divergence) {
  const std::scoped_lock lock(mutex_);
  waived_.insert(divergence);
}

bool Ledger::HasWaived(int divergence) const {
  const std::scoped_lock lock(mutex_);
  return waived_.contains(divergence);
}

bool Ledger::HasCharged(const Charge& charge) const {
  const std::scoped_lock lock(mutex_);
  return dockets_.contains(charge);
}

bool Ledger::HasFailed(Side side) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(dockets_,
                             [&](const auto& docket) { return docket.first.side != Other(side); });
}

void Ledger::Adopt(const Ledger& blank) {
  const std::scoped_lock lock(mutex_);
  waived_.insert(blank.waived_.begin(), blank.waived_.end());
  dockets_.insert(blank.dockets_.begin(), blank.dockets_.end());
  const auto take_worse = [](const Record& theirs, Record& ours) {
    if (!theirs.lead || theirs.error <= ours.error) return;
    ours.error = theirs.error;
    ours.lead = theirs.lead;
    for (const auto& [isa, error] : theirs.by_isa)
      ours.by_isa[isa] = std::max(ours.by_isa[isa], error);
  };
  for (const Side side : internal::kBothSides) {
    const auto blames = [&](const auto& docket) { return docket.first.side == side; };
    if (std::ranges::none_of(blank.dockets_, blames)) continue;
    for (size_t i = 0; i < records_.size(); ++i)
      take_worse(blank.records_[i][side], records_[i][side]);
    take_worse(blank.unbounded_[side], unbounded_[side]);
    std::optional<double>& used = report_.sides[side].tolerance_used;
    used = std::max(used, blank.report_.sides[side].tolerance_used);
  }
}

Lead Ledger::Describe(const Charge& charge, const Sample& sample, const Trials& trials,
                      const Details& details) const {
  const Trial& trial = *trials[0];
  Finding finding = {.symptom = charge.symptom,
                     .side = charge.side,
                     .site = {.call = DescribeCall(AtCapacity(sample), trial),
                              .settings = DescribeSettings(trial, row_->backend)},
                     .cases = std::ssize(trials)};
  for (const Trial* each : trials) finding.forms.set(static_cast<size_t>(each->form));
  details(finding);
  return {charge, std::move(finding), AtCapacity(sample), trial};
}

double Ledger::Worst(Side side, size_t output, const Trials& trials) const {
  const std::scoped_lock lock(mutex_);
  const Record& record = records_[output][side];
  double least = record.error;
  for (const Trial* trial : trials) {
    const auto known = record.by_isa.find(trial->settings.isa);
    least = std::min(least, known == record.by_isa.end() ? -1 : known->second);
  }
  return least;
}

bool Ledger::HasUnbounded(Side side) const {
  const std::scoped_lock lock(mutex_);
  return unbounded_[side].lead.has_value();
}

void Ledger::NoteError(Side side, size_t output, double error, const Sample& sample,
                       const Trials& trials, const Details& details, bool contests) {
  const std::scoped_lock lock(mutex_);
  Record& record = std::isinf(error) ? unbounded_[side]
                   : contests        ? records_[output][side]
                                     : unopposed_;
  for (const Trial* trial : trials) {
    double& worst = record.by_isa[trial->settings.isa];
    worst = std::max(worst, error);
  }
  if (error <= record.error) return;
  record.error = error;
  record.lead = Describe({Symptom::kValue, side}, sample, trials, details);
}

void Ledger::Report(const Charge& charge, const Sample& sample, const Trials& trials,
                    const Details& details, std::optional<InputClass> inputs) {
  const std::scoped_lock lock(mutex_);
  // If describing it throws, no docket is left without a lead.
  if (!dockets_.contains(charge))
    dockets_.emplace(charge, Docket{Describe(charge, sample, trials, details), {}});
  Docket& docket = dockets_.at(charge);
  std::bitset<kForms> forms = docket.lead.finding.forms;
  std::set<InputClass> classes = std::move(docket.lead.inputs);
  if (inputs) classes.insert(*inputs);
  if (sample.index < docket.lead.sample.index) {
    docket.lead = Describe(charge, sample, trials, details);
  }
  for (const Trial* trial : trials) {
    docket.cases.emplace(sample.index, trial);
    forms.set(static_cast<size_t>(trial->form));
  }
  docket.lead.inputs = std::move(classes);
  docket.lead.finding.forms = forms;
  docket.lead.finding.cases = std::ssize(docket.cases);
}

void Ledger::Suspect(Side side, double surprise, const Sample& sample, const Trial& trial) {
  const std::scoped_lock lock(mutex_);
  if (surprise <= suspects_[side].error) return;
  suspects_[side].error = surprise;
  suspects_[side].lead = {{}, {}, sample, trial};
}

std::vector<std::pair<Sample, Trial>> Ledger::suspects() const {
  std::vector<std::pair<Sample, Trial>> cases;
  for (const Side side : internal::kBothSides) {
    const std::optional<Lead>& lead = suspects_[side].lead;
    if (lead && !dockets_.contains({Symptom::kDistribution, side})) {
      cases.emplace_back(lead->sample, lead->trial);
    }
  }
  return cases;
}

std::vector<Lead> Ledger::Leads() const {
  std::vector<Lead> leads;
  leads.reserve(dockets_.size());
  for (const auto& [charge, docket] : dockets_) leads.push_back(docket.lead);
  for (size_t i = 0; i < records_.size(); ++i) {
    const auto& [legacy, native] = records_[i];
    // Either worst may be short by the resolution, and any doubt counts for native.
    if (row_->native_contracts[i].kind != Contract::Kind::kNoWorseThanLegacy || !native.lead ||
        !legacy.lead || legacy.error > kLargestUsualError ||
        dockets_.contains(native.lead->charge) ||
        native.error <= legacy.error * (1 + kResolution) + 8 * kResolution) {
      continue;
    }
    Lead& lead = leads.emplace_back(*native.lead);
    lead.finding.message += "; legacy's worst is " + FormatError(legacy.error);
    lead.needs_row = true;
  }
  std::ranges::stable_sort(leads, {}, &Lead::charge);
  return leads;
}

// Empty if the row may pass.
std::string Ledger::WhyUnchecked() const {
  if (std::string why = assurance_.WhyNot(); !why.empty()) return why;
  if (comparisons_.Suffice()) return "";
  if (report_.cases == 0 && declined_ > 0) return "legacy took no case: " + why_declined_;
  if (report_.cases == 0) {
    return "no arguments were found that meet the shapes, the domain and the requirements";
  }
  const bool needs_legacy = row_->has_contract(Contract::Kind::kNoWorseThanLegacy);
  if (((!op_->has_reference() && op_->ensures.empty()) || needs_legacy) &&
      !(row_->has(Side::kLegacy) && row_->has(Side::kNative))) {
    return "there is one side, and nothing to hold it to";
  }
  if (is_replay_) return "";
  if (refusals_ == report_.cases) {
    return Concat({"both sides refused every case: ", refusal_messages_[0], kIfBothRefuse});
  }
  const std::string why = comparisons_.WhyNot();
  return why.empty() ? Concat({tested(), " gave no value to compare in any case"}) : why;
}

void Ledger::Decide(RowReport& report) const {
  if (report.Blames(Side::kNative)) {
    report.verdict = report.Blames(Side::kLegacy) ? Verdict::kBothWrong : Verdict::kNativeWrong;
    return;
  }
  // To say that only legacy is wrong is to vouch for native, as a pass does.
  if (report.Blames(std::nullopt)) {
    report.verdict = Verdict::kDiffer;
    return;
  }
  if (!report.Blames(tested())) report.note = WhyUnchecked();
  report.verdict = !report.note.empty()           ? Verdict::kUnchecked
                   : report.Blames(Side::kLegacy) ? Verdict::kLegacyWrong
                   : waived_.empty()              ? Verdict::kMatch
                                                  : Verdict::kWaived;
}

void Ledger::AddWorst(const Record& record, std::optional<WorstError>& worst) const {
  if (!record.lead) return;
  if (!worst) worst.emplace();
  if (record.error >= worst->error) {
    worst->error = record.error;
    worst->site = record.lead->finding.site;
  }
  if (row_->backend != Backend::kCpu) return;
  for (const auto& [isa, error] : record.by_isa) {
    worst->by_isa[isa] = std::max(worst->by_isa[isa], error);
  }
}

void Ledger::AddRemarks(RowReport& report) const {
  const auto add = [&](std::string remark) {
    if (!remark.empty()) report.remarks.push_back(std::move(remark));
  };
  const bool has_both = row_->has(Side::kLegacy) && row_->has(Side::kNative);
  add(WhyBothFail(report.findings));
  std::ranges::for_each(pace_->Remarks(), add);
  if (refusals_ > 0 && refusals_ < report.cases) {
    add(Concat({"both sides refused ", refusals_, " of the ", report.cases,
                " cases: ", refusal_messages_[0], kIfBothRefuse}));
  }
  if (report.undecided > 0) {
    add(Concat({"the reference could not judge ", report.undecided,
                " of the results, which were compared ",
                has_both ? "between the sides" : "with nothing"}));
  }
  const bool is_like_legacy = row_->has_contract(Contract::Kind::kLikeLegacy);
  if (is_like_legacy && !op_->has_reference()) {
    add("there are no true values in float64, so the sides were compared with each other");
  }
  if (declined_ > 0 && report.cases > 0) {
    add(Concat({"legacy did not take ", declined_,
                " more cases, so native was not held to them: ", why_declined_}));
  }
  if (report.excused > 0 && is_like_legacy) {
    add(Concat({"legacy set no standard for ", Count(report.excused, "result"),
                ", where it overflows or makes a NaN"}));
  } else if (report.excused > 0) {
    add(Concat({"`auto` excused ", report.excused,
                " results, where values on the way overflow or underflow"}));
  }
  for (const Side side : internal::kBothSides) {
    std::vector<std::string> untried = op_->invariants(side).Names();
    std::erase_if(untried,
                  [&](const std::string& name) { return invariants_tried_[side].contains(name); });
    if (untried.empty() || !weaknesses_ || !row_->has(side) || report.Blames(side)) continue;
    add(Concat(
        {"no case of ", side, " could vary what `invariant` lists: ", internal::Join(untried)}));
  }
  if (report.unsampled > 0) {
    add(Concat({"in the largest cases a subset was judged, ", in_subsets_, " of ",
                in_subsets_ + report.unsampled, " elements: edges, seams, random ones, and those ",
                has_both ? "where the sides differ most" : "that stand out"}));
  }
  std::ranges::for_each(assurance_.Remarks(), add);
  add(comparisons_.Shortfall());
}

// It comes after the verdict, which speaks of the kernels.
void Ledger::AddInsights(RowReport& report) const {
  for (const Side side : internal::kBothSides) {
    const auto first = std::ranges::find_if(report.findings, [&](const Finding& finding) {
      return finding.symptom == Symptom::kValue && finding.side == side;
    });
    const std::string clause = diagnoses_ ? diagnoses_->Of(side) : "";
    if (first != report.findings.end() && !clause.empty()) first->message += "; " + clause;
  }
  const std::vector<std::string> passed =
      weaknesses_ ? weaknesses_->List() : std::vector<std::string>();
  if (passed.empty() || report.Blames(tested()) || report.verdict == Verdict::kUnchecked) return;
  Finding& finding = report.findings.emplace_back(Finding{
      .symptom = Symptom::kWeakContract,
      .side = tested(),
      .message = Concat(
          {"has a contract that would pass ", internal::Join(passed, ", and "), " in every case; ",
           row_->has_contract(Contract::Kind::kAuto) ? "widen the domain, or state a tighter bound"
                                                     : "tighten it, or use `auto`"})});
  finding.forms.set();
}

RowReport Ledger::Finish(std::vector<Finding> findings) const {
  RowReport report = report_;
  report.findings = std::move(findings);
  for (const int i : waived_) {
    report.waivers.push_back({i, op_->divergences[i].side, op_->divergences[i].reason});
  }
  for (const Side side : internal::kBothSides) {
    for (const BySide<Record>& records : records_)
      AddWorst(records[side], report.sides[side].worst);
    if (side == Side::kNative) AddWorst(unopposed_, report.sides[side].worst);
    if (unbounded_[side].lead) report.sides[side].worst_finite = report.sides[side].worst;
    AddWorst(unbounded_[side], report.sides[side].worst);
  }
  if (report.name.backend == Backend::kCpu && report.sides.native.present) {
    report.isas.assign(comparisons_.isas().begin(), comparisons_.isas().end());
  }
  AddRemarks(report);
  Decide(report);
  AddInsights(report);
  return report;
}

}  // namespace thaw::check
