#include "thaw/codegen/signature.h"

#include "thaw/codegen/cpp_names.h"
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

// How each Type is spelled: as a parameter, as an optional one, and the getter of Arguments.
struct Spelling {
  const char* plain;
  const char* optional;
  const char* getter;
};
constexpr Spelling kSpellings[] = {
    {"const Tensor&", "const std::optional<Tensor>&", "ToTensor"},
    {"bool", "std::optional<bool>", "ToBool"},
    {"int64_t", "std::optional<int64_t>", "ToInt"},
    {"double", "std::optional<double>", "ToFloat"},
    {"const thaw::Scalar&", "const std::optional<thaw::Scalar>&", "ToScalar"},
    {"thaw::IntArrayRef", "const thaw::OptionalIntArrayRef&", "ToInts"},
    {"const thaw::Generator&", "const std::optional<thaw::Generator>&", "ToGenerator"},
    {"thaw::BoolArrayRef", "const thaw::OptionalBoolArrayRef&", "ToBools"},
    {"thaw::FloatArrayRef", "const thaw::OptionalFloatArrayRef&", "ToFloats"},
    {"std::string_view", "std::optional<std::string_view>", "ToString"},
    {"thaw::Dtype", "std::optional<thaw::Dtype>", "ToDtype"},
    {"thaw::Device", "std::optional<thaw::Device>", "ToDevice"}};
constexpr Spelling kListSpelling = {"const thaw::TensorList&", "", "ToTensors"};

const Spelling& SpellingOf(const Argument& argument) {
  return argument.is_list ? kListSpelling : kSpellings[static_cast<int>(argument.type)];
}

}  // namespace

std::string DefaultValue(const Argument& argument) {
  if (!argument.default_value) return "";
  const std::string& text = *argument.default_value;
  if (text == "None") return "std::nullopt";
  if (argument.type == Type::kString) return Quote(text.substr(1, text.size() - 2));
  if (argument.type == Type::kDtype) return Enumerator(internal::ParseDtype(text).value());
  if (argument.is_list || IsNumberList(argument.type)) {
    return "{" + internal::Lower(text.starts_with('[') ? text.substr(1, text.size() - 2) : text) +
           "}";
  }
  return argument.type == Type::kBool ? internal::Lower(text) : text;
}

namespace {

std::string TupleOf(const std::vector<std::string>& types) {
  if (types.empty()) return "void";
  return types.size() == 1 ? types[0] : "std::tuple<" + Join(types) + ">";
}

}  // namespace

std::string ParameterList(const std::vector<CppParameter>& parameters, bool with_defaults) {
  return Join(Each(parameters, [&](const CppParameter& parameter) {
    const auto& [type, name, value] = parameter;
    return Concat({type, " ", name, with_defaults && !value.empty() ? " = " + value : ""});
  }));
}

std::string ParameterType(const Argument& argument) {
  return argument.optional ? SpellingOf(argument).optional : SpellingOf(argument).plain;
}

std::string ResultType(const Result& result) {
  return result.type == Type::kTensor ? "Tensor" : kSpellings[static_cast<int>(result.type)].plain;
}

std::string Unboxed(const Argument& argument, size_t index) {
  std::string value =
      Concat({"arguments.", SpellingOf(argument).getter, "(", index, ", \"", argument.name, "\")"});
  if (argument.type == Type::kTensor && !argument.is_list) value = "Tensor(" + value + ")";
  if (IsNumberList(argument.type)) value = Concat({SpellingOf(argument).plain, "(", value, ")"});
  if (!argument.optional) return value;
  std::string wrapper = "std::optional";
  if (IsNumberList(argument.type)) {
    wrapper = std::string(SpellingOf(argument).plain).insert(std::size("thaw::") - 1, "Optional");
  }
  return Concat({"arguments.IsNone(", index, ") ? std::nullopt : ", wrapper, "(", value, ")"});
}

CppSignature::CppSignature(const Op& op, Form form, bool overloaded)
    : name(spec::NameOfForm(op.name, form)), is_method(spec::IsMethod(form)) {
  const bool makes_results = spec::FreeForm(form) == Form::kFunction && !op.results.empty();
  must_use = makes_results && op.outputs().size() == op.results.size();
  result = TupleOf(makes_results ? Each(op.results, ResultType)
                                 : std::vector<std::string>(op.results.size() + op.returned.size(),
                                                            "const Tensor&"));
  if (form == Form::kOut) {
    for (const Result& out : op.results) parameters.push_back({"const Tensor&", out.name});
  }
  for (const Argument& argument : op.arguments) {
    const bool strict = overloaded && argument.type == Type::kBool;
    const char* strict_type =
        argument.optional ? "thaw::internal::StrictOptionalBool" : "thaw::internal::StrictBool";
    // C++ has defaults only at the end.
    if (!argument.default_value) {
      for (CppParameter& earlier : parameters) earlier.default_value.clear();
    }
    parameters.push_back(
        {strict ? strict_type : ParameterType(argument), argument.name, DefaultValue(argument)});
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
    if (argument.type == Type::kTensor && !argument.is_list) type = "const thaw::TensorBase&";
    if (argument.type == Type::kGenerator) type = "const thaw::Generator&";
    parameters.push_back({type, argument.name});
  }
  for (const std::string& symbol : op.symbols) parameters.push_back({"int64_t", symbol});
  for (const spec::DecidedSize& size : op.decided) parameters.push_back({"int64_t", size.name});
  return parameters;
}

}  // namespace thaw::codegen
