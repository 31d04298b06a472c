#include "thaw/check/listing/sass.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <set>

#include "thaw/core/text.h"

namespace thaw::check {

// "/*00d0*/  FSETP.GT.AND P0, PT, R2, 1.2345000505447387695, PT ;". A float that is moved, and any
// integer, is in hexadecimal.
std::vector<internal::Number> ConstantsInSass(std::string_view text) {
  std::set<internal::Number> numbers;
  while (!text.empty()) {
    const std::string_view line = internal::TakeLine(text);
    const auto has = [&](std::string_view word) { return line.find(word) != line.npos; };
    if (!has("SETP") && !has("FSET") && !has("MNMX") && !has("MOV")) continue;
    for (std::string_view operand : internal::Split(line.substr(0, line.find(';')), ',')) {
      if (operand.starts_with('-')) operand.remove_prefix(1);
      if (!operand.starts_with("0x")) {
        const double number = internal::ParseNumber<double>(operand).value_or(0);
        if (number > 0) numbers.insert(number);
      } else if (const auto bits = internal::ParseNumber<uint32_t>(operand.substr(2), 16)) {
        numbers.insert(*bits);
        const auto real = std::bit_cast<float>(*bits);
        if (std::isnormal(real)) numbers.insert(real);
      }
    }
  }
  return {numbers.begin(), numbers.end()};
}

}  // namespace thaw::check
