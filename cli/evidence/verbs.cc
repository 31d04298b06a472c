#include "thaw/cli/verbs.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "thaw/check/build/build.h"
#include "thaw/cli/check/verbs.h"
#include "thaw/cli/report_file.h"
#include "thaw/core/text.h"
#include "thaw/evidence/gather.h"
#include "thaw/evidence/record.h"
#include "thaw/evidence/report/formats.h"
#include "thaw/evidence/words.h"

namespace thaw::cli {
namespace {

constexpr char kDefaultRoutesFile[] = "routes.yaml";

struct EvidenceOptions : CheckOptions {
  evidence::GatherOptions gather;
  // Each is empty if it was not given.
  std::string html_path;
  std::string out_path;
};

namespace fs = std::filesystem;
using evidence::BenchRow;
using evidence::Count;
using evidence::Gatherer;
using evidence::PromotedRoutes;
using internal::Concat;

// Says what is going on, in a line of standard error that it rewrites. Only on a terminal.
void ShowProgress(const std::string& text) {
  static std::string shown;
  if (text == shown || isatty(STDERR_FILENO) == 0) return;
  std::fputs((std::string(shown.size(), ' ') + "\r" + text + "\r").c_str(), stderr);
  shown = text;
}

Gatherer MakeGatherer(const check::Subject& subject, const EvidenceOptions& options) {
  evidence::GatherOptions gather = options.gather;
  THAW_CHECK(gather.min_size.value_or(0) <= gather.max_size.value_or(INFINITY),
             "--min-size is above --max-size");
  THAW_CHECK(gather.threads != 0U && gather.threads <= 1024U, "--threads must be in [1, 1024]");
  gather.check = EngineOptions(options, subject);
  gather.on_progress = ShowProgress;
  return {subject, options, std::move(gather)};
}

// Throws if the file holds anything that `thaw promote` did not write.
PromotedRoutes ReadRoutes(const OutputFile& file) {
  if (!fs::exists(file.target())) return {};
  return PromotedRoutes(spec::ReadSourceFile(file.path()));
}

// Adds the rules to those that the file has by now, and returns what to tell the user.
std::string WriteRoutes(const OutputFile& file, const Gatherer& gatherer,
                        evidence::Promotions& promotions) {
  const fs::path folder =
      file.target().empty() ? fs::current_path() : fs::path(file.target()).parent_path();
  std::string text = Concat({"Wrote ", file.path(), "\n"});
  file.Update([&] {
    PromotedRoutes routes = ReadRoutes(file);
    const std::vector<std::string> lost = UpdateRoutes(gatherer, folder, promotions, routes);
    if (const int64_t kept = routes.size() - std::ssize(promotions.rows); kept > 0) {
      text += "It keeps " + Count(kept, "rule") + " for other rows.\n";
    }
    if (!lost.empty()) {
      text += "It loses " + Count(std::ssize(lost), "rule") +
              " for other rows, whose build or saved cases have changed:\n";
    }
    for (const std::string& key : lost) text += "  " + key + "\n";
    return routes.ToText(promotions.build);
  });
  return text;
}

int RunBench(const check::Subject& subject, const EvidenceOptions& options) {
  const std::optional<ReportFile> json = OpenReport(options.json_path);
  const Gatherer gatherer = MakeGatherer(subject, options);
  const evidence::BenchReport report =
      gatherer.Bench(gatherer.rows(), {}, [](const BenchRow& row) { Print(ToText(row)); });
  Print(Footer(report));
  if (json) json->Write(ToJson(report));
  return std::ranges::any_of(report.rows, [](const BenchRow& row) { return !row.failures.empty(); })
             ? kFinding
             : kAllWell;
}

int RunPromote(const check::Subject& subject, const EvidenceOptions& options) {
  const OutputFile routes(options.out_path.empty() ? kDefaultRoutesFile : options.out_path);
  ReadRoutes(routes);  // So that it is refused before the work.
  const std::optional<ReportFile> json = OpenReport(options.json_path);
  const Gatherer gatherer = MakeGatherer(subject, options);
  evidence::Promotions promotions = Promote(gatherer);
  const std::string written = WriteRoutes(routes, gatherer, promotions);
  Print(ToText(promotions) + "\n" + written);
  if (json) json->Write(ToJson(promotions));
  return promotions.failed ? kFinding : kAllWell;
}

int RunStatus(const check::Subject& subject, const EvidenceOptions& options) {
  const std::optional<ReportFile> json = OpenReport(options.json_path);
  const std::optional<ReportFile> html = OpenReport(options.html_path);
  const evidence::Status status =
      GatherStatus(MakeGatherer(subject, options), /*with_profiles=*/html.has_value());
  Print(ToText(status));
  if (json) json->Write(ToJson(status));
  if (html) html->Write(ToHtml(status));
  return status.failed ? kFinding : kAllWell;
}

int RunRecord(const check::Subject& subject, const EvidenceOptions& options) {
  check::Options engine = EngineOptions(options, subject);
  engine.case_directory.clear();
  int status = kAllWell;
  for (const auto& [file, keys] : evidence::RowsToRecord(subject, options)) {
    evidence::RecordUpdate update(subject, *file, engine);
    const OutputFile out(update.path());
    for (const check::RowKey& key : keys) {
      const auto [row, not_run, remarks] = update.Add(key);
      Print(Concat({key.name().declared(), ": ",
                    not_run.empty() ? Count(std::ssize(row.lines), "case") : "not run: " + not_run,
                    "\n"}));
      for (const std::string& remark : remarks) Print("  note: " + remark + "\n");
      if (row.lines.empty() && not_run.empty()) status = kFinding;
    }
    if (update.empty()) continue;
    std::string text;
    out.Update([&] { return text = update.Merge(); });
    Print(Concat({"Wrote ", out.path(), " (", (text.size() + 1023) / 1024, " KiB)\n"}));
  }
  return status;
}

using Flags = std::vector<Flag>;

// It takes exponents, as in 1e8.
Flag RealFlag(const std::string& name, std::string help, double least, double most,
              std::optional<double>& target) {
  return {name, "N", std::move(help), [=, &target](const std::string& text) {
            const char* last = text.data() + text.size();
            const auto [end, error] = std::from_chars(text.data(), last, target.emplace());
            THAW_CHECK(error == std::errc() && end == last && target >= least && target <= most,
                       name, " must be a number in [", least, ", ", most, "], got \"", text, "\"");
          }};
}

Flags TimingFlags(EvidenceOptions& arguments) {
  const auto layout = [&arguments](const std::string& text) {
    arguments.gather.strided = internal::Lower(text) == "strided";
    THAW_CHECK(*arguments.gather.strided || internal::Lower(text) == "contiguous",
               "--layout: unknown value \"", text, "\"",
               internal::Suggest(text, {"contiguous", "strided"}));
  };
  return {
      RealFlag("--min-size", "Time from this many elements up", 1, 1e12, arguments.gather.min_size),
      RealFlag("--max-size", "Time up to this many elements, such as 1e6", 1, 1e12,
               arguments.gather.max_size),
      RealFlag("--seconds", "Time for each row; sizes that would not fit are left out", 0, 1e6,
               arguments.gather.seconds),
      {"--layout", "contiguous|strided", "Time only this layout", layout},
      ShapesFlag(arguments),
      NumberFlag("--threads", "Time only on this many threads", arguments.gather.threads),
      OutputFlag("--json", "Also write the report as JSON", arguments.json_path)};
}

Flag SeedFlag(EvidenceOptions& arguments) {
  return NumberFlag("--seed", "Draw other cases to check", arguments.seed);
}

Flags SavedReportFlags(EvidenceOptions& arguments) {
  return {
      SeedFlag(arguments),
      TextFlag("--check", "PATH", "Use this report of `thaw check --json`, if it is of this build",
               arguments.gather.check_path),
      TextFlag("--bench", "PATH",
               "Use this report of `thaw bench --json`, if it is of this build and machine",
               arguments.gather.bench_path)};
}

// Gives `verb` the flags that select rows, and then the groups.
Verb Complete(Verb verb, const std::shared_ptr<EvidenceOptions>& arguments,
              std::initializer_list<Flags> groups,
              int (*run)(const check::Subject&, const EvidenceOptions&)) {
  verb.flags = SelectionFlags(*arguments);
  verb.flags.push_back(TimeoutFlag(*arguments));
  for (const Flags& group : groups) verb.flags.insert(verb.flags.end(), group.begin(), group.end());
  verb.run = [arguments, run] {
    try {
      return run(build::LoadSubject(arguments->files), *arguments);
    } catch (...) {
      ShowProgress("");  // The message would be written over it.
      throw;
    }
  };
  return verb;
}

Verb BenchVerb() {
  const auto arguments = std::make_shared<EvidenceOptions>();
  return Complete(
      {"bench", "Time legacy against native",
       "It compiles and runs what FILE says. The sides take turns, from 1 element to 1e8,\n"
       "contiguous and strided, on one thread and on all. The rows share about 40 seconds,\n"
       "but each has 2 at least. Each call gets new values, and results are verified at every\n"
       "size. The status is 1 if native's do not pass, or a kernel crashes, hangs or refuses.\n\n"
       "Example: thaw bench ops.yaml --op log2 --max-size 1e6 --json bench.json"},
      arguments, {TimingFlags(*arguments)}, RunBench);
}

Verb PromoteVerb() {
  const auto arguments = std::make_shared<EvidenceOptions>();
  const Flag out = YamlOutputFlag(
      "--out", internal::Concat({"The routes file; ", kDefaultRoutesFile, " unless given"}),
      arguments->out_path);
  return Complete(
      {"promote", "Write the routes that the evidence supports",
       "It checks and times what FILE says. A row goes native where native passes and is no\n"
       "slower, or where legacy is wrong. The status is 1 if there are findings; the file is\n"
       "written all the same. A file that promote did not write, or that has been edited since,\n"
       "is never replaced.\n\n"
       "Example: thaw promote ops.yaml && THAW_ROUTES_FILE=routes.yaml ./server"},
      arguments, {{out}, SavedReportFlags(*arguments), TimingFlags(*arguments)}, RunPromote);
}

Verb StatusVerb() {
  const auto arguments = std::make_shared<EvidenceOptions>();
  const Flag html =
      OutputFlag("--html", "Also write a page with plots and reproducers", arguments->html_path);
  return Complete(
      {"status", "Show where the migration stands",
       "It checks what FILE says, and times it briefly: contiguous, up to 2^20 elements. The\n"
       "routes are those that THAW_ROUTES, THAW_ROUTES_FILE and the declarations give. The\n"
       "status is 1 if there are findings.\n\n"
       "Example: thaw status ops.yaml --html status.html"},
      arguments, {{html}, SavedReportFlags(*arguments), TimingFlags(*arguments)}, RunStatus);
}

Verb RecordVerb() {
  const auto arguments = std::make_shared<EvidenceOptions>();
  return Complete(
      {"record", "Record legacy's results, so that its code can be deleted",
       "It runs the legacy kernels, and writes their inputs and results to NAME.record.jsonl\n"
       "beside NAME.yaml, keeping the cases that the file has. Once a row has no legacy\n"
       "binding, `thaw check` compares native with its record.\n\n"
       "Example: thaw record ops.yaml --op log2"},
      arguments, {{SeedFlag(*arguments)}}, RunRecord);
}

}  // namespace

std::vector<Verb> EvidenceVerbs() {
  return {BenchVerb(), PromoteVerb(), StatusVerb(), RecordVerb()};
}

}  // namespace thaw::cli
