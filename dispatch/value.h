#ifndef THAW_DISPATCH_VALUE_H_
#define THAW_DISPATCH_VALUE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "thaw/core/dtype_info.h"
#include "thaw/core/generator.h"
#include "thaw/core/point.h"
#include "thaw/core/scalar.h"
#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/lists.h"

namespace thaw {

// An argument whose type is known only at run time. The first alternative is a schema's None. A
// `bool[]` is a Dims of zeros and ones.
using Value = std::variant<std::monostate, TensorBase, bool, int64_t, double, Dims, Generator,
                           Complex128, TensorList, std::vector<double>, std::string, Dtype, Device>;

namespace internal {

// NaN if `value` is not a real number.
inline Number AsNumber(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  if (const auto* integer = std::get_if<int64_t>(&value)) return *integer;
  const auto* real = std::get_if<double>(&value);
  return real == nullptr ? kNaN : *real;
}

// Likewise, for a real or a complex one.
inline Point AsPoint(const Value& value) {
  const auto* z = std::get_if<Complex128>(&value);
  return z == nullptr ? AsNumber(value) : Point(z->real, z->imag);
}

// A default as a schema has it, which its reader has checked: None, True, 256, 1e-5, [0, 1],
// float32, "mean". A string is all that stands between its quotes.
Value ParseDefault(std::string_view text);

// The entries of an `int[]`, for which one int may stand. Any other value has none.
inline IntArrayRef IntsOf(const Value& value) {
  if (const auto* one = std::get_if<int64_t>(&value)) return std::span(one, 1);
  const auto* several = std::get_if<Dims>(&value);
  return several == nullptr ? IntArrayRef() : IntArrayRef(*several);
}

// The length of a list of numbers, and one of its entries. None has no entries.
inline int64_t LengthOf(const Value& value) {
  const auto* reals = std::get_if<std::vector<double>>(&value);
  return reals != nullptr ? std::ssize(*reals) : std::ssize(IntsOf(value));
}

inline Number EntryOf(const Value& value, int64_t index) {
  const auto* reals = std::get_if<std::vector<double>>(&value);
  return reals != nullptr ? Number{(*reals)[index]} : static_cast<Number>(IntsOf(value)[index]);
}

}  // namespace internal
}  // namespace thaw

#endif  // THAW_DISPATCH_VALUE_H_
