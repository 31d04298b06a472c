#include "thaw/spec/mentions.h"

namespace thaw::spec {

std::vector<Use> UsesOf(const CppSource& source) {
  std::string code;
  for (const Text* part : source.parts()) code += part->text + "; ";
  return FindUses(code);
}

Mentions::Mentions(const std::string& name, const std::vector<Use>& uses) {
  for (const Use& use : uses) {
    if (use.name != name) continue;
    assigned |= use.assigned;
    subscripted |= use.subscripted;
    addressed |= use.addressed && use.member.empty();
    if (!use.member.empty()) members.insert(use.member);
    if (use.member != "stride") continue;
    const std::string_view digits =
        std::string_view(use.argument).substr(use.argument.starts_with('-') ? 1 : 0);
    if (!digits.empty() && digits.find_first_not_of("0123456789") == std::string_view::npos) {
      strides.insert(use.argument);
    } else {
      members.insert("strides");  // It could be any of them.
    }
  }
}

bool IsSingle(const Op& op, const std::string& tensor) {
  const Argument* argument = op.FindArgument(tensor);
  const bool is_result = argument == nullptr;
  if (!is_result && !argument->is_one_tensor()) return false;
  const std::optional<Shape>& shape = op.ShapeOf(tensor);
  if (shape) return shape->empty() && (is_result || op.kind == Kind::kCustom);
  const bool reduces_all = op.kind == Kind::kReduction && op.FindArgument("dim") == nullptr &&
                           op.FindArgument("keepdim") == nullptr;
  return is_result && (op.kind == Kind::kCustom || reduces_all);
}

}  // namespace thaw::spec
