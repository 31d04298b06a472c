// The user's compilers: $CC, $CXX, $FC, and nvcc, which THAW_NVCC can name or turn off.

#ifndef THAW_CHECK_BUILD_TOOLCHAIN_H_
#define THAW_CHECK_BUILD_TOOLCHAIN_H_

#include <filesystem>
#include <optional>
#include <string>

#include "thaw/check/build/cache.h"
#include "thaw/check/build/flags.h"

namespace thaw::build {

class Toolchain {
 public:
  // Throws if there is no C++ compiler.
  Toolchain();

  bool has_nvcc() const { return nvcc_.has_value(); }
  bool has_fortran() const { return !Fortran().empty(); }

  BuildStep Compile(Language language, const std::string& source, const Words& cflags,
                    const std::filesystem::path& folder) const;

  // What Clang has made of a source in that language. The path must change with the content.
  BuildStep CompileLlvm(Language language, const std::string& source) const;

  // For BuildCache::Gather. One leaves a Fortran source's modules, and one prints its routines.
  BuildStep MakeModules(const std::string& source, const Words& cflags,
                        const std::filesystem::path& folder) const;
  BuildStep DescribeFortran(const std::string& source, const Words& cflags,
                            const std::filesystem::path& folder) const;

  // A shared object that exports what `version_script` says.
  BuildStep Link(const Words& inputs, const std::string& version_script, const Words& flags,
                 const std::filesystem::path& folder) const;

  // What to link for code that calls the CUDA runtime.
  Words CudaRuntime() const;
  Words FortranRuntime() const;

  // The command that compiles C, C++ or Fortran; empty if there is none.
  Words CompilerOf(Language language) const;

  // A file or a program that comes with the C++ compiler, such as libasan.so or objdump.
  std::optional<std::string> FindFile(const std::string& name) const;
  std::optional<std::string> FindProgram(const std::string& name) const;
  std::optional<std::string> FindBesideNvcc(const std::string& name) const;

 private:
  // It is looked for only when it is needed, so that a wrong $FC hurts nobody else.
  static Words Fortran();
  BuildStep CompileCuda(const Words& arguments, const std::string& source,
                        const std::filesystem::path& folder) const;
  // The first of `folders`, a list like PATH, that holds `marker` in the CUDA Toolkit, as a flag.
  Words InToolkit(const std::string& flag, std::string_view folders,
                  const std::string& marker) const;

  Words cxx_;
  Words cc_;
  std::optional<std::string> nvcc_;
};

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_TOOLCHAIN_H_
