#include "thaw/python/generator/functions.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "thaw/codegen/cpp_names.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"
#include "thaw/spec/forms.h"

namespace thaw::python {
namespace {

using internal::Join;
using spec::Argument;
using spec::Form;
using spec::Op;
using spec::Type;

// A keyword of Python takes an underscore: `from_`.
std::string Spelled(const std::string& name) {
  // Python's keywords, less those that C++ has too.
  constexpr std::string_view kKeywords[] = {
      "False", "None",   "True",     "as",      "assert", "async",  "await",  "def",
      "del",   "elif",   "except",   "finally", "from",   "global", "import", "in",
      "is",    "lambda", "nonlocal", "pass",    "raise",  "with",   "yield"};
  return std::ranges::count(kKeywords, name) > 0 ? name + "_" : name;
}

// A written array has the type variable _Written, so that the caller gets its own type back.
std::string TypeOf(const Argument& argument, bool returned) {
  static const std::map<Type, std::string> names = {
      {Type::kTensor, "_Array"},        {Type::kBool, "bool"},
      {Type::kInt, "SupportsIndex"},    {Type::kFloat, "SupportsFloat"},
      {Type::kScalar, "SupportsFloat"}, {Type::kInts, "_Ints"},
      {Type::kGenerator, "Generator"},  {Type::kString, "str"},
      {Type::kDtype, "object"}};
  if (argument.is_list) return "Sequence[_Array]";
  return (returned ? "_Written" : names.at(argument.type)) + (argument.optional ? " | None" : "");
}

std::string TupleOf(const std::string& type, size_t count) {
  return count == 1 ? type : "tuple[" + Join(std::vector(count, type)) + "]";
}

std::string ResultClass(const Op& op) {
  std::string name = "_";
  for (const spec::Result& result : op.results) name += codegen::CamelCase(result.name);
  return name;
}

std::string ResultsOf(const std::string& type, const Op& op) {
  return op.results.size() < 2 ? type : ResultClass(op) + "[" + type + "]";
}

PythonSignature PlainSignature(const Op& op, Form form) {
  const bool is_method = spec::IsMethod(form);
  const bool in_place = spec::FreeForm(form) == Form::kInplace;
  const auto mutated = std::ranges::count(op.arguments, true, &Argument::mutated);
  PythonSignature signature;
  signature.result = op.results.empty() ? TupleOf("_Array", mutated) : ResultsOf("Tensor", op);
  for (const Argument& argument : op.arguments) {
    const bool first = &argument == op.arguments.data();
    const bool returned = in_place ? first : op.results.empty() && mutated == 1 && argument.mutated;
    if (returned) signature.result = first && is_method ? "Tensor" : "_Written";
    if (first && is_method) {
      signature.parameters.push_back({.name = "self", .type = "", .default_value = ""});
    } else {
      signature.parameters.push_back(
          {first && argument.name == "self" ? "x" : Spelled(argument.name),
           TypeOf(argument, returned) +
               (first && !in_place && spec::TakesNumberFirst(op) ? " | SupportsFloat" : ""),
           argument.default_value.value_or(""), argument.keyword_only});
    }
  }
  return signature;
}

// An optional argument may be left out even with no default. Those after it are then named.
std::optional<PythonSignature> Shortened(const Op& op, const PythonSignature& whole) {
  PythonSignature shorter{.parameters = {}, .result = whole.result};
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (op.arguments[i].optional && !op.arguments[i].default_value) continue;
    const bool after_gap = shorter.parameters.size() < i;
    shorter.parameters.emplace_back(whole.parameters[i]).keyword_only |= after_gap;
  }
  if (shorter.parameters.size() == whole.parameters.size()) return std::nullopt;
  return shorter;
}

// Any array that is a PyTorch tensor makes the new results PyTorch tensors: a signature for each.
std::vector<PythonSignature> WithTorch(const Op& op, const PythonSignature& signature) {
  std::vector<PythonSignature> all;
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    const bool is_list = signature.parameters[i].type.starts_with("Sequence");
    if (!is_list && !signature.parameters[i].type.starts_with("_Array")) continue;
    PythonSignature& with_torch = all.emplace_back(signature);
    with_torch.parameters[i].type = is_list ? "Sequence[_Torch]" : "_Torch";
    with_torch.result = ResultsOf("_Torch", op);
  }
  return all;
}

std::vector<PythonSignature> Signatures(const Op& op, Form form) {
  std::vector<PythonSignature> plain = {PlainSignature(op, form)};
  if (std::optional<PythonSignature> shorter = Shortened(op, plain[0])) plain.push_back(*shorter);
  if (form != Form::kFunction || !op.has(Form::kOut)) return plain;

  std::vector<PythonSignature> all;
  const std::string out = TupleOf("_Written", op.results.size());
  for (const PythonSignature& signature : plain) {
    if (op.has(Form::kFunction)) {
      all.emplace_back(signature).parameters.push_back({"out", "None", "None", true});
    }
    all.emplace_back(signature).parameters.push_back({"out", out, "", true});
    all.back().result = out;
  }
  return all;
}

