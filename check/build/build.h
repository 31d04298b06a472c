// Compiles declaration files and the user's sources, with no build system.

#ifndef THAW_CHECK_BUILD_BUILD_H_
#define THAW_CHECK_BUILD_BUILD_H_

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "thaw/check/run/subject.h"

namespace thaw::build {

// Full names, such as "var.dim".
using OpNames = std::set<std::string>;

// Returns the path of a shared object for check::Subject. It is named for its content and that of
// the parts that it links. A binding that does not compile or link is a DeclarationError. If `ops`
// names any op with kernels, the other ops' dispatchers and bindings are left out.
std::string BuildPlugin(const std::vector<spec::SourceFile>& files, const OpNames& ops);

// A plugin that takes thaw's runtime from that shared library, and not from a program.
std::string BuildForPython(const std::vector<spec::SourceFile>& sources,
                           const std::string& runtime);

// The ops of those files, compiled if the cache does not have them; or with
// none, the prebuilt ops that this program was given. If only some ops are going to run,
// `choose` names them, so that no others are compiled. It gets the declarations without kernels.
check::Subject LoadSubject(const std::vector<std::string>& files,
                           const std::function<OpNames(const check::Subject&)>& choose = {});

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_BUILD_H_
