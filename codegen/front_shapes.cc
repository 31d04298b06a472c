#include "thaw/codegen/front_shapes.h"

#include <algorithm>

#include "thaw/codegen/cpp_expr.h"
#include "thaw/codegen/emit.h"
#include "thaw/codegen/front_leniency.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"
#include "thaw/spec/lists.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Extent;
using spec::Op;
using spec::Shape;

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

std::string Braced(IntArrayRef numbers) {
  return "{" + Join(Each(numbers, [](int64_t number) { return std::to_string(number); })) + "}";
}

std::string ListCheck(const Op& op, const spec::ListGroup& group) {
  const auto lists = Each(group.arguments, [&](int i) {
    return Fill(R"({"${x}", shapes::${x}, front::SizesOfEach(${x})})",
                {{"x", op.arguments[i].name}});
  });
  return Concat(
      {"front::CheckLists(thaw_shapes, {", Join(lists), "}, ", Braced(group.by_member), ");"});
}

}  // namespace

std::string SetExpressions(const std::optional<Shape>& shape) {
  std::vector<std::string> lines;
  for (const Extent& extent : shape.value_or(Shape())) {
    if (extent.kind != Extent::Kind::kExpr) continue;
    lines.push_back(
        Concat({"thaw_shapes.Set(", extent.variable, ", {", FrontInteger(extent.expr), "});"}));
  }
  return Lines(lines);
}

std::string ShapeChecks(const Op& op) {
  if (EmitShapes(op).empty()) return "";
  std::vector<std::string> given;
  if (op.axis) {
    const Argument& axis = op.arguments[*op.axis];
    given.push_back(Concat(
        {"thaw_shapes.SetAxis(", Quote(axis.name), axis.optional ? ", *" : ", ", axis.name, ");"}));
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
    if (!argument.shape || argument.is_list || IsFittedLate(argument)) continue;
    checks.push_back(
        Fill(R"(${test}thaw_shapes.CheckArgument("${x}", shapes::${x}, ${x}.sizes());)",
             {{"test", argument.optional ? "if (" + argument.name + ".defined()) " : ""},
              {"x", argument.name}}));
    const std::string expressions = SetExpressions(argument.shape);
    if (!expressions.empty()) computed.push_back(Lines({expressions, checks.back()}));
  }
  for (const spec::ListGroup& group : ListGroups(op)) {
    checks.push_back(ListCheck(op, group));
    const std::string expressions =
        Lines(Each(group.arguments, [&](int i) { return SetExpressions(op.arguments[i].shape); }));
    if (!expressions.empty()) computed.push_back(Lines({expressions, checks.back()}));
  }
  checks.push_back(LateFits(op));
  for (const auto& [variable, dims] : SizesOfNothing(op)) {
    checks.push_back(Concat({"thaw_shapes.SetIfUnset(", variable, ", ", Braced(dims), ");"}));
  }
  return Fill(R"(
std::array<front::ShapeSolver::Variable, ${count}> thaw_variables;
front::ShapeSolver thaw_shapes(kOp.name, thaw_variables);
${steps})",
              {{"count", std::to_string(op.shape_variables.size())},
               {"steps", Lines({Lines(given), Lines(checks), Lines(symbols), Lines(computed)})}});
}

std::string EmitShapes(const Op& op) {
  std::vector<std::string> tables;
  for (const std::string& tensor : op.tensors()) {
    const std::optional<Shape>& shape = op.ShapeOf(tensor);
    if (!shape) continue;
    std::vector<std::string> entries;
    for (const Extent& extent : *shape) {
      entries.push_back(Concat({"{", Enumerator(extent.kind), ", ", extent.variable, ", ",
                                Quote(extent.source.text),
                                extent.on_axis     ? ", true"
                                : extent.by_member ? ", false"
                                                   : "",
                                extent.by_member ? ", true}," : "},"}));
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

}  // namespace thaw::codegen
