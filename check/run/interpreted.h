// Dispatch tables that are made at run time, for ops whose kernels are all Python functions. So
// those are checked and timed without a compiler.

#ifndef THAW_CHECK_RUN_INTERPRETED_H_
#define THAW_CHECK_RUN_INTERPRETED_H_

#include <span>
#include <string>
#include <vector>

#include "thaw/check/bundle.h"
#include "thaw/dispatch/python.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// Its library lasts as long as the process. Its ops have no front, since the engine makes only
// valid calls and looks at the shapes of the results itself. A ThreadRoutes must name their side.
Bundle Interpret(const std::vector<spec::SourceFile>& files);

// It refers to its arguments.
internal::PythonKernel PythonKernelOf(const std::string& folder, const spec::Op& op,
                                      std::string_view side, const spec::PythonSource& source,
                                      Backend backend);

std::vector<internal::PythonArgument> PythonArgumentsOf(const spec::Op& op,
                                                        std::span<const Value> values);

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_INTERPRETED_H_
