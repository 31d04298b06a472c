#include "thaw/check/search/search.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "thaw/check/cases/scalars.h"
#include "thaw/check/cases/work.h"
#include "thaw/check/listing/coverage.h"
#include "thaw/check/report/words.h"
#include "thaw/check/run/sanitizers.h"
#include "thaw/check/search/threading.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;

// The efforts of a default search.
constexpr double kTracedShare = 30e3;  // For each size of planned sample.
constexpr double kSlowShare = 400;     // The same, which is a few samples.
constexpr double kToSteer = 900e3;
constexpr double kForTensors = 250e3;
constexpr double kForScalars = 60e3;
constexpr double kForSizes = 60e3;
constexpr double kAtRandom = 60e3;
constexpr double kToClimb = 50e3;

constexpr std::array kGpuTools = {Sanitizer::kRacecheck, Sanitizer::kSynccheck,
                                  Sanitizer::kMemcheck};
constexpr double kMostElementsKept = 1 << 21;  // So that the file can be read again.
constexpr double kMostWorkWatchedSlowly = 1 << 22;
constexpr int64_t kSteppedLength = 83;  // A long vector loop, a short one and a tail.
constexpr int64_t kLongStepped = 4099;  // Where a library may take another path.
constexpr std::array kSteppedFills = {Fill::kAnyBinade, Fill::kUniform, Fill::kSpecials,
                                      Fill::kScaled, Fill::kNearOne};

// Empty if all that the side calls has been built with it.
std::string NamePrebuilt(Side side, const std::set<std::string>& libraries,
                         const TracedSide& traced, bool has_lines) {
  std::vector<std::string> names(libraries.begin(), libraries.end());
  // Nobody thinks of a kernel that calls expf as partly prebuilt.
  if (has_lines)
    std::erase_if(names, [](const std::string& name) { return name.starts_with("libm."); });
  const std::vector<std::string> functions = UnmarkedFunctions(traced.Functions());
  if (!functions.empty()) names.push_back(functions[0]);
  if (functions.size() > 1) names.push_back(Count(std::ssize(functions) - 1, "other function"));
  return names.empty()
             ? ""
             : Concat({side, " calls prebuilt code, which was neither traced nor sanitized: ",
                       internal::Join(names)});
}

}  // namespace

Search::Search(const Sampler& sampler, Examiner& examiner, Ledger& ledger, Crew& crew,
               uint64_t seed)
    : examiner_(examiner),
      ledger_(ledger),
      crew_(crew),
      lab_(sampler, examiner, ledger, seed),
      steering_(lab_),
      traced_ration_(kTracedShare),
      slow_ration_(kSlowShare) {
  // Each takes a second to start, which it can do while the plan runs.
  for (const spec::Implementation& side : ledger.row().sides) {
    for (const Sanitizer tool : kGpuTools) {
      Runner* runner = ledger.row().backend == Backend::kCuda ? crew.runner(side, tool) : nullptr;
      if (runner != nullptr && runner->trouble().empty()) runner->Start();
    }
  }
  if (ledger.row().backend != Backend::kCpu || crew.workshop() == nullptr) return;
  for (const std::string& remark : crew.workshop()->Build(Sanitizer::kAddress).remarks) {
    ledger.Remark(remark);
  }
  for (const spec::Implementation& side : ledger.row().sides) {
    if (Runner* runner = crew.runner(side, Sanitizer::kAddress)) {
      lab_.traced().emplace_back(side.role, *runner, *crew.workshop(), examiner, ledger);
    }
  }
}

void Search::Inspect(const Sample& sample) {
  const bool is_traced = !lab_.traced().empty() && traced_ration_.Takes(sample);
  const bool is_watched = (!lab_.traced().empty() || ledger_.row().backend == Backend::kCuda) &&
                          WorkOf(sample) <= kMostWorkWatchedSlowly && slow_ration_.Takes(sample);
  if (!is_traced && !is_watched) return;
  const std::vector<Trial> trials = PlanTrials(sample, ledger_.row(), current_isa());
  if (trials.empty()) return;
  const Case each = {sample, lab_.random().Pick(trials)};
  if (is_traced) traced_ration_.Charge(sample, lab_.Trace(each).effort);
  if (is_watched) {
    slow_ration_.Charge(sample, EffortToJudge(sample));
    for_slow_.push_back(each);
  }
}

bool Search::Resume(const Case& kept) {
  const Editor::Edited sample = lab_.editor().Admitted(kept.sample);
  if (!sample) return false;
  in_corpus_.merge(lab_.Trace({*sample, kept.trial}).feats);
  lab_.Judge(*sample, {kept.trial});
  return true;
}

void Search::Learn(Side side, const Harvest& harvest) {
  for (const Word word : harvest.words) lab_.dictionary().Add(word);
  libraries_[side].insert(harvest.libraries.begin(), harvest.libraries.end());
}

