#include "thaw/cli/verbs.h"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "thaw/cli/report_file.h"
#include "thaw/core/text.h"
#include "thaw/spec/compat/report.h"

namespace thaw::cli {
namespace {

using schemas::Catalogue;
using schemas::Entry;

struct CensusOptions {
  std::string native_functions;
  std::string cwrap;
  std::string migrated;
  std::string json;
  std::string starter;
  std::vector<std::string> globs;
};

std::vector<const Entry*> Choose(const Catalogue& catalogue,
                                 const std::vector<std::string>& globs) {
  if (globs.empty()) return catalogue.Legacy();
  std::vector<const Entry*> chosen;
  for (const std::string& glob : globs) {
    const size_t before = chosen.size();
    std::vector<std::string> others;
    for (const Entry& entry : catalogue.entries) {
      if (schemas::Matches(glob, entry.schema.full_name())) {
        chosen.push_back(&entry);
      } else {
        others.push_back(entry.schema.name);
      }
    }
    if (chosen.size() > before) continue;
    const std::string advice = internal::Suggest(glob, others);
    internal::Fail({"--op: no op matches \"", glob, "\"", advice.ends_with('?') ? advice : ""});
  }
  return chosen;
}

// Returns what to tell the user.
std::string WriteStarter(const Catalogue& catalogue, const CensusOptions& options) {
  const std::vector<const Entry*> chosen = Choose(catalogue, options.globs);
  THAW_CHECK(!chosen.empty(), "no op is legacy; choose some for --starter with --op");
  const schemas::Starter starter = schemas::WriteStarter(catalogue, chosen);
  std::string text;
  for (const std::string& reason : starter.left_out) text += "Left out " + reason + "\n";
  THAW_CHECK(starter.declared > 0, "none of the chosen ops can be declared:\n",
             internal::Trim(text));
  if (std::error_code ignored; std::filesystem::is_regular_file(options.starter, ignored)) {
    const std::string present = spec::ReadSourceFile(options.starter).text;
    THAW_CHECK(present.empty() || present == starter.text, options.starter,
               " exists, and may hold your work; remove it, or name another file");
  }
  ReportFile(options.starter).Write(starter.text);
  return internal::Concat({text, options.starter, ": ", starter.declared, " declared, ",
                           starter.left_out.size(), " left out\n"});
}

int Census(const CensusOptions& options) {
  THAW_CHECK(options.globs.empty() || !options.starter.empty(), "--op needs --starter FILE");
  THAW_CHECK(options.migrated.empty() || !options.cwrap.empty(), "--migrated needs --cwrap FILE");
  const std::optional<ReportFile> json = OpenReport(options.json);
  Catalogue functions = schemas::ReadNativeFunctions(
      spec::Node::ParseForeign(spec::ReadSourceFile(options.native_functions)));
  std::optional<size_t> blocks;
  std::optional<schemas::Migration> migration;
  if (!options.cwrap.empty()) {
    const Catalogue cwrap = schemas::ReadCwrap(spec::ReadSourceFile(options.cwrap));
    blocks = cwrap.items;
    if (!options.migrated.empty())
      migration.emplace(cwrap, schemas::LoadCatalogue(options.migrated));
    std::ranges::copy(cwrap.unparsed, std::back_inserter(functions.unparsed));
  }
  const std::string starter = options.starter.empty() ? "" : WriteStarter(functions, options);
  const schemas::Declarable declarable(functions);
  Print(schemas::CensusText(functions, declarable, blocks, migration) + starter);
  if (json) json->Write(schemas::CensusJson(functions, declarable, blocks, migration));
  return functions.unparsed.empty() ? kAllWell : kFinding;
}

struct CompatOptions {
  std::string before;
  std::string after;
  std::string allow;
  std::string json;
  schemas::Date today = schemas::Today();
};

int Compat(const CompatOptions& options) {
  const std::optional<ReportFile> json = OpenReport(options.json);
  std::vector<schemas::Allowance> allowances;
  if (!options.allow.empty()) {
    allowances = schemas::ReadAllowList(spec::ReadSourceFile(options.allow));
  }
  const schemas::Catalogue before = schemas::LoadCatalogue(options.before);
  const schemas::Catalogue after = schemas::LoadCatalogue(options.after);
  const schemas::Compatibility compatibility =
      schemas::Judge(schemas::FindBreaks(before, after), allowances, options.today);
  Print(schemas::CompatText(compatibility, before.entries.size()));
  if (json) json->Write(schemas::CompatJson(compatibility, before.entries.size(), options.today));
  return compatibility.compatible() ? kAllWell : kFinding;
}

}  // namespace

Verb CensusVerb() {
  const auto options = std::make_shared<CensusOptions>();
  const Flag op{
      .name = "--op",
      .value_name = "GLOB",
      .help = "An op for --starter, such as 'var' or 'log*'; without any, all legacy ones",
      .set = [options](const std::string& glob) { options->globs.push_back(glob); },
      .repeated = true};
  return {
      .name = "census",
      .summary = "Count what is still legacy in PyTorch's own files, and what thaw can declare",
      .details =
          R"(An entry is legacy on each backend that it dispatches to a legacy:: kernel. One that cannot
be parsed is listed with its line, and makes the exit status 1. Nothing is compiled or run.

Examples: thaw census native_functions.yaml --cwrap Declarations.cwrap
          thaw census native_functions.yaml --op geometric_ --op log2 --starter ops.yaml)",
      .flags = {Operand("NATIVE_FUNCTIONS", "PyTorch's native_functions.yaml, of any era",
                        options->native_functions),
                TextFlag("--cwrap", "FILE", "Its Declarations.cwrap", options->cwrap),
                TextFlag("--migrated", "PATH",
                         "Declarations, or their folder: list the cwrap names that they have",
                         options->migrated),
                OutputFlag("--json", "Also write the report as JSON", options->json),
                YamlOutputFlag("--starter", "Write declarations to start a port from",
                               options->starter),
                op},
      .run = [options] { return Census(*options); }};
}

Verb CompatVerb() {
  const auto options = std::make_shared<CompatOptions>();
  const auto set_today = [options](const std::string& text) {
    const std::optional<schemas::Date> date = schemas::ParseDate(text);
    THAW_CHECK(date, "--today must be a date as YYYY-MM-DD, got \"", text, "\"");
    options->today = *date;
  };
  return {
      .name = "compat",
      .summary = "Say whether NEW's schemas break OLD's callers",
      .details = R"(OLD and NEW are of one kind: a declaration file or a folder of them, PyTorch's
native_functions.yaml, or its Declarations.cwrap. Nothing in them is compiled or run.

These break callers: an op, overload, form, dtype or backend removed; an argument removed, renamed,
retyped, reordered, made keyword-only or added without a default; a default, a result or an alias
annotation changed. The allow-list lets some through, up to and including the day they expire:

  allow:
    - {name: _var, reason: It was never public., expires: 2020-09-01}

Example: thaw compat released/ops.yaml ops.yaml --allow allow.yaml)",
      .flags = {Operand("OLD", "What callers were written against", options->before),
                Operand("NEW", "What is to replace it", options->after),
                TextFlag("--allow", "FILE", "The breaks that are meant", options->allow),
                {"--today", "DATE", "The day to judge expiry by, in place of today in UTC",
                 set_today},
                OutputFlag("--json", "Also write the report as JSON", options->json)},
      .run = [options] { return Compat(*options); }};
}

}  // namespace thaw::cli
