#include "thaw/dispatch/routes.h"

#include <utility>

#include "thaw/dispatch/process_routes.h"
#include "thaw/dispatch/select.h"
#include "thaw/dispatch/shadow/settings.h"
#include "thaw/dispatch/thread_routes.h"

namespace thaw {
namespace {

using internal::ProcessRoutes;
using internal::RowState;
using internal::RuleSet;
using internal::Tally;

template <typename Visit>
void ForEachRow(const Visit& visit) {
  for (const internal::Library* library : internal::LoadedLibraries()) {
    for (const internal::OpTable* op : library->ops) {
      for (const internal::TableRow& row : op->rows) {
        visit(*op, row, op->state(row.backend, row.dtype));
      }
    }
  }
}

}  // namespace

void set_routes(std::string_view rules) {
  ProcessRoutes::Get().SetRules(RuleSet::Parse("set_routes", rules));
}

void load_routes(const std::string& path) { ProcessRoutes::Get().Load(path); }

void reload_routes() { ProcessRoutes::Get().Reload(); }

RouteGuard::RouteGuard(std::string_view rules) {
  RuleSet parsed = RuleSet::Parse("RouteGuard", rules);
  parsed.Check(internal::LoadedLibraries(), RuleSet::Absent::kRefuse);
  if (parsed.shadows()) internal::shadow::LoadSettings();
  routes_ = std::make_unique<internal::ThreadRoutes>(std::move(parsed));
}

RouteGuard::~RouteGuard() = default;

Explanation explain(std::string_view op, Backend backend, Dtype dtype, int64_t numel) {
  THAW_CHECK(numel >= 0, "explain: numel must not be negative, got ", numel);
  const internal::OpTable& found = internal::FindLoadedOp(op);
  return ProcessRoutes::Get().Explain(found, RequireRow(found, backend, dtype), numel);
}

std::string to_string(const Explanation& explanation) {
  using internal::Concat;
  std::string text =
      Concat({explanation.op, " ", explanation.backend, " ", explanation.dtype, ": ",
              explanation.candidate.empty() ? to_string(explanation.side)
                                            : std::string_view(explanation.candidate),
              ", by "});
  if (!explanation.rule.empty()) text += Concat({"\"", explanation.rule, "\" from "});
  text += explanation.origin;
  if (!explanation.reason.empty()) text += Concat({" (", explanation.reason, ")"});
  if (!explanation.isa_origin.empty()) {
    text += Concat({"; on ", explanation.isa, ", capped by ", explanation.isa_origin});
  }
  return text;
}

void set_call_counting(bool on) { ProcessRoutes::Get().SetCounting(Tally::kCalls, on); }

void set_shape_counting(bool on) { ProcessRoutes::Get().SetCounting(Tally::kShapes, on); }

void save_shapes(const std::string& path) { Tally::SaveShapes(path); }

std::vector<CallCounts> call_counts() {
  std::vector<CallCounts> all;
  ForEachRow([&](const internal::OpTable& op, const internal::TableRow& row,
                 const RowState& state) {
    CallCounts counts = {.op = {},
                         .backend = row.backend,
                         .dtype = row.dtype,
                         .legacy = state.calls[static_cast<int>(Side::kLegacy)],
                         .native = state.calls[static_cast<int>(Side::kNative)],
                         .compared = state.compared,
                         .skipped = state.skipped,
                         .mismatches = state.mismatches,
                         .outside_domain = state.outside_domain};
    if ((counts.legacy | counts.native | counts.compared | counts.skipped | counts.mismatches) ==
        0) {
      return;
    }
    counts.op = QualifiedName(op);
    counts.candidates = Tally::CallsOfCandidates(row);
    all.push_back(std::move(counts));
  });
  return all;
}

void reset_call_counts() {
  Tally::Reset();
  ForEachRow(
      [](const internal::OpTable& /*op*/, const internal::TableRow& /*row*/, RowState& state) {
        for (std::atomic<uint64_t>& calls : state.calls) calls = 0;
        state.compared = 0;
        state.skipped = 0;
        state.mismatches = 0;
        state.outside_domain = 0;
      });
}

}  // namespace thaw
