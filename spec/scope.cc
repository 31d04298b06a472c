// An op's names, as its expressions see them.

#include <algorithm>
#include <utility>

#include "thaw/spec/model.h"

namespace thaw::spec {
namespace {

// Of a scalar, or of a list's entries.
ValueType TypeOfNumbers(Type type) {
  if (type == Type::kBool || type == Type::kBools) return ValueType::kTruth;
  const bool is_whole = type == Type::kInt || type == Type::kInts || IsChoice(type);
  return is_whole ? ValueType::kInteger : ValueType::kReal;
}

}  // namespace

std::optional<std::vector<std::string>> Op::IndexedAxes(const std::string& tensor) const {
  const std::optional<Shape>& shape = ShapeOf(tensor);
  const bool is_result = FindArgument(tensor) == nullptr;
  if (!shape && (kind == Kind::kReduction || (kind == Kind::kCustom && !is_result))) {
    return std::nullopt;
  }
  std::vector<std::string> axes;
  for (const Extent& extent : shape.value_or(Shape())) {
    if (extent.kind == Extent::Kind::kEllipsis) continue;
    // A range lines up with an entry that is written as its end is.
    const bool is_name = extent.kind != Extent::Kind::kExpr ||
                         std::ranges::count(decided, extent.source.text, &DecidedSize::name) > 0;
    axes.push_back(is_name ? extent.source.text : to_string(extent.expr));
  }
  return axes;
}

Scope::Name Op::NameOfTensor(const std::string& tensor, Expr leaf) const {
  const auto in_every_row = [&](bool integral) {
    return !rows.empty() && std::ranges::all_of(rows, [&](const Row& row) {
      return internal::IsIntegral(DtypeOf(tensor, row.dtype)) == integral;
    });
  };
  const auto result = std::ranges::find(results, tensor, &Result::name);
  const bool is_fixed = result == results.end() || !result->dtype_argument;
  leaf.type = is_fixed && in_every_row(true) ? ValueType::kInteger : ValueType::kReal;
  return {.leaf = std::move(leaf),
          .is_floating = is_fixed && in_every_row(false),
          .axes = ShapeOf(tensor) ? IndexedAxes(tensor) : std::nullopt};
}

Scope Op::scope() const {
  Scope scope;
  for (int i = 0; i < std::ssize(arguments); ++i) {
    const Argument& argument = arguments[i];
    const Type type = argument.type;
    if (type == Type::kGenerator || type == Type::kDevice) continue;
    Expr leaf = {.operation = IsNumberList(type) ? Operation::kList : Operation::kScalar,
                 .type = TypeOfNumbers(type),
                 .reads = {.arguments = {argument.name}, .element = type == Type::kTensor},
                 .text = argument.name,
                 .index = i};
    if (type == Type::kTensor) {
      leaf.operation = argument.is_list ? Operation::kTensors : Operation::kElement;
      scope.names.push_back(NameOfTensor(argument.name, std::move(leaf)));
    } else {
      scope.names.push_back(
          {.leaf = std::move(leaf), .is_floating = type == Type::kFloat || type == Type::kFloats});
    }
    scope.names.back().optional = argument.optional;
  }
  for (int i = 0; i < std::ssize(symbols); ++i) {
    scope.names.push_back({{.operation = Operation::kSymbol,
                            .reads = {.size = true},
                            .text = symbols[i],
                            .index = i}});
  }
  return scope;
}

}  // namespace thaw::spec
