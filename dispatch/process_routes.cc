#include "thaw/dispatch/process_routes.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "thaw/core/error.h"
#include "thaw/core/text.h"
#include "thaw/dispatch/shadow/copies.h"
#include "thaw/dispatch/shadow/settings.h"
#include "thaw/dispatch/thread_routes.h"

namespace thaw::internal {
namespace {

std::shared_ptr<const RoutesFile> ReadIfNamed(const std::string& path) {
  return std::make_shared<RoutesFile>(path.empty() ? RoutesFile() : RoutesFile::Read(path));
}

std::string Absolute(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  return error ? path : absolute.string();
}

// Throws unless rules from outside the program can be followed.
void Vet(const RuleSet& rules, const std::vector<const Library*>& libraries) {
  rules.Check(libraries, RuleSet::Absent::kMayLoadLater);
  if (rules.shadows()) shadow::LoadSettings();
}

}  // namespace

std::string TrimmedVariable(const char* name) { return std::string(Trim(Variable(name))); }

// Never destroyed: ops may be called while the program exits.
ProcessRoutes& ProcessRoutes::Get() {
  static auto* const routes = new ProcessRoutes;
  return *routes;
}

void ProcessRoutes::SetRules(RuleSet rules) {
  rules.Check(LoadedLibraries(), RuleSet::Absent::kRefuse);
  const std::scoped_lock lock(mutex_);
  Layers layers = layers_;
  layers.set = std::make_shared<RuleSet>(std::move(rules));
  Commit(std::move(layers), /*keep_drops=*/false);
}

void ProcessRoutes::Load(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  LoadLocked(path);
}

void ProcessRoutes::Reload() {
  const std::scoped_lock lock(mutex_);
  const std::string path = layers_.file ? layers_.path : TrimmedVariable("THAW_ROUTES_FILE");
  THAW_CHECK(!path.empty(),
             "reload_routes: there is no routes file; call load_routes or set THAW_ROUTES_FILE");
  LoadLocked(path);
}

void ProcessRoutes::LoadLocked(const std::string& path) {
  Layers layers = layers_;
  layers.file = ReadIfNamed(path);
  layers.path = Absolute(path);
  Vet(layers.file->rules, LoadedLibraries());
  // A program that reloads every minute must not undo a drop every minute.
  const bool unchanged = layers_.file && layers_.file->hash == layers.file->hash;
  Commit(std::move(layers), /*keep_drops=*/unchanged);
}

void ProcessRoutes::SetCounting(Tally::Subject subject, bool on) {
  const std::scoped_lock lock(mutex_);
  Commit(layers_, /*keep_drops=*/true);  // It may throw, so it goes before any change.
  Tally::Switch(subject, on);
  Commit(layers_, /*keep_drops=*/true);
}

Plan ProcessRoutes::Refresh(const OpTable& op, const TableRow& row) {
  const std::scoped_lock lock(mutex_);
  return RefreshLocked(op, row);
}

Plan ProcessRoutes::RefreshLocked(const OpTable& op, const TableRow& row) {
  const std::atomic<uint64_t>& word = op.state(row.backend, row.dtype).plan;
  if (word == 0 || Plan::Unpack(word).blocked) Commit(layers_, /*keep_drops=*/true);
  THAW_CHECK(word != 0, op.name, ": the library ", op.library->name,
             " cannot be routed, since the section .note.thaw was removed from the program");
  Plan plan = Plan::Unpack(word);
  ThreadRoutes::Match(op, row).ApplyTo(plan);
  THAW_CHECK(!plan.blocked, file_error_);
  return plan;
}

void ProcessRoutes::Drop(const OpTable& op, const std::string& mismatch) {
  const std::scoped_lock lock(mutex_);
  drops_.emplace(&op, mismatch);
  Publish(op);
}

Explanation ProcessRoutes::Explain(const OpTable& op, const TableRow& row, int64_t numel) {
  const std::scoped_lock lock(mutex_);
  const Plan plan = RefreshLocked(op, row);
  Deciders deciders = ThreadRoutes::Match(op, row);
  const bool guard_decides =
      deciders.route != nullptr && deciders.route->route.kind == plan.route.kind;
  deciders.Defer(Match(op, row));

  Explanation explanation;
  explanation.op = QualifiedName(op);
  explanation.backend = row.backend;
  explanation.dtype = row.dtype;
  const bool mostly_native =
      plan.route.kind == Route::Kind::kCanary && plan.route.amount > Route::kEveryCall / 2;
  const std::string_view side =
      (mostly_native ? plan.route.Challenger() : plan.route).SideFor(numel);
  explanation.side = side == "legacy" ? Side::kLegacy : Side::kNative;
  if (side != to_string(explanation.side)) explanation.candidate = side;
  explanation.route = to_string(plan.route);
  if (plan.dropped && !guard_decides) {
    explanation.origin = "a shadow mismatch";
    explanation.reason = drops_.at(&op);
  } else if (deciders.route != nullptr) {
    explanation.rule = to_string(*deciders.route);
    explanation.origin = deciders.route->origin;
    explanation.reason = deciders.route->reason;
  } else {
    explanation.origin = "the declaration";
  }
  if (LacksFile(op) && explanation.reason.empty()) {
    explanation.reason = "the routes file is not in use: " + file_error_;
  }
  explanation.isa = std::min(plan.cap, current_isa());
  if (deciders.cap != nullptr) {
    explanation.isa_origin = deciders.cap->origin;
  } else if (plan.cap != Isa::kAvx512) {
    explanation.isa_origin = "a broken routes file";
  }
  return explanation;
}

void ProcessRoutes::Commit(Layers layers, bool keep_drops) {
  Tally::FollowEnvironment();
  if (!layers.environment) {
    layers.environment =
        std::make_shared<RuleSet>(RuleSet::Parse("THAW_ROUTES", TrimmedVariable("THAW_ROUTES")));
  }
  const std::vector<const Library*> libraries = LoadedLibraries();
  Vet(*layers.environment, libraries);
  if (layers.set->shadows()) shadow::LoadSettings();

  // A broken file must not stand in the way of a rollback, so its error waits for a call that no
  // stronger source covers.
  try {
    const std::string path = layers.file ? layers.path : TrimmedVariable("THAW_ROUTES_FILE");
    const auto file = layers.file ? layers.file : ReadIfNamed(path);
    Vet(file->rules, libraries);
    layers.file = file;
    layers.path = Absolute(path);
    suited_ = libraries;
    file_error_.clear();
  } catch (const Error& error) {
    file_error_ = error.what();
  }
  if (!layers.set->shadows() && !layers.environment->shadows() &&
      !(layers.file && layers.file->rules.shadows())) {
    shadow::ReleaseSpareMemory();
  }

  layers_ = std::move(layers);
  if (!keep_drops) drops_.clear();
  for (const Library* library : libraries) {
    for (const OpTable* op : library->ops) Publish(*op);
  }
}

bool ProcessRoutes::LacksFile(const OpTable& op) const {
  return !file_error_.empty() && std::ranges::count(suited_, op.library) == 0;
}

Deciders ProcessRoutes::Match(const OpTable& op, const TableRow& row) const {
  Deciders deciders = layers_.set->Match(op, row);
  deciders.Defer(layers_.environment->Match(op, row));
  if (!LacksFile(op)) deciders.Defer(layers_.file->rules.Match(op, row));
  return deciders;
}

Plan ProcessRoutes::MakePlan(const OpTable& op, const TableRow& row) const {
  const Deciders deciders = Match(op, row);
  Plan plan = {.route = Route::To(row.route),
               .dropped = row.kernel(Side::kLegacy) != nullptr && drops_.contains(&op),
               .blocked = LacksFile(op),
               .row = static_cast<uint8_t>(&row - op.rows.data())};
  deciders.ApplyTo(plan);
  if (plan.dropped) plan.route = Route::To(Side::kLegacy);
  // The file may have kept native from an instruction set on which it is wrong.
  if (LacksFile(op) && deciders.cap == nullptr && row.backend == Backend::kCpu &&
      row.sides.back().role == Side::kNative &&
      (plan.blocked || plan.route.kind != Route::Kind::kLegacy)) {
    plan.cap = Isa::kBaseline;
  }
  return plan;
}

void ProcessRoutes::Publish(const OpTable& op) const {
  for (const TableRow& row : op.rows) {
    const Plan plan = MakePlan(op, row);
    RowState& state = op.state(row.backend, row.dtype);
    state.plan = plan.Pack();
    state.plain = plan.is_plain() && !Tally::is_on() ? row.kernel(plan.route.SideFor(0)) : nullptr;
  }
}

}  // namespace thaw::internal
