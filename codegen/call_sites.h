// Finding the calls in a binding, and their arguments.

#ifndef THAW_CODEGEN_CALL_SITES_H_
#define THAW_CODEGEN_CALL_SITES_H_

#include <string_view>
#include <vector>

namespace thaw::codegen {

// Each part is a view of the code that was searched, with no space around it.
struct CallSite {
  std::string_view text;      // All of it: `blas::gemm<T><<<1, 32>>>(a, b)`.
  std::string_view function;  // `blas::gemm<T>`
  std::string_view name;      // `gemm`, which may turn out to be a macro.
  std::vector<std::string_view> arguments;
  bool is_nested = false;  // Within the brackets of anything else.
};

// The calls of plain or qualified names, in the order in which they start. A declaration such as
// `Plan plan(n)` looks the same, and is among them.
std::vector<CallSite> FindCallSites(std::string_view code);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_CALL_SITES_H_
