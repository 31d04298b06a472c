// An op's front, which checks the arguments, shapes the results and calls the routed adapter.

#include <algorithm>

#include "thaw/codegen/cpp_expr.h"
#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Expr;
using spec::Extent;
using spec::Kind;
using spec::Op;
using spec::Promotion;
using spec::Requirement;
using spec::Result;
using spec::Shape;
using spec::Type;

bool Broadcasts(const Op& op) { return op.kind != Kind::kCustom; }

// Gives the solver the expressions of a shape; empty if it has none.
std::string SetExpressions(const std::optional<Shape>& shape) {
  std::vector<std::string> lines;
  for (const Extent& extent : shape.value_or(Shape())) {
    if (extent.kind != Extent::Kind::kExpr) continue;
    lines.push_back(
        Concat({"thaw_shapes.Set(", extent.variable, ", {", FrontInteger(extent.expr), "});"}));
  }
  return Lines(lines);
}

std::string SymbolDefinition(const Op& op, size_t symbol) {
  return Concat({"const int64_t ", op.symbols[symbol], " = thaw_shapes.size(", symbol, ");"});
}

// Works out and defines the symbols that stand alone in no shape.
std::string Inferences(const Op& op) {
  std::vector<std::string> lines;
  for (size_t i = 0; i < op.inferences.size(); ++i) {
    const auto& [symbol, argument, entry, when, at_zero, at_one] = op.inferences[i];
    lines.push_back(
        Fill("${when}thaw_shapes.Infer(${symbol}, shapes::${x}, ${x}.sizes(), ${entry}, ${zero}, "
             "${one});",
             {{"when", when ? "if (" + FrontCondition(*when) + ") " : ""},
              {"symbol", std::to_string(symbol)},
              {"x", op.arguments[argument].name},
              {"entry", std::to_string(entry)},
              {"zero", FrontInteger(at_zero)},
              {"one", FrontInteger(at_one)}}));
    const bool is_last = i + 1 == op.inferences.size() || op.inferences[i + 1].symbol != symbol;
    if (is_last) lines.push_back(SymbolDefinition(op, symbol));
  }
  return Lines(lines);
}

std::string ShapeChecks(const Op& op) {
  if (EmitShapes(op).empty()) return "";
  std::vector<std::string> given;
  if (op.axis) {
    given.push_back(
        Fill(R"(thaw_shapes.SetAxis("${dim}", ${dim});)", {{"dim", op.arguments[*op.axis].name}}));
  }
  std::vector<std::string> symbols;
  for (size_t i = 0; i < op.shape_variables.size(); ++i) {
    const std::string& name = op.shape_variables[i];
    if (i < op.symbols.size()) {
      const auto inferences =
          std::ranges::count(op.inferences, static_cast<int>(i), &spec::Inference::symbol);
      if (inferences == 0) symbols.push_back(SymbolDefinition(op, i));
    } else if (op.FindArgument(name) != nullptr) {
      given.push_back(Concat({"thaw_shapes.Set(", i, ", {", name, "});"}));
    }
  }
  symbols.push_back(Inferences(op));
  std::vector<std::string> checks;
  std::vector<std::string> computed;
  for (const Argument& argument : op.arguments) {
    if (!argument.shape) continue;
    checks.push_back(Fill(R"(thaw_shapes.CheckArgument("${x}", shapes::${x}, ${x}.sizes());)",
                          {{"x", argument.name}}));
    const std::string expressions = SetExpressions(argument.shape);
    if (!expressions.empty()) computed.push_back(Lines({expressions, checks.back()}));
  }
  return Fill(R"(
std::array<front::ShapeSolver::Variable, ${count}> thaw_variables;
front::ShapeSolver thaw_shapes(kOp.name, thaw_variables);
${steps})",
              {{"count", std::to_string(op.shape_variables.size())},
               {"steps", Lines({Lines(given), Lines(checks), Lines(symbols), Lines(computed)})}});
}

