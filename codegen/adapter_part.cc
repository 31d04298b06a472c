#include "thaw/codegen/adapter_part.h"

#include <algorithm>

#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

spec::Binding PartOfBinding(spec::Binding binding, bool context) {
  auto& cpp = std::get<spec::CppSource>(binding.source);
  if (!context) {
    cpp.setup.reset();
    cpp.teardown.reset();
    return binding;
  }
  cpp.call.text.clear();
  cpp.ok.reset();
  cpp.workspaces.clear();
  binding.by_element.clear();
  const std::vector<spec::Use> uses = spec::UsesOf(cpp);
  const auto is_unused = [&](const std::string& name) {
    return std::ranges::count(uses, name, &spec::Use::name) == 0;
  };
  std::erase_if(binding.layout, [&](const auto& entry) { return is_unused(entry.first); });
  std::erase_if(binding.clobbers, is_unused);
  std::erase_if(binding.packed, [&](const spec::Packing& each) { return is_unused(each.name); });
  return binding;
}

}  // namespace

PartOfAdapter::PartOfAdapter(const Adapter& whole, Which which)
    : binding_(PartOfBinding(whole.binding, which.context)),
      adapter_{whole.file, whole.op,      binding_,    whole.name,
               whole.role, whole.backend, whole.dtype, whole.parameters},
      scope(adapter_) {}

std::string PartOfAdapter::Enter(const AdapterScope& outer,
                                 const std::map<std::string, std::string>& replaced,
                                 const std::string& body) const {
  const auto arguments = Each(adapter_.parameters, [&](const CppParameter& parameter) {
    const auto found = replaced.find(parameter.name);
    return found != replaced.end() ? found->second : AsSeenBy(outer, parameter.name);
  });
  return Fill(R"(
[&](${parameters}) {
  ${body}
}(${arguments});)",
              {{"parameters", scope.Parameters()},
               {"body", body},
               {"arguments", internal::Join(arguments)}});
}

std::string AsSeenBy(const AdapterScope& scope, const std::string& name) {
  const spec::Argument* argument = scope.op.FindArgument(name);
  const bool is_viewed = scope.Uses(name) && std::ranges::count(scope.op.tensors(), name) > 0 &&
                         (argument == nullptr || !argument->is_list) && scope.runs.empty() &&
                         scope.binding.by_element.empty();
  return is_viewed ? "static_cast<const thaw::TensorBase&>(" + name + ")"
                   : scope.ParameterName(name);
}

}  // namespace thaw::codegen
