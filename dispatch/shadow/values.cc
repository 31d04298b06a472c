#include "thaw/dispatch/shadow/values.h"

#include <optional>

namespace thaw::internal::shadow {
namespace {

Value Box(const Scalar& scalar) {
  if (scalar.is_complex()) return scalar.to_complex();
  return scalar.is_integral() ? Value(scalar.to_int64()) : Value(static_cast<double>(scalar));
}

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

// The types are those of AdapterParameters in codegen/signature.h.
Value Read(const void* address, const Parameter& parameter) {
  switch (parameter.type) {
    case Type::kTensor:
      return *static_cast<const TensorBase*>(address);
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
    default:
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
      values.push_back(Read(address, *parameter));
    } else if (call.is_tensor(values.size())) {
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

bool IsInput(const OpTable& op, size_t slot) {
  const Parameter* parameter = ParameterAt(op, slot);
  return parameter != nullptr && parameter->type == Type::kTensor;
}

bool IsOutput(const OpTable& op, size_t slot) {
  return slot < op.results.size() || (IsInput(op, slot) && ParameterAt(op, slot)->mutated);
}

std::string_view NameAt(const OpTable& op, size_t slot) {
  return slot < op.results.size() ? op.results[slot] : ParameterAt(op, slot)->name;
}

}  // namespace thaw::internal::shadow
