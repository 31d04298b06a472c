// An op's forms: the functions and methods of the API, which call its front.

#include <span>

#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"
#include "thaw/spec/tokens.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Form;
using spec::Op;
using spec::Result;
using spec::Text;

std::string NumberFirst(const OpInContext& context) {
  const Op& op = context.op;
  const auto others = Each(std::span(op.arguments).subspan(1), &Argument::name);
  return Fill(R"(
${signature} {
  const Tensor thaw_first = thaw::internal::AsOperand(::${internal}::kOp, ${first}, ${second});
  return ::${namespace}::${name}(thaw_first, ${others});
}
)",
              {{"signature", context.signature(Form::kFunction).WithNumberFirst().Definition()},
               {"internal", context.internal_namespace()},
               {"namespace", context.name_space},
               {"name", op.name},
               {"first", op.arguments[0].name},
               {"second", others[0]},
               {"others", Join(others)}});
}

std::string Tied(const std::vector<std::string>& names) {
  if (names.empty()) return "";
  return "return " + (names.size() == 1 ? names[0] : "{" + Join(names) + "}") + ";";
}

// What the front is given for an argument, which the form calls `name`.
std::string FrontArgument(const Op& op, const Argument& argument, const std::string& name) {
  if (argument.type == spec::Type::kTensor && argument.optional) {
    return name + ".value_or(Tensor())";
  }
  if (argument.fixed_length == 0) return name;
  return Concat({"thaw::internal::FixedLength{", Quote(op.name), ", ", Quote(name), ", ",
                 argument.fixed_length, argument.default_value == "[]" ? ", true" : "", "}(", name,
                 ")"});
}

// The body of a form that has kernels behind it. `self` is the first argument, or `*this`.
std::string CallFront(const OpInContext& context, Form form, std::vector<std::string> arguments) {
  const Op& op = context.op;
  std::vector<std::string> locals;
  std::vector<std::string> destinations;
  std::vector<std::string> returned;
  for (const Result& result : op.results) {
    const std::string& name = form == Form::kInplace ? arguments[0] : result.name;
    const char* maker = form == Form::kFunction ? "New" : form == Form::kOut ? "Out" : "InPlace";
    if (form == Form::kFunction) locals.push_back("Tensor " + name + ";");
    destinations.push_back(Concat({"thaw::internal::Destination::", maker, "(", name, ")"}));
    returned.push_back(
        result.type == spec::Type::kTensor
            ? name
            : Concat({"thaw::internal::NumberIn<", ResultType(result), ">(", name, ")"}));
  }
  for (const std::string& name : op.returned) {
    returned.push_back(name == op.arguments[0].name ? arguments[0] : name);
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = FrontArgument(op, op.arguments[i], arguments[i]);
  }
  arguments.insert(arguments.begin(), destinations.begin(), destinations.end());
  return Lines({Lines(locals),
                Concat({"::", context.internal_namespace(), "::Front(", Join(arguments), ");"}),
                Tied(returned)});
}

// The body of a form that calls the same form of another op.
std::string Forward(const OpInContext& context, const Text& call, Form form, bool is_method) {
  const Op& op = context.op;
  const std::string callee(spec::LeadingIdentifier(call.text));
  std::string outs;
  for (const Result& result : op.results) outs += form == Form::kOut ? result.name + ", " : "";
  return Lines({is_method ? "const Tensor& " + op.arguments[0].name + " = *this;" : "",
                Concat({"return ::", context.name_space, "::", spec::NameOfForm(callee, form), "(",
                        outs, call.text.substr(callee.size() + 1), ";"})});
}

}  // namespace

std::string EmitForms(const OpInContext& context) {
  const Op& op = context.op;
  std::vector<std::string> definitions;
  for (const Form form : op.forms) {
    const CppSignature signature = context.signature(form);
    std::vector<std::string> arguments = Each(op.arguments, &Argument::name);
    if (signature.is_method) arguments[0] = "*this";
    const Form free = spec::FreeForm(form);
    definitions.push_back(
        Fill(R"(
${signature} {
  ${body}
}
)",
             {{"signature", signature.Definition()},
              {"body", op.forward ? Forward(context, *op.forward, free, signature.is_method)
                                  : CallFront(context, free, arguments)}}));
  }
  if (TakesNumberFirst(op)) definitions.push_back(NumberFirst(context));
  return Paragraphs(definitions);
}

}  // namespace thaw::codegen
