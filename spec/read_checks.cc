#include <algorithm>

#include "thaw/core/dims.h"
#include "thaw/spec/inferences.h"
#include "thaw/spec/mentions.h"
#include "thaw/spec/read.h"
#include "thaw/spec/read_state.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

// Calls `set` with the tensor argument or the result that `name` names.
template <typename F>
void WithTensor(const Text& name, Op& op, const F& set) {
  CheckKnown(name, "tensor", op.tensors());
  for (Argument& argument : op.arguments) {
    if (argument.name == name.text) set(argument);
  }
  for (Result& result : op.results) {
    if (result.name == name.text) set(result);
  }
}

// Expressions are left unparsed, since they may use symbols that come later.
Shape ReadShape(const Node& node) {
  const std::vector<Node> items = node.AsList();
  if (std::ssize(items) > kMaxRank)
    FailAt(node.at(), {"a shape is past the limit of ", kMaxRank, " dimensions"});
  Shape shape;
  for (const Node& item : items) {
    Extent& extent = shape.emplace_back();
    extent.source = item.AsCode("a symbol, a size or ...");
    std::string& text = extent.source.text;
    if (text == internal::kEllipsis) {
      extent.kind = Extent::Kind::kEllipsis;
    } else if (text.starts_with(internal::kEllipsis)) {
      extent.kind = Extent::Kind::kProduct;
      text.erase(0, std::size(internal::kEllipsis) - 1);
    } else if (!IsIdentifierStart(text[0]) || LeadingIdentifier(text) != text) {
      extent.kind = Extent::Kind::kExpr;
    }
    if (std::ranges::count_if(shape, &Extent::is_variadic) > 1) {
      FailAt(item.at(), {"expected at most one ... in a shape"});
    }
  }
  return shape;
}

// Records the symbols of an input's shape in `op`, and every kind of name in `seen`.
void DeclareSymbols(const Shape& shape, Op& op, std::map<std::string, Extent::Kind>& seen) {
  for (const Extent& extent : shape) {
    if (extent.kind == Extent::Kind::kExpr) continue;
    const Text& name = extent.source;
    const auto [entry, is_new] = seen.emplace(name.text, extent.kind);
    if (entry->second != extent.kind) {
      FailAt(name.at, {"expected ", name.text, " to be written with ... everywhere, or nowhere"});
    }
    if (!is_new || extent.kind == Extent::Kind::kEllipsis) continue;
    CheckIdentifier(name, "a shape symbol");
    if (op.FindArgument(name.text) != nullptr || std::ranges::count(op.tensors(), name.text) > 0) {
      FailAt(name.at,
             {"expected a new name or an int argument as a shape symbol, got \"", name.text, "\""});
    }
    op.symbols.push_back(name.text);
  }
}

void FinishShape(Shape& shape, const Scope& scope, const std::map<std::string, Extent::Kind>& seen,
                 Op& op) {
  std::vector<std::string>& variables = op.shape_variables;
  for (Extent& extent : shape) {
    const std::string& text = extent.source.text;
    if (IsDecided(op, text)) continue;
    extent.variable = static_cast<int>(std::ranges::find(variables, text) - variables.begin());
    if (extent.variable == std::ssize(variables)) variables.push_back(text);
    if (extent.kind == Extent::Kind::kExpr) {
      extent.expr = ParseExpr(extent.source, scope);
      CheckFrontCanCompute(extent.expr, /*may_count=*/false);
      continue;
    }
    const auto found = seen.find(text);
    if (found == seen.end() || found->second != extent.kind) {
      FailAt(extent.source.at, {"expected ", extent.entry(),
                                " to be in an argument's shape too; nothing gives it a value, and "
                                "it has no `capacity` for a kernel to decide it within"});
    }
  }
}

void CheckNumbersAreSingle(const Op& op) {
  const bool has_tensors = std::ranges::count(op.arguments, Type::kTensor, &Argument::type) > 0;
  for (const Result& result : op.results) {
    if (result.type == Type::kTensor || IsSingle(op, result.name)) continue;
    if (!result.shape && !has_tensors) continue;
    FailAt(op.schema.at,
           {result.name, " is a number, so it can have no dimensions; expected kind: ",
            "custom, or a reduction with no dim"});
  }
}

void ReadShapes(const Fields& fields, Op& op) {
  for (const auto& [name, value] : fields.Entries("shapes", "a map from tensor to shape")) {
    WithTensor(TakeListIndex(name, op), op,
               [&value](auto& tensor) { tensor.shape = ReadShape(value); });
  }
  CheckNumbersAreSingle(op);
  FinishLists(op);
  if (const Node* axis = fields.Find("axis")) ReadAxis(*axis, op);
  std::map<std::string, Extent::Kind> seen;
  for (const Argument& argument : op.arguments) {
    if (argument.type == Type::kInt && !argument.optional) {
      seen[argument.name] = Extent::Kind::kSymbol;
    }
  }
  for (const Argument& argument : op.arguments) {
    if (argument.shape) DeclareSymbols(*argument.shape, op, seen);
  }
  const std::vector<Text> inferred = NewNamesInSizes(op);
  for (const Text& name : inferred) DeclareSymbols({{.source = name, .expr = {}}}, op, seen);
  const Scope scope = op.scope();
  op.shape_variables = op.symbols;
  for (Argument& argument : op.arguments) {
    if (argument.shape) FinishShape(*argument.shape, scope, seen, op);
  }
  ReadDecidedSizes(fields, op);
  for (Result& result : op.results) {
    if (result.shape) FinishShape(*result.shape, scope, seen, op);
  }
  FindInferences(inferred, op);
}

