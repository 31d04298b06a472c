#include "thaw/check/build/float_hooks.h"

#include <vector>

#include "thaw/core/error.h"
#include "thaw/core/text.h"

namespace thaw::build {

// "  %7 = fcmp fast olt float %6, 1.500000e+00, !dbg !33". A call that returns nothing takes no
// number, so the values after it keep theirs.
std::string HookFloatComparisons(std::string_view module) {
  std::string text;
  while (!module.empty()) {
    const std::string_view line = internal::TakeLine(module);
    const bool compares = line.starts_with("  %") && line.find(" = fcmp ") != line.npos;
    const std::vector<std::string_view> parts = internal::Split(compares ? line : "", ',');
    const std::vector<std::string_view> words = internal::Split(compares ? parts[0] : "", ' ');
    const std::string_view type = words.size() > 4 && parts.size() > 1 ? words.end()[-2] : "";
    if (type == "float" || type == "double") {
      const bool has_place = parts.size() > 2 && parts[2].starts_with("!dbg");
      text += internal::Concat({"  call void @__sanitizer_cov_trace_cmp", type.substr(0, 1), "(",
                                type, " ", words.back(), ", ", type, " ", parts[1], ")",
                                has_place ? ", " : "", has_place ? parts[2] : "", "\n"});
    }
    text.append(line).push_back('\n');
  }
  return text +
         "declare void @__sanitizer_cov_trace_cmpf(float, float)\n"
         "declare void @__sanitizer_cov_trace_cmpd(double, double)\n";
}

}  // namespace thaw::build
