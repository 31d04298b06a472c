#include "thaw/check/run/arguments.h"

#include <utility>

#include "thaw/core/promoted.h"
#include "thaw/dispatch/promotion.h"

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

cases::Input AsStored(const internal::OpTable& op, const Call& call, const Passing& passing,
                      size_t argument) {
  const cases::Settings& settings = passing.settings;
  const cases::Input& given = call.inputs[argument];
  const bool is_written =
      (IsInplace(passing.form) && argument == 0) || std::cmp_equal(argument, settings.alias);
  if (std::cmp_not_equal(argument, settings.promoted) || is_written || given.blank ||
      op.promotion == internal::Promotion::kNone || !op.parameters[argument].is_operand() ||
      !internal::IsConvertedByKernels(settings.stored) ||
      !internal::IsConvertedByKernels(call.dtype)) {
    return given;
  }
  const TensorBase stored = given.tensor()->to(settings.stored);
  internal::ResultType type(op);
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    const TensorBase* tensor = i == argument ? &stored : call.inputs[i].tensor();
    if (tensor != nullptr && op.parameters[i].is_operand()) type.Add(*tensor);
  }
  const bool is_same =
      Outcome{.outputs = {stored.to(call.dtype)}} == Outcome{.outputs = {*given.tensor()}};
  return is_same && type.Get() == call.dtype ? cases::Input{.value = stored} : given;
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