std::string RequirementCheck(const Requirement& requirement, const Op& op) {
  const std::vector<const Expr*> variables = VariablesOf(requirement.condition);
  std::vector<std::string> pieces = {Quote(op.name + ": " + requirement.message)};
  for (const Expr* variable : variables) {
    const std::string label = variables.size() == 1 ? "" : to_string(*variable) + " = ";
    pieces.push_back(Quote((pieces.size() == 1 ? ", got " : ", ") + label));
    pieces.push_back(FrontNumber(*variable));
  }
  return "THAW_CHECK(" + FrontCondition(requirement.condition) + ",\n           " + Join(pieces) +
         ");";
}

// The shape of a reduction. It throws for a wrong `dim`.
std::string ReducedShape(const Op& op) {
  const Argument* dim = op.FindArgument("dim");
  const char* dims = dim == nullptr ? "std::nullopt" : "dim";
  if (dim != nullptr && dim->type == Type::kInt && dim->optional) {
    dims = "dim ? thaw::OptionalIntArrayRef(*dim) : std::nullopt";
  }
  return Concat({"front::ReducedShape(kOp.name, thaw_sizes, ", dims, ")"});
}

std::string RequirementChecks(const Op& op) {
  std::vector<std::string> lines = {""};
  for (const Requirement& requirement : op.requirements) {
    if (requirement.condition.reads.reduction) {
      lines[0] = Concat({"const int64_t ", kCount, " = ", ReducedShape(op), ".count();"});
    }
    lines.push_back(RequirementCheck(requirement, op));
  }
  return Lines(lines);
}

std::string ResultSizes(const Result& result, const Op& op) {
  if (result.shape) {
    return Fill(R"(thaw_shapes.ResultSizes("${x}", shapes::${x}))", {{"x", result.name}});
  }
  if (op.kind == Kind::kCustom) return "thaw::Dims()";
  if (op.kind != Kind::kReduction) return "thaw_sizes";
  return Concat({ReducedShape(op), ".sizes(",
                 op.FindArgument("keepdim") == nullptr ? "false" : "keepdim", ")"});
}

// The last field of a FrontOutput, unless the result has the row's dtype.
std::string ResultDtype(const Result& result) {
  if (result.dtype) return ", " + Enumerator(*result.dtype);
  std::string choices;
  for (const auto& [row, dtype] : result.dtype_by_row) {
    choices += Concat({"thaw_call.dtype() == ", Enumerator(row), " ? ", Enumerator(dtype), " : "});
  }
  return choices.empty() ? "" : ", " + choices + "thaw_call.dtype()";
}

// The Front of an op that promotes.
std::string Promoting(const Op& op, const std::string& parameters) {
  std::vector<std::string> tensors;
  std::vector<std::string> scalars;
  std::vector<std::string> given;
  std::vector<std::string> converted;
  for (const Argument& argument : op.arguments) {
    const std::string& name = argument.name;
    const bool is_tensor = argument.type == Type::kTensor;
    if (is_tensor) tensors.push_back(Concat({"{\"", name, "\", ", name, "}"}));
    if (argument.type == Type::kScalar) {
      scalars.push_back(Concat({"{kParameters[", given.size(), "], ", name, "}"}));
    }
    given.push_back(name);
    converted.push_back(is_tensor ? "thaw_promoter.Convert(" + name + ")" : name);
  }
  return Fill(R"(
static void Front(${parameters}) {
  front::Promoter thaw_promoter(kOp, ${out}, {${tensors}}, {${scalars}});
  if (thaw_promoter.is_idle()) return FrontOfRow(${out}, ${given});
  FrontOfRow(thaw_promoter.destination(), ${converted});
  thaw_promoter.Deliver();
})",
              {{"parameters", parameters},
               {"out", op.results[0].name},
               {"tensors", Join(tensors)},
               {"scalars", Join(scalars)},
               {"given", Join(given)},
               {"converted", Join(converted)}});
}

std::string AdapterArgument(const Argument& argument, const Op& op) {
  const bool several = std::ranges::count(op.arguments, Type::kTensor, &Argument::type) > 1;
  if (argument.type == Type::kTensor && Broadcasts(op) && several) {
    return "front::Expanded(" + argument.name + ", thaw_sizes)";
  }
  if (argument.type == Type::kGenerator && argument.optional) {
    return Concat({argument.name, " ? *", argument.name, " : thaw::default_generator()"});
  }
  return argument.name;
}

}  // namespace

