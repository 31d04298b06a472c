#include "thaw/evidence/promoted_routes.h"

#include <set>
#include <utility>

#include "thaw/check/build/cache.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"
#include "thaw/core/yaml/tree.h"
#include "thaw/dispatch/routes_file.h"

namespace thaw::evidence {
namespace {

using internal::Concat;

constexpr std::string_view kHeading =
    "# Written by `thaw promote`. Name this file in THAW_ROUTES_FILE.\n";
// The second line ends in the digest of all that follows it. Routes files hold these, so the digest
// must stay as it is.
constexpr std::string_view kChecksum = "# Once you edit it, promote leaves it alone. Checksum: ";
// A rule's last line. It is a comment, since the dispatcher refuses a key that it does not know.
constexpr std::string_view kEvidenceComment = "    # evidence: ";
constexpr std::string_view kEvidenceKey = "    evidence: ";

// Throws unless the file is as `thaw promote` left it.
void CheckSeal(const std::string& path, std::string_view text) {
  constexpr std::string_view kAdvice = "; remove it, or name another file with --out";
  THAW_CHECK(text.starts_with(kHeading), path, " was not written by `thaw promote`", kAdvice);
  text.remove_prefix(kHeading.size());
  const std::string_view seal = internal::TakeLine(text);
  THAW_CHECK(seal.starts_with(kChecksum), path,
             " has no checksum, so it may hold edits that were made by hand", kAdvice);
  THAW_CHECK(seal.substr(kChecksum.size()) == build::Digest(text), path,
             " has been edited since `thaw promote` wrote it, and is left as it is", kAdvice);
}

std::string WithEvidenceAsKeys(std::string_view text) {
  std::string keyed;
  while (!text.empty()) {
    const std::string_view line = internal::TakeLine(text);
    keyed += line.starts_with(kEvidenceComment)
                 ? Concat({kEvidenceKey, line.substr(kEvidenceComment.size()), "\n"})
                 : Concat({line, "\n"});
  }
  return keyed;
}

// Empty if the map lacks it.
std::string Field(const yaml::Item* map, std::string_view key) {
  const yaml::Item* value = map == nullptr ? nullptr : map->Find(key);
  return value == nullptr ? "" : std::string(value->text());
}

}  // namespace

std::string RuleKey(const std::string& name_space, const RowName& name) {
  return Concat({name_space, "/", name.op, ":", name.backend, ":", name.dtype});
}

PromotedRoutes::PromotedRoutes(const spec::SourceFile& file) {
  std::string text;  // With the line ends that the checksum is of, whatever a checkout made them.
  for (std::string_view rest = internal::ExpectUtf8(file.path, file.text); !rest.empty();) {
    text.append(internal::TakeLine(rest)) += '\n';
  }
  if (text.empty()) return;
  CheckSeal(file.path, text);
  const yaml::Tree tree(file.path, WithEvidenceAsKeys(text));
  tree.CheckFormat(internal::RoutesFile::kFormat);
  const yaml::Item* routes = tree.root().Find("routes");
  for (size_t i = 0; routes != nullptr && i + 1 < routes->children().size(); i += 2) {
    const yaml::Item* rule = routes->children()[i + 1];
    const yaml::Item* evidence = rule->Find("evidence");
    Put(std::string(routes->children()[i]->text()),
        {internal::Route::Parse(Field(rule, "route")), Field(rule, "reason"),
         internal::ParseName(Field(rule, "isa"), internal::kAllIsas)},
        {Field(evidence, "file"), Field(rule, "declaration"), Field(evidence, "build"),
         Field(evidence, "saved_cases")});
  }
}

std::vector<std::string> PromotedRoutes::Expire(const std::map<std::string, Declared>& declared) {
  std::set<std::string> files;
  for (const auto& [key, row] : declared) files.insert(row.basis.file);
  std::vector<std::string> expired;
  for (auto& [key, rule] : rules_) {
    const auto found = declared.find(key);
    if (found == declared.end()) {
      if (files.contains(rule.basis.file)) expired.push_back(key);
      continue;
    }
    const auto& [now, has_legacy] = found->second;
    const auto& route = rule.decision.route;
    if (has_legacy && route && route->kind == internal::Route::Kind::kLegacy) {
      rule.basis.declaration = now.declaration;
    } else if (rule.basis.build != now.build || rule.basis.saved_cases != now.saved_cases) {
      expired.push_back(key);
    }
  }
  for (const std::string& key : expired) rules_.erase(key);
  return expired;
}

const Decision* PromotedRoutes::Find(const std::string& key) const {
  const auto found = rules_.find(key);
  return found == rules_.end() ? nullptr : &found->second.decision;
}

void PromotedRoutes::Put(const std::string& key, Decision decision, Basis basis) {
  rules_[key] = {std::move(decision), std::move(basis)};
}

std::string PromotedRoutes::ToText(const std::string& build) const {
  std::string rules;
  std::string comments;
  for (const auto& [key, rule] : rules_) {
    const auto& [decision, basis] = rule;
    if (!decision.route) {
      comments += Concat({"# No rule for ", key, ": ", yaml::Quote(decision.reason), "\n"});
      continue;
    }
    rules += Concat({"\n  ", key, ":\n    route: ", *decision.route});
    if (decision.cap) rules += Concat({"\n    isa: ", *decision.cap});
    rules += Concat({"\n    reason: ", yaml::Quote(decision.reason),
                     "\n    declaration: ", yaml::Quote(basis.declaration), "\n", kEvidenceComment,
                     "{file: ", yaml::Quote(basis.file), ", build: ", yaml::Quote(basis.build)});
    if (!basis.saved_cases.empty()) rules += ", saved_cases: " + yaml::Quote(basis.saved_cases);
    rules += "}";
  }
  const std::string body =
      Concat({"format: ", internal::RoutesFile::kFormat, "\nbuild: ", yaml::Quote(build),
              "\nroutes:", rules.empty() ? " {}" : rules, "\n", comments});
  return Concat({kHeading, kChecksum, build::Digest(body), "\n", body});
}

}  // namespace thaw::evidence