class Functions {
 public:
  void Add(const std::string& name, const Op& op, Form form) {
    const Form free = spec::FreeForm(form);
    PythonFunction& function = by_name_[{form != free, name}];
    function.name = Spelled(name);
    function.op = spec::NameOfForm(op.name, free);
    function.is_method = form != free;
    const std::vector<PythonSignature> signatures = Signatures(op, form);
    const std::string heading =
        function.overloads.empty() ? "" : name + signatures[0].Print(/*typed=*/false);
    const std::string note = free == Form::kInplace ? "The result is written in place." : "";
    function.doc = codegen::Paragraphs({function.doc, codegen::Lines({heading, op.doc, note})});
    for (const PythonSignature& signature : signatures) {
      const bool makes_tensors =
          free == Form::kFunction && signature.result == ResultsOf("Tensor", op);
      if (makes_tensors) {
        std::ranges::copy(WithTorch(op, signature), std::back_inserter(function.overloads));
      }
      function.overloads.push_back(signature);
    }
  }

  void AddOperator(const Op& op) {
    static const std::map<std::string, std::string> unary = {
        {"-", "neg"}, {"+", "pos"}, {"~", "invert"}};
    static const std::map<std::string, std::string> binary = {
        {"+", "add"}, {"-", "sub"}, {"*", "mul"}, {"/", "truediv"},
        {"%", "mod"}, {"&", "and"}, {"|", "or"},  {"^", "xor"}};
    const std::vector<const Argument*> operands = spec::OperatorOperands(op);
    const std::map<std::string, std::string>& stems = operands.size() == 1 ? unary : binary;
    // C++ has no operator for these two, so no declaration names one.
    const bool is_pythons_own = op.name == "pow" || op.name == "abs";
    if (!is_pythons_own && !stems.contains(op.operator_symbol)) return;
    const std::string stem = (is_pythons_own ? op.name : stems.at(op.operator_symbol)) + "__";
    Op bare = op;
    bare.arguments.resize(operands.size());
    Add("__" + stem, bare, Form::kMethod);
    if (operands.size() == 1) return;
    if (op.has(Form::kInplace)) Add("__i" + stem, bare, Form::kInplaceMethod);
    const spec::Reflection reflection = spec::ReflectionOf(op);
    if (reflection == spec::Reflection::kNone) return;
    if (reflection == spec::Reflection::kNumberFirst) bare.arguments[1].type = Type::kScalar;
    Add("__r" + stem, bare, Form::kMethod);
    by_name_.at({true, "__r" + stem}).reflection = reflection;
  }

  std::vector<PythonFunction> List() const {
    std::vector<PythonFunction> all;
    all.reserve(by_name_.size());
    for (const auto& [key, function] : by_name_) all.push_back(function);
    return all;
  }

 private:
  std::map<std::pair<bool, std::string>, PythonFunction> by_name_;
};

}  // namespace

std::string PythonSignature::Print(bool typed) const {
  std::vector<std::string> parts;
  bool starred = false;
  for (const auto& [name, type, default_value, keyword_only] : parameters) {
    if (keyword_only && !std::exchange(starred, true)) parts.emplace_back("*");
    std::string& part = parts.emplace_back(type.empty() && !typed ? "self, /" : name);
    if (typed && !type.empty()) part += ": " + type;
    if (!default_value.empty()) part += (typed ? " = " : "=") + default_value;
  }
  return "(" + Join(parts) + ")" + (typed ? " -> " + result : "");
}

std::set<std::string> ResultClasses(const spec::Declarations& declarations) {
  std::set<std::string> classes;
  for (const Op* op : declarations.ops()) {
    if (op->results.size() < 2) continue;
    std::string text = "class " + ResultClass(*op) + "(NamedTuple, Generic[_Result]):";
    for (const spec::Result& result : op->results) text += "\n    " + result.name + ": _Result";
    classes.insert(text);
  }
  return classes;
}

std::vector<PythonFunction> ListFunctions(const spec::Declarations& declarations) {
  Functions functions;
  for (const Op* op : declarations.ops()) {
    for (Form form : op->forms) {
      if (form == Form::kOut && op->has(Form::kFunction)) continue;
      if (form == Form::kOut) form = Form::kFunction;  // `out` is a keyword of the function.
      functions.Add(spec::NameOfForm(op->name, form), *op, form);
    }
    functions.AddOperator(*op);
  }
  return functions.List();
}

}  // namespace thaw::python
