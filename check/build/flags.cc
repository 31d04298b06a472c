#include "thaw/check/build/flags.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace thaw::build {
namespace {

namespace fs = std::filesystem;
using Prefixes = std::initializer_list<std::string_view>;

bool StartsWithAny(std::string_view flag, Prefixes prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return flag.starts_with(prefix); });
}

// nvcc takes most of its options with one dash or two.
std::string_view Undashed(std::string_view flag) {
  return flag.starts_with('-') ? flag.substr(flag.starts_with("--") ? 2 : 1) : "";
}

bool IsNvccWithValue(std::string_view flag) {
  return StartsWithAny(Undashed(flag),
                       {"arch", "gencode", "generate-code", "code", "gpu-", "Xcompiler", "Xptxas",
                        "Xcudafe", "compiler-", "ccbin", "ptxas-", "fmad", "ftz", "prec-",
                        "maxrregcount", "default-stream", "diag-"});
}

bool IsNvccSwitch(std::string_view flag) {
  return flag == "-G" ||
         StartsWithAny(Undashed(flag),
                       {"use_fast_math", "expt-", "extended-lambda", "lineinfo",
                        "generate-line-info", "allow-unsupported-compiler", "Wno-deprecated-gpu"});
}

bool IsFortrans(std::string_view flag) {
  return flag == "-cpp" || StartsWithAny(flag, {"-std=f",
                                                "-std=legacy",
                                                "-fallow-argument",
                                                "-fallow-invalid",
                                                "-fbacktrace",
                                                "-fbounds-check",
                                                "-fcheck=",
                                                "-fcray-pointer",
                                                "-fdec",
                                                "-fdefault-double",
                                                "-fdefault-integer",
                                                "-fdefault-real",
                                                "-fexternal-blas",
                                                "-ff2c",
                                                "-ffixed-form",
                                                "-ffixed-line",
                                                "-ffpe-",
                                                "-ffree-form",
                                                "-ffree-line",
                                                "-fimplicit-none",
                                                "-finit-",
                                                "-finteger-4",
                                                "-fmax-stack-var",
                                                "-fno-automatic",
                                                "-fno-range-check",
                                                "-fno-underscoring",
                                                "-freal-",
                                                "-frecursive",
                                                "-fstack-arrays"});
}

Words WithoutNvccs(const Words& flags) {
  Words kept;
  for (size_t i = 0; i < flags.size(); ++i) {
    if (IsNvccWithValue(flags[i])) {
      if (flags[i].find('=') == std::string::npos) ++i;  // Its value is the next word.
    } else if (!IsNvccSwitch(flags[i])) {
      kept.push_back(flags[i]);
    }
  }
  return kept;
}

}  // namespace

Words FlagsFor(Language language, const Words& cflags) {
  Words flags = language == Language::kCuda ? cflags : WithoutNvccs(cflags);
  std::erase_if(flags, [&](const std::string& flag) {
    if (IsFortrans(flag)) return language != Language::kFortran;
    if (language == Language::kFortran) return Undashed(flag).starts_with("std=");
    const bool for_cpp = flag.find("++") != std::string::npos;
    return Undashed(flag).starts_with("std=") && for_cpp == (language == Language::kC);
  });
  for (std::string& flag : flags) {
    if (language == Language::kCuda && flag.starts_with("-std=gnu")) flag.replace(5, 3, "c");
  }
  // Nobody sees what a kernel prints unless it dies, so a sanitizer must not carry on.
  const auto sanitizes = [](const std::string& flag) { return flag.starts_with("-fsanitize="); };
  if (std::ranges::any_of(flags, sanitizes))
    flags.insert(flags.begin(), "-fno-sanitize-recover=all");
  return flags;
}

Words AdapterFlags(const Words& cflags) {
  Words flags = cflags;
  std::erase_if(flags, [](const std::string& flag) {
    const bool is_warning =
        flag.starts_with("-W") && !flag.starts_with("-Wp,") && !flag.starts_with("-Wa,");
    const bool is_older =
        Undashed(flag).starts_with("std=") && flag.find("++2") == std::string::npos;
    return is_warning || is_older ||
           StartsWithAny(flag,
                         {"-pedantic", "-ansi", "-fno-exceptions", "-fno-rtti", "-fvisibility"});
  });
  return flags;
}

Words LinkerFlags(const Words& cflags) {
  // Never -ffast-math: linked in, it makes the whole process flush subnormals, the reference too.
  Words flags = WithoutNvccs(cflags);
  std::erase_if(flags, [](const std::string& flag) {
    return !StartsWithAny(flag, {"-fopenmp", "-pthread", "-fsanitize", "-fuse-ld", "--coverage",
                                 "-fprofile", "--sysroot=", "-l"});
  });
  return flags;
}

Words ResolveLink(const Words& link, const fs::path& folder) {
  Words flags;
  const auto search_at_run_time = [&](const fs::path& path) {
    flags = flags + Words{"-Xlinker", "-rpath", "-Xlinker", path};
  };
  for (size_t i = 0; i < link.size(); ++i) {
    const std::string& flag = link[i];
    std::error_code ignored;
    if (flag.starts_with("-L")) {
      const fs::path path =
          folder / (flag == "-L" && i + 1 < link.size() ? link[++i] : flag.substr(2));
      flags.push_back("-L" + path.string());
      search_at_run_time(path);
    } else if (!flag.starts_with('-') && fs::is_regular_file(folder / flag, ignored)) {
      flags.push_back(folder / flag);
      search_at_run_time((folder / flag).parent_path());
    } else {
      flags.push_back(flag);
    }
  }
  return flags;
}

}  // namespace thaw::build
