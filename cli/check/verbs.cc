#include "thaw/cli/check/verbs.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <utility>

#include "thaw/check/build/build.h"
#include "thaw/check/case_store.h"
#include "thaw/check/report/formats.h"
#include "thaw/check/run/worker.h"
#include "thaw/cli/report_file.h"
#include "thaw/cli/verbs.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"
#include "thaw/evidence/bench/machine.h"

namespace thaw::cli {
namespace {

using internal::Concat;

// A bar on a terminal, and a line for each tenth in a log. It goes to standard error.
class Progress {
 public:
  void operator()(const std::string& title, double fraction) {
    constexpr int kWidth = 25;
    const auto percent = static_cast<int>(100 * fraction);
    const int step = terminal_ ? percent : percent / 10;
    if (std::exchange(step_, step) == step) return;
    const int filled = percent * kWidth / 100;
    const std::string line = Concat({"sweeping ", title, " [", std::string(filled, '#'),
                                     std::string(kWidth - filled, '.'), "] ", percent, "%"});
    // The cursor goes back to the start, so that the table writes over the bar.
    const std::string text =
        !terminal_ ? line + "\n" : (percent < 100 ? line : std::string(line.size(), ' ')) + "\r";
    std::fputs(text.c_str(), stderr);
  }

 private:
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  int step_ = -1;
};

// A name for this program that works from any folder.
std::string Program() {
  const std::string name = program_invocation_name;
  return name.find('/') == std::string::npos || name.starts_with('/')
             ? name
             : std::filesystem::read_symlink("/proc/self/exe").string();
}

// The table and the report files. It is made first, so that a bad path is refused before the run.
class CheckPrinter {
 public:
  CheckPrinter(const CheckOptions& options, check::TextReport::Widths widths)
      : json_(OpenReport(options.json_path)),
        junit_(OpenReport(options.junit_path)),
        text_(widths, WantsColour()) {}

  void Add(const check::RowReport& row) {
    if (!std::exchange(started_, true)) Print(text_.Header());
    Print(text_.Line(row));
  }

  int Finish(const check::Report& report) const {
    Print(text_.Footer(report));
    if (json_) json_->Write(check::ToJson(report));
    if (junit_) junit_->Write(check::ToJunit(report));
    for (const check::RowReport& row : report.rows) THAW_CHECK(!row.stopped, row.note);
    return report.passed() ? kAllWell : kFinding;
  }

 private:
  // The reports come first, since one that takes standard output moves the table off it.
  std::optional<ReportFile> json_;
  std::optional<ReportFile> junit_;
  check::TextReport text_;
  bool started_ = false;
};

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
  const std::vector<check::RowKey> rows = check::ThisShard(all);

  check::TextReport::Widths widths;
  for (const check::RowKey& key : rows) widths = widths.With(key.op->full_name, key.row->dtype);
  CheckPrinter output(options, widths);
  if (rows.size() < all.size()) {
    Print(Concat({"This shard has ", rows.size(), " of the ", all.size(), " rows.\n"}));
  }
  const std::string build = options.json_path.empty() ? "" : evidence::BuildId(subject);
  check::Options engine = EngineOptions(options);
  engine.on_row = [&](const check::RowReport& row) { output.Add(row); };
  check::Report report = check::Check(subject, rows, engine);
  report.build = build;
  report.checked_elsewhere = std::ranges::count_if(all, check::CanRunHere) >
                             std::ranges::count_if(rows, check::CanRunHere);
  return output.Finish(report);
}

int RunReplay(const std::string& case_path, const CheckOptions& options) {
  const cases::SavedCase saved = check::ReadCase(case_path);
  CheckPrinter output(options, check::TextReport::Widths().With(saved.op, saved.dtype));
  const check::Subject subject = build::LoadSubject(
      options.files.empty() ? check::FindDeclarations(case_path, saved) : options.files,
      [&](const check::Subject&) { return build::OpNames{saved.op}; });
  const check::Report report = check::Replay(subject, saved, EngineOptions(options));
  output.Add(report.rows[0]);
  return output.Finish(report);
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

Verb WorkerVerb() {
  const auto plugin = std::make_shared<std::string>();
  return {.name = std::string(check::kWorkerVerb),
          .summary = "",
          .details = "",
          .flags = {TextFlag("PLUGIN", "", "", *plugin)},
          .run = [plugin] { return check::ServeAsWorker(*plugin); }};
}

}  // namespace

check::Options EngineOptions(const CheckOptions& options) {
  check::Options engine = options.engine;
  engine.seed = options.seed.value_or(check::kDefaultSeed);
  engine.program = Program();
  engine.on_progress = Progress();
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
          BackendFlag(options.backend), DtypeFlag(options.dtype)};
}

Flag TimeoutFlag(CheckOptions& options) {
  return NumberFlag("--timeout", "Seconds until a small call counts as a hang; 10 unless given",
                    options.timeout);
}

std::vector<Verb> CheckVerbs() { return {CheckVerb(), ReplayVerb(), WorkerVerb()}; }

}  // namespace thaw::cli
