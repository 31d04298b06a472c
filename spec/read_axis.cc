#include <algorithm>
#include <span>

#include "thaw/spec/read.h"

namespace thaw::spec {
namespace {

bool IsVariadic(const Shape& shape) { return std::ranges::any_of(shape, &Extent::is_variadic); }

// Of those that end in a dimension of their own: the first with `...`, or else the first longest.
const Shape* FindModelShape(const std::vector<Shape*>& shapes) {
  const Shape* model = nullptr;
  for (const Shape* shape : shapes) {
    if (shape->empty() || shape->back().is_variadic()) continue;
    if (IsVariadic(*shape)) return shape;
    if (model == nullptr || shape->size() > model->size()) model = shape;
  }
  return model;
}

std::string_view TextOf(const Extent& extent) { return extent.source.text; }

void CheckCanFlatten(const Text& name, const Shape& model, const Op& op) {
  const auto is_stiff = [&](const Argument& argument) {
    return op.HasAxis(argument.name) && (argument.mutated || !argument.is_one_tensor());
  };
  if (model.size() != 2 || !IsVariadic(model) || std::ranges::any_of(op.arguments, is_stiff)) {
    FailAt(name.at, {"where ", name.text,
                     " is None the tensors are flattened, so each that has the axis must be a "
                     "Tensor that is only read, with a shape like [..., N]"});
  }
}

}  // namespace

void ReadAxis(const Node& node, Op& op) {
  const Text name = node.AsText("the name of an int argument");
  std::vector<std::string> candidates;
  std::vector<Shape*> shapes;
  for (Argument& argument : op.arguments) {
    if (argument.type == Type::kInt) candidates.push_back(argument.name);
    if (argument.shape) shapes.push_back(&*argument.shape);
  }
  for (Result& result : op.results) {
    if (result.shape) shapes.push_back(&*result.shape);
  }
  if (candidates.empty() ||
      (op.FindArgument(name.text) != nullptr && std::ranges::count(candidates, name.text) == 0)) {
    FailAt(name.at, {"`axis` must name an argument of type int, got \"", name.text, "\""});
  }
  CheckKnown(name, "int argument", candidates);
  if (op.kind != Kind::kCustom) FailAt(name.at, {"`axis` needs `shapes`, and kind: custom"});
  const auto has_as_size = [&](const Shape* shape) {
    return DimensionOf(*shape, name.text).has_value();
  };
  if (std::ranges::any_of(shapes, has_as_size)) {
    FailAt(name.at, {name.text, " cannot be both the axis and a size"});
  }
  const Shape* model = FindModelShape(shapes);
  if (model == nullptr) {
    FailAt(name.at,
           {"`axis` needs a shape that ends in the size of that dimension, as [..., N] does"});
  }
  for (Shape* shape : shapes) {
    if (shape->size() != model->size() || IsVariadic(*shape) != IsVariadic(*model) ||
        shape->back().is_variadic()) {
      continue;
    }
    const auto product = std::ranges::find(*shape, Extent::Kind::kProduct, &Extent::kind);
    if (product != shape->end()) {
      FailAt(
          product->source.at,
          {"the axis may lie among these dimensions, so write ... in place of ", product->entry()});
    }
    shape->back().on_axis = true;
  }
  const auto is_always_there = [&](const std::string& tensor) {
    const Argument* argument = op.FindArgument(tensor);
    return op.HasAxis(tensor) && (argument == nullptr || !argument->optional);
  };
  if (std::ranges::none_of(op.tensors(), is_always_there)) {
    FailAt(name.at, {"`axis` needs a tensor that is not optional to be an axis of"});
  }
  op.axis = static_cast<int>(op.FindArgument(name.text) - op.arguments.data());
  if (op.arguments[*op.axis].optional) CheckCanFlatten(name, *model, op);
  const Argument* keepdim = op.FindArgument("keepdim");
  if (keepdim == nullptr || keepdim->type != Type::kBool || keepdim->optional) return;
  for (Result& result : op.results) {
    result.may_keep_axis =
        result.type == Type::kTensor && result.shape &&
        std::ranges::equal(*result.shape, std::span(*model).first(model->size() - 1), {}, TextOf,
                           TextOf);
  }
}

}  // namespace thaw::spec
