#include "thaw/check/build/diagnose.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <set>

#include "thaw/check/build/members.h"
#include "thaw/check/build/process.h"
#include "thaw/core/text.h"
#include "thaw/spec/tokens.h"

namespace thaw::build {
namespace {

namespace fs = std::filesystem;
using internal::Concat;
using spec::Binding;
using spec::Declarations;
using spec::FileDecl;
using spec::Location;

constexpr size_t kMostLines = 40;
constexpr std::string_view kError = "rror: ";  // gfortran starts it with a capital.
constexpr std::string_view kUndefined = "undefined symbol: ";

// Reads "FILE:12:5" or, from nvcc, "FILE(12)".
std::optional<Location> FindLocation(const Declarations& declarations, std::string_view line) {
  for (const FileDecl& file : declarations.files) {
    const size_t start = line.find(file.path);
    if (start == std::string_view::npos) continue;
    const std::string rest(line.substr(start + file.path.size()));
    if (!rest.starts_with(':') && !rest.starts_with('(')) continue;
    char* end = nullptr;
    const auto number = static_cast<int>(std::strtol(&rest[1], &end, 10));
    const auto column = static_cast<int>(*end == ':' ? std::strtol(end + 1, nullptr, 10) : 0);
    if (number > 0) return Location{file.path, number, std::max(column, 1)};
  }
  return std::nullopt;
}

// Where a binding names `function`, or else the top of the first file.
Location FindMention(const Declarations& declarations, const std::string& function) {
  for (const FileDecl& file : declarations.files) {
    for (const Binding* binding : file.bindings()) {
      for (const spec::Text* code : binding->cpp().parts()) {
        for (size_t at = 0; at < code->text.size();) {
          const std::string_view word =
              spec::LeadingIdentifier(std::string_view(code->text).substr(at));
          if (word == function) return code->at + at;
          at += word.size() + 1;
        }
      }
    }
  }
  return {declarations.files[0].path};
}

[[noreturn]] void FailUndefined(const Declarations& declarations, const std::string& symbol) {
  const std::string name = Demangle(symbol);
  std::string function = name.substr(0, name.find_first_of("(<"));
  function.erase(0, function.find_last_of(": ") + 1);
  const std::string message =
      Concat({FindMention(declarations, function), ": ", name,
              " is declared, but nothing under `sources` or `link` defines it"});
  if (name == symbol) throw spec::DeclarationError(message);
  throw LinkageError(message + "; if it is a C function, list its header under `c_includes`");
}

// What `ldd -r` does, for this program with `library` in it. LD_PRELOAD cannot hold a space.
std::string TraceLoading(const fs::path& library, Words preloaded = {}) {
  preloaded.push_back("./" + library.filename().string());
  return Run({fs::read_symlink("/proc/self/exe")}, library.parent_path(),
             {"LD_PRELOAD=" + internal::Join(preloaded, ":"), "LD_TRACE_LOADED_OBJECTS=1",
              "LD_WARN=1", "LD_BIND_NOW=1"})
      .log;
}

std::string FirstUndefined(const std::string& trace) {
  const size_t at = trace.find(kUndefined);
  if (at == std::string::npos) return "";
  const size_t start = at + kUndefined.size();
  return trace.substr(start, trace.find_first_of(",\t \n", start) - start);
}

// Most sanitizers' runtimes must be in a process from its start. Looking at what would be loaded
// finds the flag wherever it was given: in `cflags`, in $CC, or to a library that was built before.
void RefuseSanitizers(const std::string& trace, const Location& at) {
  struct Sanitizer {
    std::string_view flag;
    std::string_view runtime;
    bool loads_late = false;
  };
  constexpr Sanitizer kSanitizers[] = {{"address", "asan"},     {"thread", "tsan"},
                                       {"leak", "lsan"},        {"memory", "msan"},
                                       {"hwaddress", "hwasan"}, {"undefined", "ubsan", true}};
  const auto shows = [&](const std::string& text) { return trace.find(text) != std::string::npos; };
  for (const auto& [flag, runtime, loads_late] : kSanitizers) {
    if (dlsym(RTLD_DEFAULT, Concat({"__", runtime, "_init"}).c_str()) != nullptr) continue;
    const bool is_linked =
        shows(Concat({"\tlib", runtime, ".so"})) || shows(Concat({"\tlibclang_rt.", runtime}));
    if ((is_linked && !loads_late) || shows(Concat({kUndefined, "__", runtime, "_"}))) {
      spec::FailAt(at,
                   {"the kernels are built with -fsanitize=", flag,
                    ", whose runtime this command cannot load; drop the flag, since `thaw check` "
                    "makes its own sanitized build of whatever is under `sources`"});
    }
  }
}

void CheckLibraries(const FileDecl& file) {
  std::set<std::string> seen;
  for (const Binding* binding : file.bindings()) {
    if (!binding->cpp().library) continue;
    const std::string path = file.LibraryPath(*binding->cpp().library);
    if (path.find('/') == std::string::npos || !seen.insert(path).second) continue;
    if (!fs::exists(path)) spec::FailAt(binding->cpp().library->at, {"there is no library ", path});
    RefuseSanitizers(TraceLoading(path), binding->cpp().library->at);
  }
}

}  // namespace

std::string_view FirstError(std::string_view log) {
  if (const size_t at = log.find(kError); at != std::string_view::npos) {
    log.remove_prefix(at + kError.size());
  }
  return log.substr(0, log.find('\n'));
}

void FailToBuild(const Declarations& declarations, const Location& at, const std::string& what,
                 const std::string& log) {
  const std::vector<std::string_view> lines = internal::Split(log, '\n');
  const auto error = std::ranges::find_if(
      lines, [&](std::string_view line) { return line.find(kError) != std::string_view::npos; });
  std::string message = what;
  std::optional<Location> blamed;
  if (error != lines.end()) {
    message += Concat({": ", FirstError(*error)});
    // In a template or a header, the way there comes before the error from gcc, and after it from
    // clang.
    for (auto line = error + 1; !blamed && line != lines.begin();) {
      blamed = FindLocation(declarations, *--line);
    }
    for (auto line = error; !blamed && line != lines.end(); ++line) {
      blamed = FindLocation(declarations, *line);
    }
  }
  size_t end = 0;
  for (size_t line = 0; line < kMostLines && end < log.size(); ++line) {
    end = std::min(log.find('\n', end), log.size() - 1) + 1;
  }
  spec::FailAt(blamed.value_or(at),
               {message, "\n\n", internal::Trim(std::string_view(log).substr(0, end)),
                end < log.size() ? "\n..." : ""});
}

void CheckLoadable(const Declarations& declarations, const std::string& plugin) {
  for (const FileDecl& file : declarations.files) CheckLibraries(file);
  const std::string trace = TraceLoading(plugin);
  RefuseSanitizers(trace, {declarations.files[0].path});
  for (const std::string_view line : internal::Split(trace, '\n')) {
    if (line.ends_with("=> not found")) {
      spec::FailAt({declarations.files[0].path},
                   {"the kernels need ", line.substr(0, line.find(' ')),
                    ", which the loader cannot find; add its folder to `link` with -L"});
    }
  }
  if (const std::string symbol = FirstUndefined(trace); !symbol.empty()) {
    FailUndefined(declarations, symbol);
  }
}

std::string FindUndefined(const std::string& plugin, const Words& preloaded) {
  return FirstUndefined(TraceLoading(plugin, preloaded));
}

}  // namespace thaw::build
