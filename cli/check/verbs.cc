#include "thaw/cli/check/verbs.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <utility>

#include "thaw/check/build/build.h"
#include "thaw/check/case_store.h"
#include "thaw/check/report/formats.h"
#include "thaw/check/run/worker.h"
#include "thaw/check/seen_shapes.h"
#include "thaw/cli/check/outline.h"
#include "thaw/cli/check/printer.h"
#include "thaw/cli/verbs.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"
#include "thaw/evidence/bench/machine.h"

namespace thaw::cli {
namespace {

using internal::Concat;

// A name for this program that works from any folder.
std::string Program() {
  const std::string name = program_invocation_name;
  return name.find('/') == std::string::npos || name.starts_with('/')
             ? name
             : std::filesystem::read_symlink("/proc/self/exe").string();
}

int RunCheck(const CheckOptions& options) {
  const check::Subject subject =
      build::LoadSubject(options.files, [&](const check::Subject& declared) {
        build::OpNames ops;
        for (const check::RowKey& row : check::Select(declared, options)) {
          ops.insert(row.op->full_name);
        }
        return ops;
      });
  const std::vector<check::RowKey> all = check::Select(subject, options);
  const auto on_gpu = [](const check::RowKey& row) { return row.name().backend == Backend::kCuda; };
  THAW_CHECK(!options.engine.require_cuda || std::ranges::any_of(all, on_gpu),
             "CUDA is required, but no CUDA row is selected");
  std::optional<check::Shard> shard = options.shard ? options.shard : check::ShardOfTest();
  if (shard) shard->rows = std::ssize(all);
  const std::vector<check::RowKey> rows = check::RowsOf(shard, all);

  std::vector<check::RowName> names(rows.size());
  std::ranges::transform(rows, names.begin(), &check::RowKey::name);
  CheckPrinter output(options, names);
  if (rows.size() < all.size()) {
    Print(Concat({"This shard has ", rows.size(), " of the ", all.size(), " rows.\n"}));
  }
  const std::string build = options.json_path.empty() ? "" : evidence::BuildId(subject);
  check::Options engine = EngineOptions(options, subject);
  engine.on_row = [&](const check::RowReport& row) { output.Add(row); };
  engine.on_done = [&] { output.CountDone(); };
  output.ShowProgress();
  check::Report report = check::Check(subject, rows, engine);
  report.shard = shard;
  report.build = build;
  report.checked_elsewhere = std::ranges::count_if(all, check::CanRunHere) >
                             std::ranges::count_if(rows, check::CanRunHere);
  return output.Finish(report);
}

int RunReplay(const std::string& case_path, const CheckOptions& options) {
  const cases::SavedCase saved = check::ReadCase(case_path);
  CheckPrinter output(options, {{saved.op, saved.backend, saved.dtype, saved.candidate}});
  const check::Subject subject = build::LoadSubject(
      options.files.empty() ? check::FindDeclarations(case_path, saved) : options.files,
      [&](const check::Subject&) { return build::OpNames{saved.op}; });
  const check::Report report = check::Replay(subject, saved, EngineOptions(options, subject));
  output.Add(report.rows[0]);
  return output.Finish(report);
}

int RunMerge(const CheckOptions& options) {
  std::vector<check::Report> shards;
  for (const std::string& path : options.files) {
    shards.push_back(check::ParseReport(path, internal::ReadFile(path, /*max_mib=*/32)));
  }
  const check::Report report = check::Merge(shards, options.files);
  std::vector<check::RowName> names(report.rows.size());
  std::ranges::transform(report.rows, names.begin(), &check::RowReport::name);
  CheckPrinter output(options, names);
  for (const check::RowReport& row : report.rows) output.Add(row);
  return output.Finish(report);
}

// A matrix may count its jobs from 0 or from 1, so 0/N is N/N.
Flag ShardFlag(CheckOptions& options) {
  return {"--shard", "I/N", "Only share I of N of the rows; `thaw merge` joins the reports",
          [&options](const std::string& text) {
            const std::vector<std::string_view> parts = internal::Split(text, '/');
            const int64_t number = internal::ParseNumber<int64_t>(parts[0]).value_or(-1);
            const int64_t count = internal::ParseNumber<int64_t>(parts.back()).value_or(0);
            THAW_CHECK(parts.size() == 2 && count >= 1 && number >= 0 && number <= count,
                       "--shard takes I/N with I from 1 to N, as in 2/4, got \"", text, "\"");
            options.shard = {(number == 0 ? count : number) - 1, count};
          }};
}

Flag VerboseFlag(CheckOptions& options) {
  return Switch("--verbose", "Show every row, however many there are", options.verbose);
}

// The verb's operands and its own flags, and then those of both verbs.
std::vector<Flag> WithCommonFlags(std::vector<Flag> flags, const std::vector<Flag>& own,
                                  CheckOptions& arguments) {
  const auto require = [&arguments](const std::string& text) {
    THAW_CHECK(internal::Lower(text) == "cuda", "--require takes cuda, got \"", text, "\"");
    arguments.engine.require_cuda = true;
  };
  flags.insert(flags.end(), own.begin(), own.end());
  flags.insert(flags.end(),
               {TimeoutFlag(arguments),
                {"--require", "cuda", "Fail if the CUDA rows could not be run", require},
                OutputFlag("--json", "Also write the report as JSON", arguments.json_path),
                OutputFlag("--junit", "Also write the report as JUnit XML", arguments.junit_path)});
  return flags;
}

Verb CheckVerb() {
  const auto arguments = std::make_shared<CheckOptions>();
  return {
      .name = "check",
      .summary = "Compare legacy, native and the reference",
      .details =
          "It compiles and runs what FILE says. Each finding is shrunk, and saved as a case for\n"
          "`thaw replay`. A NAME.case.json beside FILE, or in cases/ there, is run on every "
          "check.\n\n"
          "Example: thaw check ops.yaml --op 'log*' --dtype float32",
      .flags = WithCommonFlags(
          SelectionFlags(*arguments),
          {NumberFlag("--seed", "Draw other cases; without it, every run has the same ones",
                      arguments->seed),
           Switch("--exhaustive", "Also try all 2^32 inputs of each unary op of a 32-bit dtype",
                  arguments->engine.exhaustive),
           Switch("--huge", "Also try tensors of more than 2^32 elements", arguments->engine.huge),
           NumberFlag("--seconds", "Search for this long, over all the rows", arguments->seconds),
           TextFlag("--corpus", "DIR", "Keep the inputs that reach new code, and start from them",
                    arguments->engine.corpus),
           Switch("--blind", "Only the planned cases: no search, sanitizers or coverage",
                  arguments->engine.blind),
           NumberFlag("--jobs", "Rows at a time; one for each core unless given", arguments->jobs),
           ShardFlag(*arguments), ShapesFlag(*arguments), VerboseFlag(*arguments),
           TextFlag("--save-cases", "DIR", "Where failing cases go, in place of the cache",
                    arguments->engine.case_directory)},
          *arguments),
      .run = [arguments] { return RunCheck(*arguments); }};
}

Verb ReplayVerb() {
  const auto arguments = std::make_shared<CheckOptions>();
  const auto path = std::make_shared<std::string>();
  return {
      .name = "replay",
      .summary = "Run one saved case again",
      .details =
          "CASE comes from `thaw check` or from shadow mode. Without FILE, the declarations that "
          "it\n"
          "names are looked for beside it, one folder up, and where they were. It compiles and "
          "runs\n"
          "what they say. The status is 1 while the case fails.\n\n"
          "Example: thaw replay cases/log2-zero.case.json",
      .flags = WithCommonFlags(
          {Operand("CASE", "A saved case", *path), FilesOperand(arguments->files)}, {}, *arguments),
      .run = [=] { return RunReplay(*path, *arguments); }};
}

Verb MergeVerb() {
  const auto arguments = std::make_shared<CheckOptions>();
  Flag reports = FilesOperand(arguments->files);
  reports.name = "REPORT";
  reports.help = "What each `thaw check --shard I/N --json` has written";
  reports.required = true;
  return {
      .name = "merge",
      .summary = "Join the reports of a check's shards",
      .details =
          "It refuses reports that are not all the shards of one run, each once. The status is "
          "that\n"
          "of the whole check.\n\n"
          "Example: thaw merge shard-*.json --json report.json",
      .flags = {reports, VerboseFlag(*arguments),
                OutputFlag("--json", "Also write the report as JSON", arguments->json_path),
                OutputFlag("--junit", "Also write the report as JUnit XML", arguments->junit_path)},
      .run = [arguments] { return RunMerge(*arguments); }};
}

// For thaw.load.
Verb PluginVerb() {
  const auto files = std::make_shared<std::vector<std::string>>();
  const auto runtime = std::make_shared<std::string>();
  return {
      .name = "plugin",
      .summary = "",
      .details = "",
      .flags = {Operand("RUNTIME", "", *runtime), FilesOperand(*files)},
      .run = [=] {
        const std::vector<spec::SourceFile> sources = spec::ReadSourceFiles(*files);
        Print(Outline(spec::ParseDeclarations(sources), build::BuildForPython(sources, *runtime)));
        return kAllWell;
      }};
}

Verb WorkerVerb() {
  const auto plugin = std::make_shared<std::string>();
  return {.name = std::string(check::kWorkerVerb),
          .summary = "",
          .details = "",
          .flags = {TextFlag("PLUGIN", "", "", *plugin)},
          .run = [plugin] { return check::ServeAsWorker(*plugin); }};
}

}  // namespace

check::Options EngineOptions(const CheckOptions& options, const check::Subject& subject) {
  check::Options engine = options.engine;
  engine.seed = options.seed.value_or(check::kDefaultSeed);
  engine.program = Program();
  engine.on_progress = SweepProgress();
  if (!options.shapes_path.empty()) {
    engine.shapes =
        std::make_shared<check::SeenShapes>(options.shapes_path, subject.declarations());
  }
  THAW_CHECK(options.timeout != 0U, "--timeout must be at least 1");
  THAW_CHECK(options.jobs != 0U && options.jobs <= 1024U, "--jobs must be in [1, 1024]");
  THAW_CHECK(options.seconds <= 10000000U, "--seconds must be at most 10000000");
  THAW_CHECK(!engine.blind || (!options.seconds && engine.corpus.empty()),
             "--blind leaves out the search, and so takes neither --seconds nor --corpus");
  engine.seconds = static_cast<double>(options.seconds.value_or(0));
  if (!engine.corpus.empty()) {
    internal::MakeFolder(engine.corpus, internal::Audience::kUsual);
    THAW_CHECK(std::filesystem::is_directory(engine.corpus), "--corpus takes a folder, and ",
               engine.corpus, " is none");
  }
  if (options.timeout) engine.timeout = static_cast<double>(*options.timeout);
  engine.jobs = static_cast<int>(options.jobs.value_or(0));
  if (engine.case_directory.empty()) engine.case_directory = check::DefaultCaseDirectory();
  return engine;
}

std::vector<Flag> SelectionFlags(CheckOptions& options) {
  return {FilesOperand(options.files),
          TextFlag("--op", "GLOB", "Only the ops that match, such as 'log*'", options.op),
          BackendFlag(options.backend), DtypeFlag(options.dtype),
          TextFlag("--candidate", "GLOB", "Only the candidates that match; native is one",
                   options.candidate)};
}

Flag ShapesFlag(CheckOptions& options) {
  return TextFlag("--shapes", "FILE", "The shapes that a program has used, from THAW_SHAPES_FILE",
                  options.shapes_path);
}

Flag TimeoutFlag(CheckOptions& options) {
  return NumberFlag("--timeout", "Seconds until a small call counts as a hang; 10 unless given",
                    options.timeout);
}

std::vector<Verb> CheckVerbs() {
  return {CheckVerb(), ReplayVerb(), MergeVerb(), PluginVerb(), WorkerVerb()};
}

}  // namespace thaw::cli
