#include "thaw/dispatch/value.h"

#include "thaw/core/text.h"

namespace thaw::internal {
namespace {

// Integers and truths make a Dims.
Value ParseDefaultList(std::string_view entries) {
  Dims integers;
  std::vector<double> reals;
  if (entries.empty()) return integers;
  for (const std::string_view text : Split(entries, ',')) {
    const Value entry = ParseDefault(text);
    reals.push_back(static_cast<double>(AsNumber(entry)));
    if (std::holds_alternative<double>(entry)) continue;
    integers.push_back(static_cast<int64_t>(AsNumber(entry)));
  }
  return integers.size() == reals.size() ? Value(integers) : Value(reals);
}

}  // namespace

Value ParseDefault(std::string_view text) {
  if (text == "None") return {};
  if (text == "True" || text == "False") return text == "True";
  if (text.starts_with('"')) return std::string(text.substr(1, text.size() - 2));
  if (text.starts_with('[')) return ParseDefaultList(text.substr(1, text.size() - 2));
  if (const auto integer = ParseNumber<int64_t>(text)) return *integer;
  if (const std::optional<Dtype> dtype = ParseDtype(text)) return *dtype;
  return ParseNumber<double>(text).value_or(0);
}

}  // namespace thaw::internal
