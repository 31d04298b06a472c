#include "thaw/check/run/arguments.h"

namespace thaw::check {

using internal::Type;

Value AsPassed(const internal::Parameter& parameter, const cases::Input& input, const Value& value,
               Backend backend) {
  if (parameter.type == Type::kDevice) return Device(backend);
  if (input.members) return Parted(std::get<TensorBase>(value), *input.members);
  const auto* place = std::get_if<int64_t>(&value);
  if (place == nullptr || !IsChoice(parameter.type)) return value;
  const std::string_view choice = parameter.choices[*place];
  if (parameter.type == Type::kDtype) return internal::ParseDtype(choice).value();
  return std::string(choice);
}

std::vector<Value> AsPassed(const internal::OpTable& op, const Call& call,
                            std::span<const Value> values, Backend backend) {
  std::vector<Value> passed;
  passed.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    passed.push_back(AsPassed(op.parameters[i], call.inputs[i], values[i], backend));
  }
  return passed;
}

void TakeNumbers(const internal::OpTable& op, std::span<const Value> passed,
                 std::span<Value> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const Type type = op.parameters[i].type;
    if (type == Type::kBool || type == Type::kInt || type == Type::kFloat) values[i] = passed[i];
  }
}

TensorBase AsComputed(const TensorBase& result, const cases::Output& output) {
  return output.is_number && result.defined() ? result.to(output.dtype) : result;
}

TensorBase NoOutput(const cases::Output& output) {
  return TensorBase::empty(output.sizes, output.dtype);
}

}  // namespace thaw::check
