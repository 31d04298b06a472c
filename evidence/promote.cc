#include <filesystem>
#include <map>
#include <utility>

#include "thaw/evidence/gather.h"
#include "thaw/spec/fingerprint.h"

namespace thaw::evidence {
namespace {

// The dispatcher refuses a rule for a kernel that was left out of the build.
bool IsBuilt(const check::Subject& subject, const RowName& name) {
  return name.backend == Backend::kCpu ||
         subject.bundle().library->FindOp(name.op)->FindRow(name.backend, name.dtype) != nullptr;
}

std::map<std::string, PromotedRoutes::Declared> DeclaredRows(const Gatherer& gatherer,
                                                             const std::string& folder) {
  const spec::Declarations& declarations = gatherer.subject().declarations();
  std::map<std::string, PromotedRoutes::Declared> declared;
  for (const spec::FileDecl& file : declarations.files) {
    const std::string path =
        std::filesystem::proximate(std::filesystem::absolute(file.path), folder);
    for (const spec::Op& op : file.ops) {
      const std::string fingerprint = spec::Fingerprint(op);
      for (const spec::Row& row : op.rows) {
        const RowName name = check::RowKey{&op, &row}.name();
        declared[RuleKey(declarations.name_space, name)] = {
            {path, fingerprint, gatherer.build(), gatherer.SavedCases(name)},
            row.has(Side::kLegacy) && IsBuilt(gatherer.subject(), name)};
      }
    }
  }
  return declared;
}

}  // namespace

Promotions Promote(const Gatherer& gatherer) {
  const check::Report report = gatherer.Check();
  std::vector<check::RowKey> to_time = gatherer.rows();
  std::erase_if(to_time, [&](const check::RowKey& key) {
    return !NeedsTimings(Traits::Of(*key.op, *key.row), FindRow(report.rows, key.name()));
  });
  const BenchReport bench = gatherer.Bench(to_time, {.seconds_in_all = 30, .one_thread = false});

  Promotions promotions = {{report.name_space, gatherer.build(), bench.machine}};
  std::vector<Contender> contenders;
  for (const check::RowKey& key : gatherer.rows()) {
    const RowReport* checked = FindRow(report.rows, key.name());
    const BenchRow* timed = FindRow(bench.rows, key.name());
    promotions.failed |= Fails(key, checked, timed);
    contenders.push_back({key.name(), checked, timed});
    const RowName name = key.name().declared();
    if (&key != &gatherer.rows().back() && (&key + 1)->name().declared() == name) continue;
    const Traits traits = Traits::Of(*key.op, *key.row);
    Decision decision = !IsBuilt(gatherer.subject(), name)
                            ? Decision{std::nullopt, "this build has no CUDA kernels"}
                        : key.row->candidate().empty()
                            ? Decide(traits, checked, timed, current_isa())
                            : DecideAmong(traits, contenders, current_isa());
    const bool ran = checked != nullptr && checked->verdict != check::Verdict::kNotRun;
    promotions.rows.push_back({name, std::move(decision), ran});
    contenders.clear();
  }
  return promotions;
}

std::vector<std::string> UpdateRoutes(const Gatherer& gatherer, const std::string& folder,
                                      Promotions& promotions, PromotedRoutes& routes) {
  const auto declared = DeclaredRows(gatherer, folder);
  std::vector<std::string> expired = routes.Expire(declared);
  for (RowDecision& row : promotions.rows) {
    const std::string key = RuleKey(promotions.name_space, row.name);
    std::erase(expired, key);
    if (const Decision* earlier = routes.Find(key); earlier != nullptr && !row.ran) {
      row.decision = *earlier;
    } else {
      routes.Put(key, row.decision, declared.at(key).basis);
    }
  }
  return expired;
}

}  // namespace thaw::evidence