void Search::HarvestListing(const spec::Implementation& side, Workshop& workshop) {
  const RowName row = {ledger_.op().full_name, ledger_.row().backend, ledger_.row().dtype};
  Runner& runner = crew_.runner(side);
  const EntryPoint entry = runner.FindEntry(row);
  HarvestRequest request = {{row.op, side.name, row.backend, row.dtype}};
  for (const Listing::Function* function :
       workshop.List(entry.object).ReachableFrom({entry.address})) {
    std::ranges::copy(function->imports, std::back_inserter(request.imports));
    for (const Listing::Instruction& each : function->code) {
      if (each.has_constant) request.instructions.push_back(each.at);
    }
  }
  Learn(side.role, runner.Read(request));
  if (row.backend != Backend::kCuda) return;
  for (const internal::Number x : workshop.ConstantsOnGpu(entry.object)) lab_.dictionary().Add(x);
}

// A listing shows all that a side can call in its own object. Only a call shows what a library
// runs.
void Search::HarvestCall(int64_t length, Fill fill) {
  if (ledger_.row().backend != Backend::kCpu) return;
  Editor::Edited sample = lab_.editor().Plain(-1, length);
  if (sample) sample = lab_.editor().Refilled(*sample, fill);
  if (!sample || examiner_.IsTooSlow(*sample)) return;
  // Code that runs once would take all the steps, and differ with the rows that came before.
  const Trial trial = Trial::Plain(*sample, current_isa());
  lab_.Judge(*sample, {trial});
  for (const spec::Implementation& side : ledger_.row().sides) {
    if (examiner_.has_died(side.role) || side.binding.python() != nullptr) continue;
    Learn(side.role,
          crew_.runner(side).Step(ledger_.op().full_name, *sample, trial, crew_.timeout()));
  }
}

bool Search::CallsLibraries() const {
  return !libraries_.legacy.empty() || !libraries_.native.empty();
}

void Search::ClimbAll(Summits::ByOutput summits, double effort) {
  for (auto& [output, summit] : summits) {
    if (!lab_.editor().Admitted(summit.sample))
      continue;  // A saved case may be outside the domain.
    const double start = summit.height;
    lab_.Allow(effort / static_cast<double>(summits.size()));
    const Summit top = Climb(lab_, output, std::move(summit));
    // The row's figures get it too, unless they are set against legacy's, which has not climbed.
    if (top.height > start && !lab_.is_over() && !ledger_.row().follows_legacy()) {
      examiner_.Examine(top.sample, {top.trial});
    }
  }
}

void Search::RunRound(double share) {
  const auto run = [&](double effort, auto tactic) {
    lab_.Allow(effort);
    tactic(lab_);
  };
  const auto steer = [&](Lab& /*lab*/) { steering_.Run(); };
  run(kToSteer, steer);
  run(kForTensors, TryConstantsInTensors);
  run(kForScalars, TryConstantsAsScalars);
  run(kForSizes * share, TryConstantsAsSizes);
  run(kAtRandom * share, TryAtRandom);
  run(kToSteer / 3, steer);
  ClimbAll(ledger_.summits().Take(), kToClimb * share);
  ClimbAll(lab_.summits().Take(), kToClimb * share);
  lab_.summits().Take();  // The next round climbs from new places.
  ledger_.summits().Take();
}

void Search::WatchSlowly(Side side, Sanitizer sanitizer) {
  Runner* runner = crew_.runner(*ledger_.row().side(side), sanitizer);
  if (runner == nullptr) {
    if (IsOnGpu(sanitizer))
      ledger_.Remark("compute-sanitizer was left out, since it is not installed");
    return;
  }
  Watch& watch = slow_watches_.emplace_back(side, sanitizer, *runner, examiner_, ledger_);
  for (Case each : for_slow_) {
    if (sanitizer == Sanitizer::kThread)
      each.trial.settings.threads = std::max(each.trial.settings.threads, 3);
    watch.Run(each);
  }
}

void Search::WatchThreads(const TracedSide& traced) {
  if (!traced.is_threaded() && !UsesThreads(traced.Functions())) return;
  const Side side = traced.watch().side();
  for (const std::string& remark : crew_.workshop()->Build(Sanitizer::kThread).remarks)
    ledger_.Remark(remark);
  Runner* runner = crew_.runner(*ledger_.row().side(side), Sanitizer::kThread);
  if (runner == nullptr) return;
  std::string unseen;
  try {
    const EntryPoint entry =
        runner->FindEntry({ledger_.op().full_name, Backend::kCpu, ledger_.row().dtype});
    unseen = FindUnseenOrder(crew_.workshop()->List(entry.object).ReachableFrom({entry.address}));
  } catch (const Error& error) {
    return ledger_.Remark(Concat({side, " was not run under ThreadSanitizer: ", error.what()}));
  }
  for (const std::string& library : libraries_[side]) {
    if (!library.starts_with("libm.") && !library.starts_with("libmvec.")) unseen = library;
  }
  if (unseen.empty()) return WatchSlowly(side, Sanitizer::kThread);
  ledger_.Remark(
      Concat({side, " was not run under ThreadSanitizer, which cannot see the order that ", unseen,
              " may keep"}));
}