Requirement ReadRequirement(const Node& node, const Op& op) {
  Requirement requirement;
  if (node.is_map()) {
    const Fields fields(node, "a requirement", {"that", "message"});
    requirement.source = fields.Require("that").AsCode("a condition");
    requirement.message = fields.Require("message").AsText("a message").text;
  } else {
    requirement.source = node.AsCode("a condition");
    requirement.message = "requires " + requirement.source.text;
  }
  requirement.condition = ParseExpr(requirement.source, op.scope());
  CheckFrontCanCompute(requirement.condition, /*may_count=*/op.kind == Kind::kReduction);
  return requirement;
}

// A float has the row's dtype, unless that is no real floating one.
void TypeNumber(Result& result) {
  if (result.type == Type::kInt) result.dtype = Dtype::kInt64;
  if (result.type == Type::kBool) result.dtype = Dtype::kBool;
  for (const Dtype row : internal::kAllDtypes) {
    if (result.type != Type::kFloat) break;
    if (is_complex(row)) result.dtype_by_row[row] = internal::PartDtype(row);
    if (internal::IsIntegral(row)) result.dtype_by_row[row] = Dtype::kFloat64;
  }
}

int ReadChooser(const Node& node, const Op& op) {
  const Text name = node.AsText("the name of a ScalarType? argument");
  const Argument* chooser = op.FindArgument(name.text);
  if (chooser == nullptr || chooser->type != Type::kDtype || !chooser->optional) {
    FailAt(name.at, {"expected the name of a ScalarType? argument, got \"", name.text, "\""});
  }
  return static_cast<int>(chooser - op.arguments.data());
}

void ReadTypes(const Fields& fields, Op& op) {
  for (Result& result : op.results) TypeNumber(result);
  for (const auto& [name, value] : fields.Entries("types", "a map from tensor to dtype")) {
    const auto result = std::ranges::find(op.results, name.text, &Result::name);
    if (result != op.results.end() && !value.is_map()) {
      result->dtype_by_row.clear();
      const Argument* chooser = op.FindArgument(value.AsText("a dtype").text);
      if (chooser != nullptr && chooser->type == Type::kDtype && result->type == Type::kTensor) {
        if (chooser != op.RowChooser()) result->dtype_argument = chooser - op.arguments.data();
        continue;
      }
    }
    if (result == op.results.end() || !value.is_map()) {
      WithTensor(name, op, [&value](auto& tensor) { tensor.dtype = ReadDtype(value); });
      continue;
    }
    for (const auto& [rows, dtype] :
         value.AsEntries("a map from the row's dtype to the result's")) {
      if (rows.text == "chosen_by") {
        result->dtype_argument = ReadChooser(dtype, op);
        continue;
      }
      for (const Dtype row : ReadDtypes(Node::Of(rows)))
        result->dtype_by_row[row] = ReadDtype(dtype);
    }
  }
  // Promotion casts a result, and one that varies may be of the right dtype in some calls.
  if (op.has(Form::kInplace) && op.arguments[0].dtype != op.results[0].dtype &&
      fields.Find("promotion") == nullptr) {
    FailAt(fields.Require("types").at(), {"the inplace variant needs ", op.arguments[0].name,
                                          " and ", op.results[0].name, " to have one dtype"});
  }
}

void CheckReductionArguments(const Op& op) {
  const Argument* dim = op.FindArgument("dim");
  if (dim != nullptr && dim->type != Type::kInts && dim->type != Type::kInt) {
    FailAt(op.schema.at, {"expected a reduction's dim to be an int or a list of them"});
  }
  const Argument* keepdim = op.FindArgument("keepdim");
  if (keepdim != nullptr && (keepdim->type != Type::kBool || keepdim->optional)) {
    FailAt(op.schema.at, {"expected a reduction's keepdim to be a bool"});
  }
}

}  // namespace

void ReadChecks(const Fields& fields, Op& op) {
  op.kind = Kind::kCustom;
  if (fields.Find("kind") != nullptr || fields.Find("shapes") == nullptr) {
    op.kind = ReadName(fields.Require("kind"), "kind",
                       {Kind::kElementwise, Kind::kReduction, Kind::kRandom, Kind::kCustom});
  }
  if (op.kind == Kind::kReduction) CheckReductionArguments(op);
  ReadTypes(fields, op);
  ReadChoices(fields, op);
  ReadPromotion(fields, op);
  ReadShapes(fields, op);
  ReadAccepts(fields, op);
  if (op.axis) CheckAxisLeavesDecidedSizes(op);
  for (const Node& item : fields.List("requires")) {
    fields.Try([&] { op.requirements.push_back(ReadRequirement(item, op)); });
  }
  for (const auto& [dtypes, hint] : fields.Entries("hints", "a map from dtype to advice")) {
    for (const Dtype dtype : ReadDtypes(Node::Of(dtypes))) {
      op.hints[dtype] = hint.AsText("advice").text;
    }
  }
}

}  // namespace thaw::spec
