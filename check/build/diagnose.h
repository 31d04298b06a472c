// Turning what the compiler and the loader say into errors at the user's own lines.

#ifndef THAW_CHECK_BUILD_DIAGNOSE_H_
#define THAW_CHECK_BUILD_DIAGNOSE_H_

#include <string>
#include <string_view>

#include "thaw/check/build/process.h"
#include "thaw/spec/model.h"

namespace thaw::build {

// A function with C++ linkage is not defined, which a C one of its name may be.
class LinkageError : public spec::DeclarationError {
 public:
  using DeclarationError::DeclarationError;
};

// The first error in a tool's output, or else its first line.
std::string_view FirstError(std::string_view log);

// Throws for a tool that failed. The error starts at the first line of a declaration that `log`
// blames, if there is one, and otherwise at `at`.
[[noreturn]] void FailToBuild(const spec::Declarations& declarations, const spec::Location& at,
                              const std::string& what, const std::string& log);

// Throws unless this program could load `plugin`, and every `library` of a binding exists. None of
// their code is run.
void CheckLoadable(const spec::Declarations& declarations, const std::string& plugin);

// The first symbol that `plugin` would lack with those libraries preloaded; empty if none.
std::string FindUndefined(const std::string& plugin, const Words& preloaded);

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_DIAGNOSE_H_