void Search::Run(double seconds) {
  const Lab::Clock::time_point start = Lab::Clock::now();
  // Its values are far from those of real programs, which is all that `typical` asks for.
  if ((!lab_.is_over() && ledger_.op().typical.empty()) || seconds > 0) {
    for (const internal::Number x : NumbersNamedBy(ledger_.op())) lab_.dictionary().Add(x);
    for (const spec::Implementation& side : ledger_.row().sides) {
      Workshop* workshop = side.binding.python() == nullptr ? crew_.workshop() : nullptr;
      if (workshop != nullptr) HarvestListing(side, *workshop);
    }
    HarvestCall(kSteppedLength, Fill::kModerate);
    if (CallsLibraries()) {
      HarvestCall(kSteppedLength, Fill::kAnyBinade);
      HarvestCall(kLongStepped, Fill::kModerate);
    }
    RunRound(1);
  }
  if (seconds > 0) {
    lab_.EndAt(start + std::chrono::duration_cast<Lab::Clock::duration>(
                           std::chrono::duration<double>(seconds)));
    // The tactics that soon run out of new things to try get a smaller and smaller part.
    for (double share = 4; !lab_.is_over(); share = std::min(2 * share, 32.0)) {
      steering_.Forget();
      if (CallsLibraries() || lab_.traced().empty()) {
        const int64_t length = lab_.random().Between(1, kLongStepped) >> lab_.random().Below(10);
        HarvestCall(length, lab_.random().Pick(kSteppedFills));
      }
      std::vector<Find>& finds = lab_.finds();
      if (lab_.fresh().empty() && !finds.empty()) {
        std::swap(finds[lab_.random().Below(std::ssize(finds))], finds.back());
        lab_.fresh().push_back(std::move(finds.back()));
        finds.pop_back();
      }
      RunRound(share);
    }
  }
  for (const Case& each : FindsBeyond({})) {
    if (WorkOf(each.sample) <= kMostWorkWatchedSlowly) for_slow_.push_back(each);
  }
  for (const TracedSide& side : lab_.traced()) WatchThreads(side);
  if (ledger_.row().backend != Backend::kCuda) return;
  for (const spec::Implementation& side : ledger_.row().sides) {
    if (side.binding.python() != nullptr) continue;
    for (const Sanitizer tool : kGpuTools) WatchSlowly(side.role, tool);
  }
}

std::vector<Case> Search::FindsBeyond(const std::set<Feat>& known) {
  std::vector<Case> cases;
  const auto take = [&](const Find& find) {
    const auto is_new = [&](const Feat& feat) { return feat.is_block() && !known.contains(feat); };
    if (std::ranges::any_of(find.feats, is_new)) cases.push_back(find.found);
  };
  std::ranges::for_each(lab_.finds(), take);
  std::ranges::for_each(lab_.fresh(), take);
  return cases;
}

std::vector<Case> Search::ToKeep() {
  std::vector<Case> cases = FindsBeyond(in_corpus_);
  std::erase_if(cases,
                [](const Case& each) { return ElementsOf(each.sample) > kMostElementsKept; });
  return cases;
}

void Search::Describe(RowReport& report) {
  report.searched = lab_.judged();
  const auto remark = [&](const std::string& text) {
    if (!text.empty()) report.remarks.push_back(text);
  };
  const auto note = [&](const Watch& watch) {
    if (watch.side() == ledger_.tested() && watch.has_run())
      report.sanitizers.emplace_back(to_string(watch.sanitizer()));
  };
  if (ledger_.row().binding(ledger_.tested())->python() != nullptr) {
    remark(Concat(
        {ledger_.tested(), " is a Python function, and so was neither traced nor sanitized"}));
  } else if (report.name.backend == Backend::kCpu && crew_.workshop() == nullptr) {
    remark("the kernels are prebuilt, and so were neither traced nor sanitized");
  }
  BySide<Tallies> tallies;
  for (const TracedSide& traced : lab_.traced()) tallies[traced.watch().side()] = traced.Tally();
  for (const TracedSide& traced : lab_.traced()) {
    const Side side = traced.watch().side();
    std::optional<Coverage>& coverage = report.sides[side].coverage;
    if (!tallies[side].empty()) coverage = SumUp(tallies[side], tallies[Other(side)]);
    if (traced.watch().has_run() && traced.Functions().empty()) {
      remark(Concat({side, " was not traced, since ",
                     traced.has_trace() ? "objdump is not installed or cannot read it"
                                        : "no traced call of it came to an end"}));
    }
    if (traced.has_lost_code()) {
      remark(Concat(
          {side,
           " has code that only long calls reach, and those were cut short under the sanitizers"}));
    }
    remark(NamePrebuilt(side, libraries_[side], traced, coverage.has_value()));
    if (crew_.HasSanitizer(Sanitizer::kAddress)) note(traced.watch());
    // A search that has ended early has not tried to reach it all.
    if (coverage && !report.Blames(side) && !ledger_.HasFailed(ledger_.tested()))
      remark(ListUnreached(side, *coverage));
  }
  std::ranges::for_each(slow_watches_, note);
}

}  // namespace thaw::check
