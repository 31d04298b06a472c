// What has to be compiled for a set of declarations.
//
// Kernels are linked in parts: a shared object for each side and set of `cflags`, with its own copy
// of the user's sources. So the sides can have different flags, or define the same names. The
// dispatcher links the parts, and is the plugin.

#ifndef THAW_CHECK_BUILD_PLAN_H_
#define THAW_CHECK_BUILD_PLAN_H_

#include <string>
#include <vector>

#include "thaw/check/build/flags.h"
#include "thaw/codegen/generate.h"
#include "thaw/spec/model.h"

namespace thaw::build {

// A generated source file.
struct Unit {
  Language language = Language::kCpp;
  std::string text;
  const spec::FileDecl* file = nullptr;  // Whose headers it includes, if anyone's.
};

struct Part {
  Words cflags;
  std::vector<Unit> adapters;
  bool uses_cuda = false;
  bool is_side = true;  // Otherwise it has the hooks.
};

struct BuildPlan {
  codegen::GeneratedFiles headers;  // Of the library, by the name that includes them.
  std::vector<Unit> dispatcher;
  std::vector<Part> parts;
  bool with_cuda = false;  // If not, the CUDA rows are left out.
};

BuildPlan MakePlan(const spec::Declarations& declarations,
                   const std::vector<spec::SourceFile>& sources, bool has_nvcc);

// The files that generated code includes, by the name that includes them. They are built into the
// command, so that it needs nothing installed and they cannot be another version's.
codegen::GeneratedFiles RuntimeHeaders();

// Throws unless thaw can compile a file of this name.
Language LanguageOf(const spec::Text& source);

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_PLAN_H_
