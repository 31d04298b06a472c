#include "thaw/cli/check/outline.h"

#include <nlohmann/json.hpp>

#include "thaw/core/json.h"
#include "thaw/core/text.h"
#include "thaw/spec/forms.h"

namespace thaw::cli {
namespace {

using internal::Concat;
using internal::Json;

Json OutlineOf(const spec::Expr& expr) {
  Json json = Json::array({expr.text});
  if (expr.operation == spec::Operation::kLiteral) {
    const spec::Literal& literal = expr.literal;
    return literal.is_exact() ? Json::array({"#fraction", literal.numerator, literal.denominator})
                              : Json::array({"#real", literal.as_double});
  }
  if (expr.operation == spec::Operation::kPart) return Json::array({"#part", expr.index});
  if (expr.Is(spec::OperationClass::kLeaf)) return Json::array({"#name", expr.text});
  if (expr.Is(spec::OperationClass::kMember)) json[0] = "." + expr.text;
  if (expr.Is(spec::OperationClass::kRanged)) json[0] = "#" + expr.text;
  for (const spec::Expr& operand : expr.operands) json.push_back(OutlineOf(operand));
  return json;
}

Json OutlineOf(const std::optional<spec::Shape>& shape) {
  if (!shape) return nullptr;
  Json json = Json::array();
  for (const spec::Extent& extent : *shape) {
    const bool is_computed = extent.kind == spec::Extent::Kind::kExpr;
    json.push_back({{"text", extent.source.text},
                    {"is_variadic", extent.is_variadic()},
                    {"on_axis", extent.on_axis},
                    {"by_member", extent.by_member},
                    {"expression", is_computed ? OutlineOf(extent.expr) : Json()}});
  }
  return json;
}

Json OutlineOf(const spec::Op& op, const spec::Argument& argument) {
  return {{"name", argument.name},
          {"is_tensor", argument.type == spec::Type::kTensor},
          {"chooses_row", &argument == op.RowChooser() ||
                              (argument.type == spec::Type::kTensor && !argument.dtype)},
          {"is_operand", argument.type == spec::Type::kTensor ||
                             (argument.type == spec::Type::kScalar && !argument.keyword_only)},
          {"mutated", argument.mutated},
          {"choices", argument.choices},
          {"shape", OutlineOf(argument.shape)}};
}

Json OutlineOf(const spec::Op& op, const spec::Result& result) {
  Json dtypes = Json::object();
  for (const spec::Row& row : op.rows)
    dtypes[Concat({row.dtype})] = Concat({result.DtypeIn(row.dtype)});
  const int decided = op.DecidedSizeOf(result.name);
  return {{"dtypes", dtypes},
          {"dtype_argument",
           result.dtype_argument ? Json(op.arguments[*result.dtype_argument].name) : Json()},
          {"number", result.type == spec::Type::kTensor
                         ? Json()
                         : Json(result.type == spec::Type::kFloat ? "float"
                                : result.type == spec::Type::kInt ? "int"
                                                                  : "bool")},
          {"decided", decided < 0 ? Json() : Json(op.decided[decided].name)},
          {"shape", OutlineOf(result.shape)}};
}

Json OutlineOf(const spec::Op& op) {
  Json json = {{"name", op.name},
               {"full_name", op.full_name},
               {"schema", op.schema.text},
               {"doc", op.doc},
               {"forwards", op.forward.has_value()},
               {"kind", to_string(op.kind)},
               {"promotes", op.promotion != spec::Promotion::kNone},
               {"promotes_to_float", op.promotion == spec::Promotion::kFloating},
               {"usual_dtype", op.rows.empty() ? "" : Concat({op.UsualRow().dtype})},
               {"axis", op.axis ? Json(op.arguments[*op.axis].name) : Json()}};
  for (const char* list : {"functions", "arguments", "results", "inferences", "parts"})
    json[list] = Json::array();
  for (const spec::Form form : op.forms) {
    json["functions"].push_back(spec::NameOfForm(
        op.name, form == spec::Form::kOut ? spec::Form::kFunction : spec::FreeForm(form)));
  }
  for (const spec::Argument& argument : op.arguments)
    json["arguments"].push_back(OutlineOf(op, argument));
  for (const spec::Result& result : op.results) json["results"].push_back(OutlineOf(op, result));
  for (const spec::Part& part : op.where) json["parts"].push_back(OutlineOf(part.expr));
  for (const spec::Inference& inference : op.inferences) {
    json["inferences"].push_back({{"symbol", op.symbols[inference.symbol]},
                                  {"argument", op.arguments[inference.argument].name},
                                  {"entry", inference.entry},
                                  {"when", inference.when ? OutlineOf(*inference.when) : Json()},
                                  {"at_zero", OutlineOf(inference.at_zero)},
                                  {"at_one", OutlineOf(inference.at_one)}});
  }
  return json;
}

}  // namespace

std::string Outline(const spec::Declarations& declarations, const std::string& plugin) {
  Json json = {{"plugin", plugin}, {"namespace", declarations.name_space}, {"ops", Json::array()}};
  for (const spec::Op* op : declarations.ops()) json["ops"].push_back(OutlineOf(*op));
  return internal::DumpJson(json);
}

}  // namespace thaw::cli
