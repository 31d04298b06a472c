#include "thaw/codegen/signature.h"

#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Form;
using spec::Op;
using spec::Result;
using spec::Type;

std::string DefaultValue(const Argument& argument) {
  if (!argument.default_value) return "";
  const std::string& text = *argument.default_value;
  if (text == "None") return "std::nullopt";
  if (argument.type == Type::kBool) return internal::Lower(text);
  if (argument.type == Type::kInts) {
    return "{" + (text.starts_with('[') ? text.substr(1, text.size() - 2) : text) + "}";
  }
  return text;
}

std::string TupleOf(const std::string& type, size_t count) {
  if (count == 0) return "void";
  return count == 1 ? type : "std::tuple<" + Join(std::vector(count, type)) + ">";
}

}  // namespace

std::string ParameterList(const std::vector<CppParameter>& parameters, bool with_defaults) {
  return Join(Each(parameters, [&](const CppParameter& parameter) {
    const auto& [type, name, value] = parameter;
    return Concat({type, " ", name, with_defaults && !value.empty() ? " = " + value : ""});
  }));
}

std::string ParameterType(const Argument& argument) {
  // By Type: as it is, and with a `?`.
  constexpr std::pair<const char*, const char*> kTypes[] = {
      {"const Tensor&", ""},
      {"bool", "std::optional<bool>"},
      {"int64_t", "std::optional<int64_t>"},
      {"double", "std::optional<double>"},
      {"const thaw::Scalar&", "const std::optional<thaw::Scalar>&"},
      {"thaw::IntArrayRef", "const thaw::OptionalIntArrayRef&"},
      {"const thaw::Generator&", "const std::optional<thaw::Generator>&"}};
  const auto& [plain, optional] = kTypes[static_cast<int>(argument.type)];
  return argument.optional ? optional : plain;
}

std::string Unboxed(const Argument& argument, size_t index) {
  constexpr const char* kGetters[] = {"ToTensor", "ToBool", "ToInt",      "ToFloat",
                                      "ToScalar", "ToInts", "ToGenerator"};
  std::string value = Concat({"arguments.", kGetters[static_cast<int>(argument.type)], "(", index,
                              ", \"", argument.name, "\")"});
  if (argument.type == Type::kTensor) return "Tensor(" + value + ")";
  if (!argument.optional) return value;
  const std::string wrapper =
      argument.type == Type::kInts ? "thaw::OptionalIntArrayRef" : "std::optional";
  return Concat({"arguments.IsNone(", index, ") ? std::nullopt : ", wrapper, "(", value, ")"});
}

CppSignature::CppSignature(const Op& op, Form form, bool overloaded)
    : name(spec::NameOfForm(op.name, form)), is_method(spec::IsMethod(form)) {
  const bool makes_results = spec::FreeForm(form) == Form::kFunction && !op.results.empty();
  must_use = makes_results && op.outputs().size() == op.results.size();
  result =
      TupleOf(makes_results ? "Tensor" : "const Tensor&", op.results.size() + op.returned.size());
  if (form == Form::kOut) {
    for (const Result& out : op.results) parameters.push_back({"const Tensor&", out.name});
  }
  for (const Argument& argument : op.arguments) {
    const bool strict = overloaded && argument.type == Type::kBool && !argument.optional;
    // C++ has defaults only at the end.
    if (!argument.default_value) {
      for (CppParameter& earlier : parameters) earlier.default_value.clear();
    }
    parameters.push_back({strict ? "thaw::internal::StrictBool" : ParameterType(argument),
                          argument.name, DefaultValue(argument)});
  }
  if (is_method) parameters.erase(parameters.begin());
}

std::string CppSignature::Declaration() const {
  return Concat({must_use ? "[[nodiscard]] " : "", result, " ", name, "(",
                 ParameterList(parameters, /*with_defaults=*/true), is_method ? ") const" : ")"});
}

std::string CppSignature::Definition() const {
  return Concat({result, is_method ? " Tensor::" : " ", name, "(", ParameterList(parameters),
                 is_method ? ") const" : ")"});
}

CppSignature CppSignature::WithNumberFirst() const {
  CppSignature changed = *this;
  changed.parameters[0].type = "const thaw::Scalar&";
  return changed;
}

std::vector<CppParameter> AdapterParameters(const Op& op) {
  std::vector<CppParameter> parameters;
  parameters.reserve(op.results.size() + op.arguments.size() + op.symbols.size());
  for (const Result& result : op.results) {
    parameters.push_back({"const thaw::TensorBase&", result.name});
  }
  for (const Argument& argument : op.arguments) {
    std::string type = ParameterType(argument);
    if (argument.type == Type::kTensor) type = "const thaw::TensorBase&";
    if (argument.type == Type::kGenerator) type = "const thaw::Generator&";
    parameters.push_back({type, argument.name});
  }
  for (const std::string& symbol : op.symbols) parameters.push_back({"int64_t", symbol});
  for (const spec::DecidedSize& size : op.decided) parameters.push_back({"int64_t", size.name});
  return parameters;
}

}  // namespace thaw::codegen
