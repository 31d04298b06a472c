#include "thaw/spec/compat/report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "thaw/core/json.h"
#include "thaw/core/text.h"

namespace thaw::schemas {
namespace {

using internal::Concat;
using internal::Json;

constexpr int kReportFormat = 1;

std::string Count(size_t count, std::string_view one, std::string_view many) {
  return Concat({count, " ", count == 1 ? one : many});
}

std::string Describe(const JudgedBreak& judged) {
  const Break& change = judged.change;
  std::string text = Concat({change.at, ": ", judged.allowed ? "allowed: " : "break: ", change.name,
                             ": ", change.message, "\n"});
  if (judged.allowance) {
    text += Concat({judged.allowed ? "  until " : "  its allowance expired on ",
                    FormatDate(judged.allowance->expires), ": ", judged.allowance->reason, "\n"});
  }
  return text;
}

std::string Schemas(const Break& change) {
  if (change.old_schema.empty()) return "";
  if (change.old_schema == change.new_schema) return "  in:  " + change.old_schema + "\n";
  return "  old: " + change.old_schema + "\n" +
         (change.new_schema.empty() ? "" : "  new: " + change.new_schema + "\n");
}

// A line for each op, with the backends on which any of its overloads is legacy.
std::string LegacyOps(const Catalogue& functions) {
  std::map<std::string, Names> ops;
  size_t width = 0;
  for (const Entry* entry : functions.Legacy()) {
    ops[entry->schema.name].merge(entry->LegacyBackends());
    width = std::clamp<size_t>(entry->schema.name.size(), width, 60);
  }
  std::string text = ops.empty() ? "" : "Still legacy:\n";
  for (const auto& [name, backends] : ops) {
    text += Concat({"  ", name, std::string(width - std::min(width, name.size()) + 2, ' '),
                    internal::Join({backends.begin(), backends.end()}), "\n"});
  }
  return text;
}

// Of all entries, the unparsed ones too. It is rounded down, to a tenth.
double PercentDeclarable(const Catalogue& functions, const Declarable& declarable) {
  const size_t permille = 1000 * declarable.count / std::max<size_t>(functions.items, 1);
  return static_cast<double>(permille) / 10;
}

std::string DeclarableText(const Catalogue& functions, const Declarable& declarable) {
  std::string text = Concat({"Declarable: ", declarable.count, " of ", functions.items, " (",
                             PercentDeclarable(functions, declarable), "%)",
                             declarable.blockers.empty() ? "\n" : ". What blocks the rest:\n"});
  for (const auto& [blocker, count] : declarable.blockers) {
    const size_t width = Concat({declarable.blockers[0].second}).size();
    text +=
        Concat({std::string(2 + width - Concat({count}).size(), ' '), count, "  ", blocker, "\n"});
  }
  return text;
}

std::map<std::string, size_t> LegacyByBackend(const Catalogue& functions) {
  std::map<std::string, size_t> counts = {{"CPU", 0}, {"CUDA", 0}};
  for (const Entry& entry : functions.entries) {
    for (const std::string& backend : entry.LegacyBackends()) ++counts[backend];
  }
  return counts;
}

std::string Dump(const Json& report) { return internal::DumpJson(report, /*indent=*/2) + "\n"; }

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json ToJson(const Allowance& allowance) {
  return {{"name", allowance.name},
          {"reason", allowance.reason},
          {"expires", FormatDate(allowance.expires)}};
}

Json ToJson(const JudgedBreak& judged) {
  const Break& change = judged.change;
  return {{"name", change.name},
          {"kind", change.kind},
          {"message", change.message},
          {"old", OrNull(change.old_schema)},
          {"new", OrNull(change.new_schema)},
          {"file", change.at.file},
          {"line", change.at.line},
          {"allowed", judged.allowed},
          {"allowance", judged.allowance ? ToJson(*judged.allowance) : Json()}};
}

Json ToJson(const Entry& entry) {
  return {{"name", entry.schema.full_name()},
          {"func", to_string(entry.schema)},
          {"line", entry.at.line},
          {"legacy", entry.LegacyBackends()}};
}

template <typename T>
Json ToJson(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(ToJson(item));
  return list;
}

}  // namespace

std::string CompatText(const Compatibility& compatibility, size_t compared) {
  const std::vector<JudgedBreak>& breaks = compatibility.breaks;
  std::string text;
  for (size_t i = 0; i < breaks.size(); ++i) {
    const Break& change = breaks[i].change;
    const bool last =
        i + 1 == breaks.size() || breaks[i + 1].change.old_schema != change.old_schema;
    text += Describe(breaks[i]) + (last ? Schemas(change) : "");
  }
  for (const Allowance& unused : compatibility.unused) {
    text += Concat({unused.at, ": note: \"", unused.name, "\" matches no break, and can go\n"});
  }
  const size_t allowed = std::ranges::count(breaks, true, &JudgedBreak::allowed);
  return Concat({text, compatibility.compatible() ? "Compatible: " : "Not compatible: ",
                 Count(compared, "schema", "schemas"), " compared, ",
                 Count(breaks.size() - allowed, "break", "breaks"), ", ", allowed, " allowed\n"});
}

std::string CompatJson(const Compatibility& compatibility, size_t compared, Date today) {
  return Dump({{"format", kReportFormat},
               {"compatible", compatibility.compatible()},
               {"compared", compared},
               {"today", FormatDate(today)},
               {"breaks", ToJson(compatibility.breaks)},
               {"unused_allowances", ToJson(compatibility.unused)}});
}

std::string CensusText(const Catalogue& functions, const Declarable& declarable,
                       std::optional<size_t> blocks, const std::optional<Migration>& migration) {
  std::string text = LegacyOps(functions) + DeclarableText(functions, declarable);
  if (migration) {
    for (const auto& [title, names] : {std::pair("Migrated", &migration->migrated),
                                       std::pair("Not migrated", &migration->left)}) {
      text += Concat({title, ", ", names->size(), " of the cwrap's names:\n  ",
                      internal::Join(std::vector(names->begin(), names->end())), "\n"});
    }
  }
  for (const std::string& message : functions.unparsed) text += message + "\n";
  std::vector<std::string> backends;
  for (const auto& [backend, count] : LegacyByBackend(functions)) {
    backends.push_back(Concat({backend, " ", count}));
  }
  return Concat({text, Count(functions.items, "entry", "entries"), ", ", functions.Legacy().size(),
                 " legacy (", internal::Join(backends), "), ",
                 blocks ? Count(*blocks, "cwrap block, ", "cwrap blocks, ") : "",
                 functions.unparsed.size(), " unparsed\n"});
}

std::string CensusJson(const Catalogue& functions, const Declarable& declarable,
                       std::optional<size_t> blocks, const std::optional<Migration>& migration) {
  Json legacy = {{"any", functions.Legacy().size()}};
  for (const auto& [backend, count] : LegacyByBackend(functions)) legacy.emplace(backend, count);
  Json blockers = Json::array();
  for (const auto& [reason, count] : declarable.blockers) {
    blockers.push_back({{"reason", reason}, {"count", count}});
  }
  Json schemas = ToJson(functions.entries);
  for (size_t i = 0; i < schemas.size(); ++i) {
    schemas[i]["blocker"] = OrNull(declarable.blocker_of[i]);
  }
  return Dump({{"format", kReportFormat},
               {"entries", functions.items},
               {"unparsed", functions.unparsed.size()},
               {"legacy", legacy},
               {"cwrap", blocks ? Json(*blocks) : Json()},
               {"migrated", migration ? Json(migration->migrated) : Json()},
               {"not_migrated", migration ? Json(migration->left) : Json()},
               {"errors", functions.unparsed},
               {"declarable", declarable.count},
               {"declarable_percent", PercentDeclarable(functions, declarable)},
               {"blockers", blockers},
               {"schemas", schemas}});
}

}  // namespace thaw::schemas
