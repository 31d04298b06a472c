// An op's names, as its expressions see them.

#include <algorithm>
#include <utility>

#include "thaw/spec/expr_build.h"
#include "thaw/spec/model.h"

namespace thaw::spec {
namespace {

// Of a scalar, or of a list's entries.
ValueType TypeOfNumbers(Type type) {
  if (type == Type::kBool || type == Type::kBools) return ValueType::kTruth;
  const bool is_whole = type == Type::kInt || type == Type::kInts || IsChoice(type);
  return is_whole ? ValueType::kInteger : ValueType::kReal;
}

Expr LeafOf(const Op& op, int place) {
  const Argument& argument = op.arguments[place];
  const Type type = argument.type;
  Expr leaf = {.operation = IsNumberList(type) ? Operation::kList : Operation::kScalar,
               .type = TypeOfNumbers(type),
               .reads = {.arguments = {argument.name}, .element = type == Type::kTensor},
               .text = argument.name,
               .index = place,
               .is_choice = IsChoice(type)};
  if (type == Type::kTensor)
    leaf.operation = argument.is_list ? Operation::kTensors : Operation::kElement;
  return leaf;
}

// See Scope::Name::of_members.
std::vector<Expr> OfMembers(const Op& op, const std::string& symbol) {
  for (int i = 0; op.member_symbols.contains(symbol) && i < std::ssize(op.arguments); ++i) {
    if (!op.arguments[i].is_list) continue;
    const Shape& shape = *op.arguments[i].shape;
    if (shape.size() == 1 && shape[0].source.text == symbol) return {LeafOf(op, i)};
    const std::optional<int> dim = DimensionOf(shape, symbol);
    if (dim && !op.HasAxis(op.arguments[i].name)) {
      const Expr distance = WholeNumber(std::abs(*dim), op.schema.at);
      return {LeafOf(op, i), *dim < 0 ? Build(Operation::kNegate, {distance}) : distance};
    }
    if (dim && shape.back().source.text == symbol) return {LeafOf(op, i), LeafOf(op, *op.axis)};
  }
  return {};
}

}  // namespace

std::optional<std::vector<std::string>> Op::IndexedAxes(const std::string& tensor) const {
  const std::optional<Shape>& shape = ShapeOf(tensor);
  const bool is_result = FindArgument(tensor) == nullptr;
  if (!shape && (kind == Kind::kReduction || (kind == Kind::kCustom && !is_result))) {
    return std::nullopt;
  }
  std::vector<std::string> axes;
  if (!is_result && FindArgument(tensor)->is_list) {
    const std::string& index = FindArgument(tensor)->list_index;
    axes.push_back(std::ranges::find(arguments, index, &Argument::list_index)->name + ".size()");
  }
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
  Scope::Name name = {.leaf = std::move(leaf),
                      .is_floating = is_fixed && in_every_row(false),
                      .axes = ShapeOf(tensor) ? IndexedAxes(tensor) : std::nullopt,
                      .is_list = result == results.end() && FindArgument(tensor)->is_list};
  if (name.leaf.operation == Operation::kTensors) name.axes->erase(name.axes->begin());
  return name;
}

Scope Op::scope() const {
  Scope scope;
  for (int i = 0; i < std::ssize(arguments); ++i) {
    const Argument& argument = arguments[i];
    const Type type = argument.type;
    if (type == Type::kGenerator || type == Type::kDevice) continue;
    if (type == Type::kTensor) {
      scope.names.push_back(NameOfTensor(argument.name, LeafOf(*this, i)));
    } else {
      scope.names.push_back({.leaf = LeafOf(*this, i),
                             .is_floating = type == Type::kFloat || type == Type::kFloats,
                             .choices = argument.choices});
    }
    scope.names.back().optional = argument.optional;
  }
  for (int i = 0; i < std::ssize(symbols); ++i) {
    scope.names.push_back({.leaf = {.operation = Operation::kSymbol,
                                    .reads = {.size = true},
                                    .text = symbols[i],
                                    .index = i},
                           .of_members = OfMembers(*this, symbols[i])});
  }
  return scope;
}

}  // namespace thaw::spec
