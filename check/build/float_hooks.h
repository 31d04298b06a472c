#ifndef THAW_CHECK_BUILD_FLOAT_HOOKS_H_
#define THAW_CHECK_BUILD_FLOAT_HOOKS_H_

#include <string>
#include <string_view>

namespace thaw::build {

// Clang traces only the comparisons of integers. This takes a module of LLVM's assembly, and has
// each comparison of two floats or doubles call the hook that GCC's would.
std::string HookFloatComparisons(std::string_view module);

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_FLOAT_HOOKS_H_
