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

}  // namespace thaw::spec
