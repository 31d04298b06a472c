#include "thaw/dispatch/shadow/values.h"

#include <optional>

namespace thaw::internal::shadow {
namespace {

Value Box(const Scalar& scalar) {
  if (scalar.is_complex()) return scalar.to_complex();
  return scalar.is_integral() ? Value(scalar.to_int64()) : Value(static_cast<double>(scalar));
}

Value Box(std::string_view text) { return std::string(text); }

template <typename T>
Value Box(const T& value) {
  return value;
}

template <typename T>
Value Read(const void* address, bool optional) {
  if (!optional) return Box(*static_cast<const T*>(address));
  const auto& value = *static_cast<const std::optional<T>*>(address);
  return value ? Box(*value) : Value();
}

template <typename T>
Value ReadList(const void* address, bool optional) {
  using Entry = std::conditional_t<std::is_same_v<T, bool>, int64_t, T>;
  const auto* maybe = static_cast<const OptionalListRef<T>*>(address);
  if (optional && !*maybe) return {};
  const ListRef<T> list = optional ? **maybe : *static_cast<const ListRef<T>*>(address);
  std::vector<Entry> entries(list.begin(), list.end());
  if constexpr (std::is_same_v<T, bool>) {
    return Dims(entries);
  } else {
    return entries;
  }
}

Value PlaceOfChoice(const Value& value, const Parameter& parameter) {
  if (const auto* dtype = std::get_if<Dtype>(&value)) return parameter.PlaceOf(to_string(*dtype));
  const auto* text = std::get_if<std::string>(&value);
  return text == nullptr ? Value() : parameter.PlaceOf(*text);
}

// The types are those of AdapterParameters in codegen/signature.h.
Value Read(const void* address, const Parameter& parameter) {
  switch (parameter.type) {
    case Type::kTensor:
      return parameter.is_list || !static_cast<const TensorBase*>(address)->defined()
                 ? Value()
                 : *static_cast<const TensorBase*>(address);
    case Type::kDevice:
      return {};
    case Type::kString:
      return PlaceOfChoice(Read<std::string_view>(address, parameter.optional), parameter);
    case Type::kDtype:
      return PlaceOfChoice(Read<Dtype>(address, parameter.optional), parameter);
    case Type::kBools:
      return ReadList<bool>(address, parameter.optional);
    case Type::kFloats:
      return ReadList<double>(address, parameter.optional);
    case Type::kGenerator:
      return *static_cast<const Generator*>(address);
    case Type::kBool:
      return Read<bool>(address, parameter.optional);
    case Type::kInt:
      return Read<int64_t>(address, parameter.optional);
    case Type::kFloat:
      return Read<double>(address, parameter.optional);
    case Type::kScalar:
      return Read<Scalar>(address, parameter.optional);
    case Type::kInts:
      break;
  }
  if (!parameter.optional) return Dims(*static_cast<const IntArrayRef*>(address));
  const auto& list = *static_cast<const OptionalIntArrayRef*>(address);
  return list.has_value() ? Value(Dims(*list)) : Value();
}

}  // namespace

Operands OperandsOf(const ErasedCall& call) {
  Operands values;
  values.reserve(call.operands.size());
  for (const void* address : call.operands) {
    if (const Parameter* parameter = ParameterAt(call.op, values.size())) {
      if (parameter->is_list) {
        std::vector<Dims> sizes;
        for (const TensorBase& member : call.tensors(values.size()))
          sizes.emplace_back(member.sizes());
        values.members[values.size()] = cases::MembersOf(sizes);
      }
      values.push_back(Read(address, *parameter));
    } else if (values.size() < call.op.results.size()) {
      values.emplace_back(*static_cast<const TensorBase*>(address));
    } else {
      values.emplace_back(*static_cast<const int64_t*>(address));
    }
  }
  return values;
}

const Parameter* ParameterAt(const OpTable& op, size_t slot) {
  const size_t first = op.results.size();
  return slot >= first && slot - first < op.parameters.size() ? &op.parameters[slot - first]
                                                              : nullptr;
}

bool IsInput(const OpTable& op, const Operands& values, size_t slot) {
  return ParameterAt(op, slot) != nullptr && AsTensor(values[slot]) != nullptr;
}

bool IsOutput(const OpTable& op, const Operands& values, size_t slot) {
  return slot < op.results.size() || (IsInput(op, values, slot) && ParameterAt(op, slot)->mutated);
}

std::string_view NameAt(const OpTable& op, size_t slot) {
  return slot < op.results.size() ? op.results[slot] : ParameterAt(op, slot)->name;
}

}  // namespace thaw::internal::shadow
