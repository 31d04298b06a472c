// Fortran sources, which can be compiled only once the modules that they use exist.

#ifndef THAW_CHECK_BUILD_FORTRAN_H_
#define THAW_CHECK_BUILD_FORTRAN_H_

#include <filesystem>
#include <string>
#include <vector>

#include "thaw/check/build/cache.h"
#include "thaw/check/build/toolchain.h"
#include "thaw/spec/source.h"

namespace thaw::build {

struct FortranSource {
  const spec::Text* listed;  // Under `sources`.
  std::filesystem::path path;
  std::filesystem::path folder;  // Of the declaration file.
  Words flags;
  std::string description = {};  // What the compiler says of its routines; see prototypes.h.
};

// Makes the modules of `sources`, in whatever order they are listed, and returns the sources with
// flags that find those. One that has an error is returned too, for its compilation to show, but
// not those that fail only for want of its modules.
std::vector<FortranSource> PrepareFortran(std::vector<FortranSource> sources,
                                          const Toolchain& toolchain, const BuildCache& cache);

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_FORTRAN_H_
