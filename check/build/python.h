// What declarations with Python bindings need in place of a build.

#ifndef THAW_CHECK_BUILD_PYTHON_H_
#define THAW_CHECK_BUILD_PYTHON_H_

#include <map>
#include <memory>
#include <string>

#include "thaw/check/run/subject.h"

namespace thaw::build {

// Throws if a binding names a file that is not there.
void CheckPythonFiles(const spec::Declarations& declarations);

// Null if they have no such binding.
std::shared_ptr<check::Nursery> OpenNursery(const spec::Declarations& declarations);

// The Python files of check/host, by name.
std::map<std::string, std::string> HostFiles();

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_PYTHON_H_
