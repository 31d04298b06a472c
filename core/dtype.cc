#include "thaw/core/dtype.h"

#include <string>
#include <utility>

#include "thaw/core/text.h"

namespace thaw {

std::string_view to_string(Dtype dtype) {
#define THAW_X(enumerator, type, name) name,
  static constexpr std::string_view kNames[] = {THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)};
#undef THAW_X
  const int number = static_cast<int>(dtype);
  return number < internal::kNumDtypes ? kNames[number] : "unknown";
}

std::optional<Dtype> internal::ParseDtype(std::string_view text) {
  static constexpr std::pair<std::string_view, Dtype> kAliases[] = {
      {"byte", Dtype::kUInt8},    {"char", Dtype::kInt8},      {"short", Dtype::kInt16},
      {"int", Dtype::kInt32},     {"long", Dtype::kInt64},     {"half", Dtype::kFloat16},
      {"float", Dtype::kFloat32}, {"double", Dtype::kFloat64},
  };
  const std::string lower = Lower(text);
  std::string_view name = lower;
  if (name.starts_with("torch.")) name.remove_prefix(name.find('.') + 1);
  for (const Dtype dtype : kAllDtypes) {
    if (name == to_string(dtype)) return dtype;
  }
  for (const auto& [alias, dtype] : kAliases) {
    if (name == alias) return dtype;
  }
  return std::nullopt;
}

}  // namespace thaw
