#include "thaw/spec/forms.h"

#include <algorithm>
#include <span>

#include "thaw/core/text.h"

namespace thaw::spec {

std::string NameOfForm(const std::string& op, Form form) {
  if (form == Form::kOut) return op + "_out";
  return FreeForm(form) == Form::kInplace ? op + "_" : op;
}

bool TakesNumberFirst(const Op& op) {
  return op.promotion != Promotion::kNone && op.has(Form::kFunction) && op.arguments.size() >= 2 &&
         std::ranges::all_of(std::span(op.arguments).first(2), [](const Argument& argument) {
           return argument.is_one_tensor() && !argument.dtype;
         });
}

std::vector<const Argument*> OperatorOperands(const Op& op) {
  std::vector<const Argument*> operands;
  operands.reserve(op.arguments.size());
  for (const Argument& argument : op.arguments) operands.push_back(&argument);
  while (!operands.empty() && operands.back()->default_value) operands.pop_back();
  return operands;
}

Reflection ReflectionOf(const Op& op) {
  if (op.operator_symbol == "+" || op.operator_symbol == "*") {
    return op.arguments[1].type == Type::kTensor ? Reflection::kNone : Reflection::kSwapped;
  }
  return TakesNumberFirst(op) ? Reflection::kNumberFirst : Reflection::kNone;
}

std::vector<std::string> OverloadKeys(const Op& op) {
  constexpr std::string_view kTypes[] = {"Tensor",  "bool",  "int",        "float",
                                         "Scalar",  "int[]", "Generator",  "bool[]",
                                         "float[]", "str",   "ScalarType", "Device"};
  std::vector<std::string> types;
  types.reserve(op.arguments.size());
  for (const Argument& argument : op.arguments) {
    types.push_back(internal::Concat({kTypes[static_cast<int>(argument.type)],
                                      argument.is_list ? "[]" : "", argument.optional ? "?" : ""}));
  }
  std::vector<std::string> keys;
  const auto add = [&](const std::string& name, const std::vector<std::string>& parameters) {
    keys.push_back(name + "(" + internal::Join(parameters) + ")");
  };
  for (const Form form : op.forms) {
    std::vector<std::string> parameters(form == Form::kOut ? op.results.size() : 0, "Tensor");
    parameters.insert(parameters.end(), types.begin() + (IsMethod(form) ? 1 : 0), types.end());
    add((IsMethod(form) ? "Tensor::" : "") + NameOfForm(op.name, form), parameters);
  }
  if (!op.operator_symbol.empty()) {
    add("operator" + op.operator_symbol,
        {types.begin(), types.begin() + std::ssize(OperatorOperands(op))});
  }
  if (TakesNumberFirst(op)) {
    types[0] = "Scalar";
    add(op.name, types);
  }
  return keys;
}

}  // namespace thaw::spec
