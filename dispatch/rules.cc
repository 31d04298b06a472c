#include "thaw/dispatch/rules.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "thaw/core/error.h"
#include "thaw/core/text.h"

namespace thaw::internal {
namespace {

using Libraries = std::vector<const Library*>;
using Ops = std::vector<const OpTable*>;

// Splits "namespace/rest" in two; the namespace may be missing.
std::pair<std::string_view, std::string_view> SplitNamespace(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) return {{}, text};
  return {Trim(text.substr(0, slash)), Trim(text.substr(slash + 1))};
}

// To stay on legacy takes no evidence. A fingerprint also keeps a rule off the op's other
// overloads.
bool IsFresh(const Rule& rule, const OpTable& op) {
  const bool stays = !rule.cap && rule.route.kind == Route::Kind::kLegacy;
  return rule.fingerprint.empty() || rule.fingerprint == op.fingerprint ||
         (stays && rule.selector.op == op.full_name);
}

bool Covers(const Rule& rule, const OpTable& op, const TableRow& row) {
  if (!rule.selector.Covers(row) || !rule.selector.Names(op) || !IsFresh(rule, op)) return false;
  if (rule.cap) return row.backend == Backend::kCpu;
  bool has_all = true;
  rule.route.ForEachSide([&](std::string_view side) { has_all &= row.kernel(side) != nullptr; });
  return has_all;
}

// `rule` is an element of a RuleSet's vector, so its address orders it among equals.
auto Rank(const Rule& rule) {
  const Selector& selector = rule.selector;
  return std::tuple(!selector.op.empty(), selector.dtype.has_value(), selector.backend.has_value(),
                    selector.op.find('.') != std::string::npos, !selector.library.empty(), &rule);
}

// The ops of the namespace `name`, or of all if it is empty.
Ops OpsOf(std::string_view name, const Libraries& libraries) {
  Ops ops;
  for (const Library* library : libraries) {
    if (name.empty() || name == library->name) {
      ops.insert(ops.end(), library->ops.begin(), library->ops.end());
    }
  }
  return ops;
}

std::string SuggestNamespace(std::string_view name, const Libraries& libraries) {
  std::vector<std::string> names;
  names.reserve(libraries.size());
  for (const Library* library : libraries) names.emplace_back(library->name);
  return Suggest(name, names);
}

std::string UnknownOp(std::string_view library, std::string_view name, const Libraries& libraries) {
  const Ops ops = OpsOf(library, libraries);
  if (ops.empty() && !library.empty()) {
    return Concat({"unknown namespace \"", library, "\"", SuggestNamespace(library, libraries)});
  }
  std::vector<std::string> names;
  names.reserve(ops.size());
  for (const OpTable* op : ops) names.emplace_back(op->full_name);
  // The forms of an op share its route.
  const std::string_view stem = name.substr(0, name.rfind("_out"));
  return Concat({"unknown op \"", name, "\"", Suggest(stem, names)});
}

// A namespace that is one slip from a loaded one is taken for a mistake.
bool MayLoadLater(std::string_view name, const Libraries& libraries) {
  return !name.empty() && std::ranges::count(libraries, name, &Library::name) == 0 &&
         !SuggestNamespace(name, libraries).ends_with('?');
}

// Nothing if each candidate that the route names is one of some op's.
std::optional<std::string> FindUnknownCandidate(const Route& route, const Ops& ops) {
  std::vector<std::string> known = RouteWords();
  for (const OpTable* op : ops) {
    for (const TableRow& row : op->rows) {
      for (const TableSide& side : row.sides) {
        if (std::ranges::count(known, side.name) == 0) known.emplace_back(side.name);
      }
    }
  }
  for (const Tier& tier : route.tiers()) {
    if (std::ranges::count(known, tier.side) > 0) continue;
    return Concat({"unknown route \"", tier.side, "\"", Suggest(tier.side, known)});
  }
  return std::nullopt;
}

// Why `rule` routes no row of the ops that it names, or nothing if it does.
std::optional<std::string> FindFault(const Rule& rule, const Ops& named) {
  for (const OpTable* op : named) {
    const auto covered = [&](const TableRow& row) { return Covers(rule, *op, row); };
    if (std::ranges::any_of(op->rows, covered)) return std::nullopt;
  }
  if (std::optional<std::string> unknown = FindUnknownCandidate(rule.route, named)) return unknown;
  std::string wanted = rule.route.named == 0 ? "row with both a legacy and a native kernel"
                                             : "row with all the kernels that this route calls";
  if (rule.route.is_plain()) wanted = (rule.cap ? "CPU" : to_string(rule.route)) + " kernel";
  if (rule.selector.op.empty()) return "no op has such a " + wanted;
  const auto fresh =
      std::ranges::find_if(named, [&](const OpTable* op) { return IsFresh(rule, *op); });
  if (fresh == named.end()) {
    return Concat({"its evidence is stale, since the declaration of ", rule.selector.op,
                   " has changed; run thaw promote again"});
  }
  return Concat({rule.selector.op, " has no such ", wanted, "; it has ", DescribeKernels(**fresh)});
}

}  // namespace

