#include "thaw/check/build/sanitize.h"

#include <sys/utsname.h>

#include <algorithm>

#include "thaw/check/build/diagnose.h"
#include "thaw/check/build/members.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"

namespace thaw::build {
namespace {

using cases::Sanitizer;

bool IsClang(const Words& compiler) {
  return !compiler.empty() &&
         Run(compiler + Words{"--version"}, "/").log.find("clang version") != std::string::npos;
}

// The sets of libraries that are installed for the sanitizer, the best first. Clang's code runs on
// GCC's too, unless Clang is much the newer.
std::vector<Words> FindRuntimes(const Toolchain& toolchain, Sanitizer sanitizer, bool is_clang) {
  const bool is_thread = sanitizer == Sanitizer::kThread;
  std::vector<Words> sets = {is_thread ? Words{"libtsan.so"} : Words{"libasan.so", "libubsan.so"}};
  if (is_clang) {
    utsname machine = {};
    uname(&machine);
    const std::string name = is_thread ? "libclang_rt.tsan" : "libclang_rt.asan";
    // Clang 14's for ThreadSanitizer crashes if it is preloaded.
    sets.insert(is_thread ? sets.end() : sets.begin(),
                {{internal::Concat({name, "-", &machine.machine[0], ".so"})}, {name + ".so"}});
  }
  for (Words& set : sets) {
    for (std::string& library : set) library = toolchain.FindFile(library).value_or("");
  }
  std::erase_if(sets, [](const Words& set) { return std::ranges::count(set, "") > 0; });
  return sets;
}

// Throws if the plugin lacks a symbol with each of them.
Words ChooseRuntimes(const std::string& plugin, const std::vector<Words>& sets) {
  std::string symbol;
  for (const Words& set : sets) {
    symbol = FindUndefined(plugin, set);
    if (symbol.empty()) return set;
  }
  internal::Fail({Demangle(symbol), " is not defined"});
}

// UBSan is not asked about what right kernels do all the time, and no compiler makes use of: an
// array of length 0, a null pointer with a count or an offset of 0, or a NaN that is converted to
// an integer and then dropped. A null pointer that is used still crashes.
Words SanitizerFlags(Sanitizer sanitizer, bool is_clang) {
  if (sanitizer == Sanitizer::kNone) return {};
  if (sanitizer == Sanitizer::kThread) return {"-fsanitize=thread"};
  return {"-fsanitize=address,undefined", "-fsanitize-recover=address,undefined",
          internal::Concat({"-fno-sanitize=vla-bound,nonnull-attribute,null,pointer-overflow,"
                            "float-cast-overflow,object-size,vptr",
                            is_clang ? ",function" : ""})};
}

bool AsksIfOptimised(const spec::Declarations& declarations) {
  for (const spec::FileDecl& file : declarations.files) {
    for (const auto* named : {&file.sources, &file.includes, &file.c_includes}) {
      const auto asks = [&](const spec::Text& name) {
        const std::filesystem::path path =
            std::filesystem::path(file.path).parent_path() / name.text;
        return is_regular_file(path) &&
               internal::ReadFile(path, /*max_mib=*/2048).find("__OPTIMIZE__") != std::string::npos;
      };
      if (std::ranges::any_of(*named, asks)) return true;
    }
  }
  return false;
}

// Without optimisation each branch of the source is a block, and each comparison is as written.
Words TracingFlags(bool is_clang, bool unoptimised) {
  Words flags = {"-w",
                 "-gdwarf-4",
                 "-g1",
                 "-U_FORTIFY_SOURCE",
                 "-fno-jump-tables",
                 "-fno-omit-frame-pointer",
                 is_clang ? "-fsanitize-coverage=bb,no-prune,trace-pc,trace-cmp"
                          : "-fsanitize-coverage=trace-pc,trace-cmp"};
  if (unoptimised) flags.emplace_back("-O0");
  return flags;
}

}  // namespace

check::SanitizedBuild BuildSanitized(PluginBuilder& builder, Sanitizer sanitizer) {
  const Toolchain& toolchain = builder.toolchain();
  const std::map<Language, bool> is_clang = {
      {Language::kC, IsClang(toolchain.CompilerOf(Language::kC))},
      {Language::kCpp, IsClang(toolchain.CompilerOf(Language::kCpp))},
      {Language::kFortran, false}};
  check::SanitizedBuild build;
  std::vector<Words> runtimes = FindRuntimes(toolchain, sanitizer, is_clang.at(Language::kCpp));
  if (runtimes.empty()) {
    build.remarks.push_back(
        internal::Concat({"-fsanitize=", sanitizer,
                          " was left out, since the compiler's runtime for it is not installed"}));
    if (sanitizer == Sanitizer::kThread) return build;
    sanitizer = Sanitizer::kNone;
    runtimes.emplace_back();
  }
  Instrumentation instrumentation;
  if (sanitizer == Sanitizer::kThread)
    instrumentation.source = RuntimeHeaders().at("openmp_order.inc");
  std::string why;
  // Some code needs the optimiser, such as a C function that is `inline` and nothing else.
  for (const bool unoptimised : {true, false}) {
    if (unoptimised && AsksIfOptimised(builder.declarations())) {
      why = "what is under __OPTIMIZE__ would be left out";
      continue;
    }
    for (const auto& [language, clang] : is_clang) {
      instrumentation.cflags[language] =
          TracingFlags(clang, unoptimised) + SanitizerFlags(sanitizer, clang);
      if (clang && sanitizer != Sanitizer::kThread) instrumentation.by_clang.insert(language);
    }
    try {
      const std::string plugin = builder.Build(instrumentation);
      build.runtimes = ChooseRuntimes(plugin, runtimes);
      build.plugin = plugin;
      break;
    } catch (const Error& error) {
      why = FirstError(error.what());
    }
  }
  if (build.plugin.empty()) {
    build.remarks = {internal::Concat({sanitizer == Sanitizer::kThread
                                           ? "ThreadSanitizer was left out"
                                           : "the kernels were neither traced nor sanitized",
                                       ", since that build fails: ", why})};
  } else if (!why.empty() && sanitizer != Sanitizer::kThread) {
    build.remarks.push_back(
        "lines were traced in optimised code, which merges some, since with -O0: " + why);
  }
  return build;
}

}  // namespace thaw::build