std::string EmitShapes(const Op& op) {
  std::vector<std::string> tables;
  for (const std::string& tensor : op.tensors()) {
    const std::optional<Shape>& shape = op.ShapeOf(tensor);
    if (!shape) continue;
    std::vector<std::string> entries;
    for (const Extent& extent : *shape) {
      entries.push_back(Concat({"{", Enumerator(extent.kind), ", ", extent.variable, ", ",
                                Quote(extent.source.text), extent.on_axis ? ", true}," : "},"}));
    }
    // GCC 12 takes no initializer_list of these for a constant.
    tables.push_back(Fill(R"(
constexpr std::array<thaw::internal::ShapeEntry, ${count}> ${tensor} = {{
    ${entries}
}};)",
                          {{"tensor", tensor},
                           {"count", std::to_string(entries.size())},
                           {"entries", Lines(entries)}}));
  }
  if (tables.empty()) return "";
  return Paragraphs({"namespace shapes {", Lines(tables), "}  // namespace shapes"});
}

std::string EmitFront(const Op& op) {
  std::vector<std::string> parameters;
  std::vector<std::string> inputs;
  std::vector<std::string> computed;
  std::vector<std::string> outputs;
  std::vector<std::string> passed;
  std::vector<std::string> deliveries;
  for (const Result& result : op.results) {
    parameters.push_back("front::Destination " + result.name);
    outputs.push_back(Concat({"{\"", result.name, "\", ", result.name, ", ",
                              ResultSizes(result, op), ResultDtype(result), "}"}));
    computed.push_back(SetExpressions(result.shape));
    passed.push_back(result.name + ".get()");
    if (op.DecidedSizeOf(result.name) < 0) continue;
    computed.push_back(
        Fill(R"(const front::Room thaw_room_${x}(kOp, "${x}", ${x}, ${sizes}, thaw_inputs);)",
             {{"x", result.name}, {"sizes", ResultSizes(result, op)}}));
    deliveries.push_back("thaw_room_" + result.name + ".Deliver();");
  }
  for (const Argument& argument : op.arguments) {
    parameters.push_back(ParameterType(argument) + " " + argument.name);
    passed.push_back(AdapterArgument(argument, op));
    if (argument.type != Type::kTensor) continue;
    inputs.push_back(Concat({"{.name = \"", argument.name, "\", .tensor = ", argument.name,
                             argument.dtype ? ", .dtype = " + Enumerator(*argument.dtype) : "",
                             argument.mutated ? ", .mutated = true" : "", "},"}));
  }
  passed.insert(passed.end(), op.symbols.begin(), op.symbols.end());
  for (size_t i = 0; i < op.decided.size(); ++i) {
    passed.push_back(op.results[op.FirstResultOf(i)].name + ".get().size(0)");
  }

  const bool promotes = op.promotion != Promotion::kNone;

  return Fill(
      R"(
namespace front = thaw::internal;

static void ${function}(${parameters}) {
  const front::FrontInput thaw_inputs[] = {
      ${inputs}
  };
  const front::FrontCall thaw_call(kOp, thaw_inputs);
  ${shapes}
  ${broadcast}
  ${requirements}
  ${computed}
  thaw_call.Prepare({${outputs}}, /*follow_inputs=*/${follow});
  thaw_call.adapter<Adapter>()(${passed});
  ${deliveries}
}

${promoting})",
      {{"function", promotes ? "FrontOfRow" : "Front"},
       {"promoting", promotes ? Promoting(op, Join(parameters)) : ""},
       {"parameters", Join(parameters)},
       {"inputs", Lines(inputs)},
       {"shapes", ShapeChecks(op)},
       {"broadcast", Broadcasts(op)
                         ? "const thaw::Dims thaw_sizes = front::BroadcastSizes(kOp, thaw_inputs);"
                         : ""},
       {"requirements", RequirementChecks(op)},
       {"computed", Lines(computed)},
       {"outputs", Join(outputs)},
       {"follow", op.kind == Kind::kElementwise ? "true" : "false"},
       {"deliveries", Lines(deliveries)},
       {"passed", Join(passed)}});
}

}  // namespace thaw::codegen
