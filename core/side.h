#ifndef THAW_CORE_SIDE_H_
#define THAW_CORE_SIDE_H_

#include <cstdint>
#include <string_view>

namespace thaw {

// The two implementations of an op: the preserved one, and its replacement.
enum class Side : uint8_t { kLegacy, kNative };

constexpr std::string_view to_string(Side side) {
  return side == Side::kLegacy ? "legacy" : "native";
}

namespace internal {

inline constexpr Side kBothSides[] = {Side::kLegacy, Side::kNative};

// The type of an argument in a schema. A `Tensor[]` is a kTensor that is marked as a list.
enum class Type : uint8_t {
  kTensor,
  kBool,
  kInt,
  kFloat,
  kScalar,
  kInts,
  kGenerator,
  kBools,
  kFloats,
  kString,  // Also the types whose values are names, such as Dimname and Layout.
  kDtype,   // ScalarType.
  kDevice,
};

constexpr bool IsNumberList(Type type) {
  return type == Type::kInts || type == Type::kBools || type == Type::kFloats;
}

// Whether a declaration lists the values of such an argument.
constexpr bool IsChoice(Type type) { return type == Type::kString || type == Type::kDtype; }

// The values of a MemoryFormat.
inline constexpr std::string_view kMemoryFormats[] = {"contiguous_format", "preserve_format",
                                                      "channels_last", "channels_last_3d"};

// Where a call goes that has no tensor, and no argument that names a dtype or a device: to the CPU
// and to float32, as far as the op has them. `rows` are by backend, and there is at least one.
template <typename Rows>
const auto& UsualRow(const Rows& rows) {
  for (const auto& row : rows) {
    if (row.backend == rows[0].backend && row.dtype == decltype(row.dtype)::kFloat32) return row;
  }
  return rows[0];
}

// How an op finds its row: from its tensors' one dtype; from the dtype that its operands promote
// to; or from that, with float32 in place of bool and the integers.
enum class Promotion : uint8_t { kNone, kCommon, kFloating };

constexpr std::string_view to_string(Promotion promotion) {
  constexpr std::string_view kNames[] = {"none", "common", "floating"};
  return kNames[static_cast<int>(promotion)];
}

// The ways to call an op: f(x), x.f(), f_(x), x.f_() and f_out(out, x).
enum class Form : uint8_t { kFunction, kMethod, kInplace, kInplaceMethod, kOut };

inline constexpr Form kAllForms[] = {Form::kFunction, Form::kMethod, Form::kInplace,
                                     Form::kInplaceMethod, Form::kOut};

constexpr std::string_view to_string(Form form) {
  constexpr std::string_view kNames[] = {"function", "method", "inplace", "inplace_method", "out"};
  return kNames[static_cast<int>(form)];
}

}  // namespace internal
}  // namespace thaw

#endif  // THAW_CORE_SIDE_H_
