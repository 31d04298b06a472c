#include <algorithm>
#include <set>

#include "thaw/spec/forms.h"
#include "thaw/spec/read.h"
#include "thaw/spec/schema.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

Type ReadResultType(const SchemaItem& item) {
  if (item.suffix.empty() && item.base == "Tensor") return Type::kTensor;
  if (item.suffix.empty() && item.annotation.empty()) {
    if (item.base == "int" || item.base == "SymInt") return Type::kInt;
    if (item.base == "float") return Type::kFloat;
    if (item.base == "bool") return Type::kBool;
  }
  FailAt(item.at, {"a result cannot be of type ", item.base, item.suffix,
                   "; expected Tensor, int, float or bool"});
}

void ReadReturns(const Schema& schema, Op& op) {
  for (const SchemaItem& item : schema.returns) {
    const Type type = ReadResultType(item);
    if (item.annotation.empty()) {
      const std::string place = schema.returns.size() > 1 ? std::to_string(op.results.size()) : "";
      Result& result = op.results.emplace_back();
      result.name = item.name.empty() ? "out" + place : item.name;
      result.type = type;
      continue;
    }
    const auto source =
        std::ranges::find(schema.arguments, item.annotation, &SchemaItem::annotation);
    if (source == schema.arguments.end() || !source->suffix.empty()) {
      FailAt(item.at, {"expected an argument that is also Tensor(", item.annotation, ")"});
    }
    op.returned.push_back(source->name);
  }
  if (!op.results.empty() && !op.returned.empty()) {
    FailAt(schema.returns[0].at,
           {"expected either new tensors or written arguments as the results, got both"});
  }
  if (op.outputs().empty()) {
    FailAt(op.schema.at, {"expected a result or a Tensor(a!) argument; this op would do nothing"});
  }
}

bool StartsWithTensor(const Op& op) {
  return !op.arguments.empty() && op.arguments[0].is_one_tensor();
}

bool ReturnsTensors(const Op& op) {
  return !op.results.empty() &&
         std::ranges::count(op.results, Type::kTensor, &Result::type) == std::ssize(op.results);
}

void CheckNames(const Schema& schema, const Op& op) {
  CheckIdentifier({op.name, op.schema.at}, "an op");
  if (!schema.overload.empty()) {
    CheckIdentifier({"_" + schema.overload, op.schema.at}, "an overload");
  }
  std::set<std::string> names;
  const auto add = [&](const Text& name) {
    CheckIdentifier(name, "an argument or a result");
    if (!names.insert(name.text).second) {
      FailAt(name.at, {"two arguments or results are called \"", name.text,
                       "\"; an unnamed result is called out"});
    }
  };
  for (const SchemaItem& item : schema.arguments) add({item.name, item.at});
  for (size_t i = 0; i < op.results.size(); ++i) add({op.results[i].name, schema.returns[i].at});
}

void ReadForms(const Fields& fields, Op& op) {
  std::set<Form> asked;
  for (const Node& item : fields.List("variants")) {
    const Form form =
        ReadName(item, "variant", {Form::kFunction, Form::kMethod, Form::kInplace, Form::kOut});
    if ((form == Form::kMethod || form == Form::kInplace) && !StartsWithTensor(op)) {
      FailAt(item.at(), {"the ", form, " variant needs a Tensor as the first argument"});
    }
    if (form == Form::kInplace &&
        (op.results.size() != 1 || !ReturnsTensors(op) || op.arguments[0].mutated)) {
      FailAt(item.at(), {"the inplace variant needs an op that returns one new tensor"});
    }
    if (form == Form::kOut && !ReturnsTensors(op)) {
      FailAt(item.at(), {"the out variant needs an op that returns a new tensor, and no number"});
    }
    asked.insert(form);
  }
  if (asked.empty()) asked.insert(Form::kFunction);
  if (asked.contains(Form::kInplace) && asked.contains(Form::kMethod)) {
    asked.insert(Form::kInplaceMethod);
  }
  op.forms.assign(asked.begin(), asked.end());
}

void ReadOperator(const Node& node, Op& op) {
  const Text symbol = node.AsText("an operator");
  const std::vector<const Argument*> operands = OperatorOperands(op);
  if (operands.empty() || operands.size() > 2 || !StartsWithTensor(op) || op.results.size() != 1 ||
      !op.has(Form::kFunction)) {
    FailAt(symbol.at, {"an operator needs the function variant and one result; it takes a tensor "
                       "and at most one more argument, and any others need defaults"});
  }
  if (operands.size() == 1) {
    CheckKnown(symbol, "unary operator", {"-", "+", "~", "!"});
  } else {
    CheckKnown(symbol, "binary operator", {"+", "-", "*", "/", "%", "&", "|", "^"});
  }
  op.operator_symbol = symbol.text;
}

}  // namespace

void ReadSignature(const Fields& fields, Op& op) {
  op.schema = fields.Require("func").AsText("a schema, such as \"neg(Tensor self) -> Tensor\"");
  std::ranges::replace(op.schema.text, '\n', ' ');
  const Schema schema = ParseSchema(op.schema);
  op.name = schema.name;
  op.full_name = schema.full_name();
  for (const SchemaItem& item : schema.arguments) op.arguments.push_back(ReadArgument(item));
  ReadReturns(schema, op);
  CheckNames(schema, op);
  ReadForms(fields, op);
  if (const Node* doc = fields.Find("doc")) op.doc = doc->AsText("a description").text;
  if (const Node* symbol = fields.Find("operator")) ReadOperator(*symbol, op);
}

}  // namespace thaw::spec
