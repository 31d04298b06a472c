#include "thaw/check/build/sanitize.h"

#include <sys/utsname.h>

#include <algorithm>

#include "thaw/check/build/diagnose.h"
#include "thaw/check/build/members.h"
#include "thaw/core/text.h"

namespace thaw::build {
namespace {

using cases::Sanitizer;

bool IsClang(const Words& compiler) {
  return !compiler.empty() &&
         Run(compiler + Words{"--version"}, "/").log.find("clang version") != std::string::npos;
}

// Empty unless they are all installed.
Words FindRuntimes(const Toolchain& toolchain, Sanitizer sanitizer, bool is_clang) {
  const std::string name = sanitizer == Sanitizer::kThread ? "tsan" : "asan";
  if (is_clang) {
    utsname machine = {};
    uname(&machine);
    for (const std::string& suffix : Words{internal::Concat({"-", &machine.machine[0]}), ""}) {
      const auto found = toolchain.FindFile(internal::Concat({"libclang_rt.", name, suffix, ".so"}));
      if (found) return {*found};
    }
    return {};
  }
  Words runtimes = {toolchain.FindFile("lib" + name + ".so").value_or("")};
  if (name == "asan") runtimes.push_back(toolchain.FindFile("libubsan.so").value_or(""));
  return std::ranges::count(runtimes, "") > 0 ? Words() : runtimes;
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

// Without optimisation each branch of the source is a block, and each comparison is as written.
Words TracingFlags(bool is_clang, bool unoptimised) {
  Words flags = {"-w", "-gdwarf-4", "-g1", "-U_FORTIFY_SOURCE", "-fno-jump-tables",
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
  check::SanitizedBuild build = {
      .runtimes = FindRuntimes(toolchain, sanitizer, is_clang.at(Language::kCpp))};
  if (build.runtimes.empty()) {
    build.remarks.push_back(internal::Concat(
        {"-fsanitize=", sanitizer, " was left out, since the compiler's runtime for it is not installed"}));
    if (sanitizer == Sanitizer::kThread) return build;
    sanitizer = Sanitizer::kNone;
  }
  Instrumentation instrumentation;
  if (sanitizer == Sanitizer::kThread) instrumentation.source = RuntimeHeaders().at("openmp_order.inc");
  std::string why;
  // Some code needs the optimiser, such as a C function that is `inline` and nothing else.
  for (const bool unoptimised : {true, false}) {
    for (const auto& [language, clang] : is_clang) {
      instrumentation.cflags[language] =
          TracingFlags(clang, unoptimised) + SanitizerFlags(sanitizer, clang);
    }
    try {
      const std::string plugin = builder.Build(instrumentation);
      const std::string symbol = FindUndefined(plugin, build.runtimes);
      THAW_CHECK(symbol.empty(), Demangle(symbol), " is not defined");
      build.plugin = plugin;
      break;
    } catch (const Error& error) {
      why = FirstError(error.what());
    }
  }
  if (build.plugin.empty()) {
    build.remarks = {"the kernels were neither traced nor sanitized, since that build fails: " + why};
  } else if (!why.empty() && sanitizer != Sanitizer::kThread) {
    build.remarks.push_back(
        "lines were traced in optimised code, which merges some, since with -O0: " + why);
  }
  return build;
}

}  // namespace thaw::build
