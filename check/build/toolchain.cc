#include "thaw/check/build/toolchain.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "thaw/core/config.h"
#include "thaw/core/error.h"
#include "thaw/core/text.h"

namespace thaw::build {
namespace {

namespace fs = std::filesystem;

bool IsCompilerCache(const fs::path& program) {
  std::error_code absent;
  const fs::path name = fs::weakly_canonical(program, absent).filename();
  return name == "ccache" || name == "sccache";
}

// thaw has a cache of its own, and nvcc's toolkit is found from where nvcc is. So where a link to
// ccache stands in for a compiler, this returns the compiler.
std::optional<std::string> FindCompiler(const std::string& name) {
  Words found = FindPrograms(name);
  if (!found.empty()) found = found + FindPrograms(fs::path(name).filename());
  const auto real = std::ranges::find_if_not(found, IsCompilerCache);
  return real == found.end() ? std::nullopt : std::optional(*real);
}

// As in make, the variable may hold flags too: CC="ccache gcc -m64". Empty if there is no tool.
Words FindTool(const char* variable, const Words& usual_names) {
  const std::string value(internal::Variable(variable));
  if (internal::Trim(value).empty()) {
    for (const std::string& name : usual_names) {
      if (std::optional<std::string> path = FindCompiler(name)) return {*path};
    }
    return {};
  }
  if (std::optional<std::string> path = FindCompiler(value)) return {*path};
  Words command;
  for (const std::string_view word : internal::Split(value, ' ')) {
    if (!word.empty()) command.emplace_back(word);
  }
  if (command.size() > 1 && IsCompilerCache(fs::path(command[0]).filename())) {
    command.erase(command.begin());
  }
  const std::optional<std::string> path = FindCompiler(command[0]);
  THAW_CHECK(path, variable, " is \"", value, "\", but there is no such program");
  command[0] = *path;
  return command;
}

std::optional<std::string> FindNvcc() {
  if (!THAW_WITH_CUDA || internal::Variable("THAW_NVCC") == "none") return std::nullopt;
  const Words nvcc = FindTool("THAW_NVCC", {"nvcc"});
  return nvcc.empty() ? std::nullopt : std::optional(fs::canonical(nvcc[0]).string());
}

// The models of this machine's GPUs, as far as the driver lists them.
std::string GpuModels() {
  std::string models;
  std::error_code absent;
  for (const fs::directory_entry& gpu :
       fs::directory_iterator("/proc/driver/nvidia/gpus", absent)) {
    std::string model;
    std::getline(std::ifstream(gpu.path() / "information"), model);
    models += model;
  }
  return models;
}

std::optional<std::string> FileOf(const Words& compiler, const std::string& name) {
  const Exit found = Run(compiler + Words{"-print-file-name=" + name}, "/");
  const fs::path file = internal::Trim(found.log);
  if (!found.ok || !file.is_absolute()) return std::nullopt;
  return fs::weakly_canonical(file);
}

std::string InScratch(std::string_view name) { return internal::Concat({kScratch, name}); }

Words Dependencies() { return {"-MD", "-MP", "-MF", InScratch(kDependencyFile)}; }

Words Output() { return {"-o", InScratch(kProductFile)}; }

Words ModuleFolder() { return {"-J", InScratch(".")}; }

// With -pipe, no temporary file's name is among what is printed.
Words Rehearsal(const Words& command) {
  return command + Words{"-###", "-pipe", "-c", "-o", "/dev/null"};
}

}  // namespace

Toolchain::Toolchain()
    : cxx_(FindTool("CXX", {"c++", "g++", "clang++"})),
      cc_(FindTool("CC", {"cc", "gcc", "clang"})),
      nvcc_(FindNvcc()) {
  THAW_CHECK(!cxx_.empty(),
             "a C++20 compiler is needed to build the kernels, and none is on the PATH; install "
             "g++ or clang++, or set CXX");
  if (cc_.empty()) cc_ = cxx_ + Words{"-x", "c"};
}

BuildStep Toolchain::Compile(Language language, const std::string& source, const Words& cflags,
                             const fs::path& folder) const {
  const Words flags = FlagsFor(language, cflags);
  if (language == Language::kCuda) return CompileCuda(flags, source, folder);
  if (language == Language::kFortran) {
    const Words command = Fortran() + Words{"-O2"} + flags + Words{"-fPIC", "-fno-lto", source};
    // No preprocessor follows an INCLUDE or a USE, but unoptimised assembly shows what they
    // brought.
    return {.command = command + Words{"-c"} + ModuleFolder() + Output(),
            .folder = folder,
            .inputs = {source},
            .extension = ".o",
            .rehearsals = {Rehearsal(command)},
            .preprocess = command + Words{"-w", "-g0", "-O0", "-S"} + ModuleFolder() + Output()};
  }
  const Words compiler = language == Language::kC ? cc_ : cxx_ + Words{"-std=gnu++20"};
  const Words toolkit = InToolkit("-idirafter", THAW_CUDA_INCLUDE_FOLDERS, "cuda_runtime.h");
  const Words command =
      compiler + Words{"-O2"} + flags + toolkit + Words{"-fPIC", "-fno-lto", source};
  return {.command = command + Words{"-c"} + Dependencies() + Output(),
          .folder = folder,
          .inputs = {source},
          .extension = ".o",
          .rehearsals = {Rehearsal(command)},
          .preprocess = command + Words{"-E", "-fpch-preprocess"} + Dependencies()};
}

BuildStep Toolchain::CompileLlvm(Language language, const std::string& source) const {
  const Words command = CompilerOf(language) + Words{"-w", "-fPIC", "-x", "ir", source};
  return {.command = command + Words{"-c"} + Output(),
          .folder = "/",
          .inputs = {source},
          .extension = ".o",
          .preprocess = Rehearsal(command)};
}

BuildStep Toolchain::CompileCuda(const Words& arguments, const std::string& source,
                                 const fs::path& folder) const {
  const auto given = [&](const Words& prefixes) {
    return std::ranges::any_of(arguments, [&](const std::string& flag) {
      return std::ranges::any_of(
          prefixes, [&](const std::string& prefix) { return flag.starts_with(prefix); });
    });
  };
  // nvcc hands its arguments to a shell, inside double quotes.
  for (const std::string& word : arguments + Words{source, folder}) {
    THAW_CHECK(word.find_first_of("$`") == std::string::npos,
               "nvcc cannot take a path or a flag with $ or ` in it, got ", word);
  }
  THAW_CHECK((source + folder.string()).find_first_of("\"\\") == std::string::npos,
             "nvcc cannot take a path with \" or \\ in it, got ", source);
  // nvcc refuses to be told any of these twice.
  Words command = {nvcc_.value_or(""), "-forward-unknown-to-host-compiler", "-Xcompiler=-fPIC",
                   "--expt-relaxed-constexpr", "--extended-lambda"};
  if (!given({"-std", "--std"})) command.emplace_back("-std=c++20");
  if (!given({"-O"})) command.emplace_back("-O2");
  // It changes no code, and lets compute-sanitizer name a line.
  if (!given({"-G", "--device-debug", "-lineinfo", "--generate-line-info"})) {
    command.emplace_back("-lineinfo");
  }
  if (!given({"-ccbin", "--compiler-bindir"}) && std::getenv("NVCC_CCBIN") == nullptr &&
      cxx_.size() == 1) {
    command = command + Words{"-ccbin", cxx_[0]};
  }
  // Machine code, since a driver that is older than the toolkit cannot compile its PTX.
  if (!given({"-arch", "--gpu-arch", "-gencode", "--generate-code"}) &&
      fs::exists("/dev/nvidiactl")) {
    command.emplace_back("-arch=native");
  }
  command = command + arguments + Words{source};
  // With --keep, nvcc's files have the same names each time. -E would preprocess for one GPU alone.
  return {.command = command + Words{"-c"} + Dependencies() + Output(),
          .folder = folder,
          .inputs = {source},
          .extension = ".o",
          .rehearsals = {command + Words{"--dryrun", "--keep", "-c", "-o", "/dev/null"},
                         Rehearsal(cxx_ + Words{"-march=native", "-xc++", "/dev/null"})},
          .preprocess = command + Words{"-M", "--keep", "--keep-dir", InScratch(".")},
          .context = GpuModels()};
}

Words Toolchain::Fortran() { return FindTool("FC", {"gfortran"}); }

BuildStep Toolchain::MakeModules(const std::string& source, const Words& cflags,
                                 const fs::path& folder) const {
  return {.command = Fortran() + Words{"-O2"} + FlagsFor(Language::kFortran, cflags) +
                     Words{"-w", "-fsyntax-only", source} + ModuleFolder(),
          .folder = folder,
          .inputs = {source},
          .extension = "mod"};  // Of a submodule's too.
}

BuildStep Toolchain::DescribeFortran(const std::string& source, const Words& cflags,
                                     const fs::path& folder) const {
  BuildStep step = MakeModules(source, cflags, folder);
  step.command =
      step.command + Words{"-fdump-parse-tree", "-fc-prototypes", "-fc-prototypes-external"};
  return step;
}

// A linker has no quicker way to say which libraries it would find, so this step always runs.
BuildStep Toolchain::Link(const Words& inputs, const std::string& version_script,
                          const Words& flags, const fs::path& folder) const {
  return {.command = cxx_ + Words{"-shared"} + Output() + inputs + flags +
                     Words{"-Xlinker", "--version-script", "-Xlinker", version_script},
          .folder = folder,
          .inputs = inputs,
          .extension = ".so"};
}

Words Toolchain::CudaRuntime() const {
  const Words folder = InToolkit("-L", THAW_CUDA_LIBRARY_FOLDERS, "libcudart_static.a");
  return ResolveLink(folder, "/") + Words{"-lcudart_static", "-ldl", "-lrt", "-pthread"};
}

// The C++ compiler links, and may be another version's or another maker's.
Words Toolchain::FortranRuntime() const {
  return ResolveLink({FileOf(Fortran(), "libgfortran.so").value_or("-lgfortran"), "-lm"}, "/");
}

Words Toolchain::CompilerOf(Language language) const {
  return language == Language::kFortran ? Fortran() : language == Language::kC ? cc_ : cxx_;
}

std::optional<std::string> Toolchain::FindFile(const std::string& name) const {
  return FileOf(cxx_, name);
}

std::optional<std::string> Toolchain::FindProgram(const std::string& name) const {
  const Exit found = Run(cxx_ + Words{"-print-prog-name=" + name}, "/");
  const Words programs = FindPrograms(std::string(internal::Trim(found.log))) + FindPrograms(name);
  return programs.empty() ? std::nullopt : std::optional(programs[0]);
}

std::optional<std::string> Toolchain::FindBesideNvcc(const std::string& name) const {
  const Words programs = nvcc_ ? FindPrograms(fs::path(*nvcc_).replace_filename(name)) : Words();
  return programs.empty() ? std::nullopt : std::optional(programs[0]);
}

Words Toolchain::InToolkit(const std::string& flag, std::string_view folders,
                           const std::string& marker) const {
  if (!nvcc_) return {};
  const fs::path root = fs::path(*nvcc_).parent_path().parent_path();
  for (const std::string_view folder : internal::Split(folders, ':')) {
    if (fs::exists(root / folder / marker)) return {flag, root / folder};
  }
  return {};
}

}  // namespace thaw::build