Selector Selector::Parse(std::string_view text) {
  const auto [library, rows] = SplitNamespace(text);
  std::vector<std::string_view> parts = Split(rows, ':');
  THAW_CHECK(parts.size() <= 3 && !parts[0].empty(),
             "expected [namespace/]op[:backend[:dtype]], got \"", text, "\"");
  parts.resize(3, "*");
  Selector selector;
  if (library != "*") selector.library = library;
  if (parts[0] != "*") selector.op = parts[0];
  if (parts[1] != "*") {
    selector.backend = ParseBackend(parts[1]);
    THAW_CHECK(selector.backend, "unknown backend \"", parts[1], "\"",
               ParseDtype(parts[1])
                   ? Concat({"; for a dtype on any backend, write ", parts[0], ":*:", parts[1]})
                   : Suggest(parts[1], NamesOf(kAllBackends)));
  }
  if (parts[2] != "*") {
    selector.dtype = ParseDtype(parts[2]);
    THAW_CHECK(selector.dtype, "unknown dtype \"", parts[2], "\"",
               Suggest(parts[2], NamesOf(kAllDtypes)));
  }
  return selector;
}

bool Selector::Names(const OpTable& candidate) const {
  return (library.empty() || library == candidate.library->name) &&
         (op.empty() || op == candidate.name || op == candidate.full_name);
}

bool Selector::Covers(const TableRow& row) const {
  return backend.value_or(row.backend) == row.backend && dtype.value_or(row.dtype) == row.dtype;
}

std::string to_string(const Selector& selector) {
  std::string text = selector.library.empty() ? "" : selector.library + "/";
  text += selector.op.empty() ? "*" : selector.op;
  if (selector.backend) text += Concat({":", *selector.backend});
  if (selector.dtype) text += Concat({selector.backend ? ":" : ":*:", *selector.dtype});
  return text;
}

Rule Rule::Parse(std::string_view text) {
  const std::vector<std::string_view> sides = Split(text, '=');
  THAW_CHECK(sides.size() <= 2,
             "expected [namespace/]op[:backend[:dtype]]=route, with commas between rules");
  Rule rule;
  if (sides.size() == 2) rule.selector = Selector::Parse(sides[0]);
  rule.SetTarget(sides.back());
  return rule;
}

void Rule::SetTarget(std::string_view text) {
  cap = ParseName(text, kAllIsas);
  route = cap ? Route() : Route::Parse(text);
}

std::string to_string(const Rule& rule) {
  return rule.cap ? Concat({rule.selector, "=", *rule.cap})
                  : Concat({rule.selector, "=", rule.route});
}

RuleSet::RuleSet(std::vector<Rule> rules) : rules_(std::move(rules)) {
  for (size_t i = 0; i < rules_.size(); ++i) by_op_.emplace(rules_[i].selector.op, i);
}

