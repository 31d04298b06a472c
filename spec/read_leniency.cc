// `promotion` and `accepts`: what the front takes besides the declared dtypes and shapes.

#include <algorithm>

#include "thaw/spec/read.h"

namespace thaw::spec {
namespace {

void CheckCanPromote(const Node& node, const Fields& fields, const Op& op) {
  if (op.kind != Kind::kElementwise || op.results.size() != 1 || op.outputs().size() != 1) {
    FailAt(node.at(),
           {"promotion needs an elementwise op that has one result and writes no argument"});
  }
  const Result& result = op.results[0];
  if (std::ranges::any_of(op.arguments, &Argument::is_list) || result.type != Type::kTensor) {
    FailAt(node.at(), {"promotion cannot go with a Tensor[] or a number as the result"});
  }
  if (!result.dtype_by_row.empty() || result.dtype_argument) {
    FailAt(node.at(), {"promotion cannot go with a result whose dtype varies under `types`"});
  }
  if (fields.Find("shapes") != nullptr) FailAt(node.at(), {"promotion cannot go with shapes"});
}

// Empty if nothing is in its way.
std::string_view ObstacleTo(Leniency leniency, const Argument& argument) {
  using enum Leniency;
  if (argument.optional) return "a tensor that is not optional";
  if (leniency == kEmpty && !argument.is_list) return "a Tensor[]";
  if (argument.mutated && leniency != kLarger && leniency != kScalar) {
    return "a tensor that the op only reads";
  }
  if (leniency == kEmpty) return "";
  if (leniency == kConvertible) {
    const bool is_integer = argument.dtype && internal::IsIntegral(*argument.dtype);
    return (argument.is_list ? !argument.dtype : is_integer)
               ? ""
               : "an integer dtype under `types`, or a Tensor[] that has none there";
  }
  if (argument.is_list || !argument.shape) return "a single tensor that is under `shapes`";
  const Shape& shape = *argument.shape;
  if (std::ranges::count(shape, Extent::Kind::kExpr, &Extent::kind) > 0) {
    return "a shape with no computed size";
  }
  if (leniency == kLarger && std::ranges::count(shape, Extent::Kind::kProduct, &Extent::kind) > 0) {
    return "a shape with no product in it";
  }
  if (leniency == kScalar &&
      std::ssize(shape) - std::ranges::count_if(shape, &Extent::is_variadic) != 1) {
    return "a shape that a vector has, such as [N] or [..., N]";
  }
  return "";
}

}  // namespace

void ReadPromotion(const Fields& fields, Op& op) {
  const Node* node = fields.Find("promotion");
  if (node == nullptr) return;
  if (node->is_map()) {
    const Fields own(*node, "a promotion", {"floating_if"});
    const Text condition = own.Require("floating_if").AsCode("a condition");
    op.promotion = Promotion::kCommon;
    op.floating_if = ParseExpr(condition, op.scope());
    CheckFrontCanCompute(*op.floating_if, /*may_count=*/false);
    if (condition.text.find("dtype_") != std::string::npos) {
      FailAt(condition.at, {"the dtype is not known until this condition is"});
    }
  } else {
    op.promotion =
        ReadName(*node, "promotion", {Promotion::kNone, Promotion::kCommon, Promotion::kFloating});
  }
  if (op.promotion != Promotion::kNone) CheckCanPromote(*node, fields, op);
}

void ReadAccepts(const Fields& fields, Op& op) {
  std::vector<std::string> tensors;
  for (const Argument& argument : op.arguments) {
    if (argument.type == Type::kTensor) tensors.push_back(argument.name);
  }
  for (const auto& [name, list] : fields.Entries("accepts", "a map from tensor to a list")) {
    if (op.kind != Kind::kCustom) FailAt(name.at, {"`accepts` needs kind: custom"});
    CheckKnown(name, "tensor argument", tensors);
    Argument& argument = *std::ranges::find(op.arguments, name.text, &Argument::name);
    for (const Node& item : list.AsList()) {
      const Leniency leniency = ReadName(item, "entry of `accepts`", kAllLeniencies);
      if (const std::string_view need = ObstacleTo(leniency, argument); !need.empty()) {
        FailAt(item.at(), {"`", leniency, "` needs ", need});
      }
      argument.accepts.insert(leniency);
    }
    if (argument.accepts.contains(Leniency::kBroadcast) &&
        argument.accepts.contains(Leniency::kLarger)) {
      FailAt(list.at(), {name.text, " cannot be both broadcast and larger"});
    }
  }
}

}  // namespace thaw::spec