RuleSet RuleSet::Parse(std::string_view origin, std::string_view text) {
  std::vector<Rule> rules;
  Mistakes mistakes;
  for (const std::string_view part : Split(text, ',')) {
    if (part.empty()) continue;
    try {
      rules.emplace_back(Rule::Parse(part)).origin = origin;
    } catch (const Error& error) {
      mistakes.Add(Concat({origin, ": \"", part, "\": ", error.what()}));
    }
  }
  mistakes.ThrowIfAny();
  return RuleSet(std::move(rules));
}

void RuleSet::Check(const Libraries& libraries, Absent absent) const {
  std::vector<Ops> named(rules_.size());
  for (const OpTable* op : OpsOf("", libraries)) {
    for (const std::string_view key : {std::string_view(), op->name, op->full_name}) {
      for (auto [entry, end] = by_op_.equal_range(key); entry != end; ++entry) {
        if (rules_[entry->second].selector.Names(*op)) named[entry->second].push_back(op);
      }
    }
  }
  Mistakes mistakes;
  for (size_t i = 0; i < rules_.size(); ++i) {
    const Selector& selector = rules_[i].selector;
    if (absent == Absent::kMayLoadLater && MayLoadLater(selector.library, libraries)) continue;
    const std::optional<std::string> fault =
        named[i].empty() ? UnknownOp(selector.library, selector.op, libraries)
                         : FindFault(rules_[i], named[i]);
    if (fault) mistakes.Add(Concat({rules_[i].origin, ": \"", rules_[i], "\": ", *fault}));
  }
  mistakes.ThrowIfAny();
}

Deciders RuleSet::Match(const OpTable& op, const TableRow& row) const {
  Deciders deciders;
  for (const std::string_view key : {std::string_view(), op.name, op.full_name}) {
    for (auto [entry, end] = by_op_.equal_range(key); entry != end; ++entry) {
      const Rule& rule = rules_[entry->second];
      deciders.settled |= !rule.cap && rule.selector.Covers(row) && rule.selector.Names(op);
      const Rule*& best = rule.cap ? deciders.cap : deciders.route;
      if (Covers(rule, op, row) && (best == nullptr || Rank(rule) > Rank(*best))) best = &rule;
    }
  }
  return deciders;
}

bool RuleSet::shadows() const {
  return std::ranges::any_of(
      rules_, [](const Rule& rule) { return rule.route.kind == Route::Kind::kShadow; });
}

std::string DescribeKernels(const OpTable& op) {
  std::vector<std::string> groups;
  for (const Backend backend : kAllBackends) {
    std::vector<std::string_view> sides = {"legacy", "native"};
    for (const TableRow& row : op.rows) {
      for (const TableSide& side : row.sides) {
        if (std::ranges::count(sides, side.name) == 0) sides.push_back(side.name);
      }
    }
    for (const std::string_view side : sides) {
      std::vector<std::string> dtypes;
      for (const TableRow& row : op.rows) {
        if (row.backend == backend && row.kernel(side) != nullptr) {
          dtypes.emplace_back(to_string(row.dtype));
        }
      }
      if (!dtypes.empty()) groups.push_back(Concat({backend, " ", side, ": ", Join(dtypes)}));
    }
  }
  return groups.empty() ? "no kernels of its own in this build" : Join(groups, "; ");
}

std::string QualifiedName(const OpTable& op) {
  return Concat({op.library->name, "/", op.full_name});
}

const OpTable& FindLoadedOp(std::string_view name) {
  const auto [library, full_name] = SplitNamespace(name);
  const Libraries libraries = LoadedLibraries();
  const OpTable* found = nullptr;
  for (const OpTable* op : OpsOf(library, libraries)) {
    if (op->full_name != full_name) continue;
    // A namespace that has been loaded again, as in a notebook, means the later library.
    THAW_CHECK(found == nullptr || found->library->name == op->library->name, "\"", name,
               "\" is ambiguous; write ", QualifiedName(*found), " or ", QualifiedName(*op));
    found = op;
  }
  THAW_CHECK(found != nullptr, UnknownOp(library, full_name, libraries));
  return *found;
}

}  // namespace thaw::internal
