// The call itself: its workspaces, the variables that it fills in, `ok`, and the loop over
// elements.

#include <algorithm>

#include "thaw/codegen/adapter_scope.h"
#include "thaw/codegen/call_sites.h"
#include "thaw/codegen/condition.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Text;
using spec::Use;

std::vector<Use> UsesIn(const std::optional<Text>& code) {
  return code ? spec::FindUses(code->text) : std::vector<Use>();
}

bool Names(const std::vector<Use>& uses, std::string_view name) {
  return std::ranges::count(uses, name, &Use::name) > 0;
}

std::string DeclareWorkspaces(const AdapterScope& scope) {
  const std::string device = "    " + scope.Device() + ");";
  return Lines(Each(scope.source.workspaces, [&](const spec::Workspace& workspace) {
    const auto& [name, size, type] = workspace;
    return Lines({type ? AtUsersLine("adapt::TypedWorkspace<", *type, "> " + name + "(kOpName,")
                       : "adapt::Workspace " + name + "(",
                  AtUsersLine("int64_t(", size, "),"), device});
  }));
}

std::string DeclareVariables(const AdapterScope& scope) {
  const Text& call = scope.source.call;
  std::vector<std::string> undeclared = scope.binding.variables;
  std::vector<std::string> lines;
  for (const CallSite& site : FindCallSites(call.text)) {
    for (size_t i = 0; i < site.arguments.size(); ++i) {
      const std::string_view argument = site.arguments[i];
      if (!argument.starts_with('&')) continue;
      const Text name = {std::string(spec::LeadingIdentifier(argument.substr(1))),
                         call.at + (argument.data() - call.text.data())};
      if (name.text.size() + 1 != argument.size() || std::erase(undeclared, name.text) == 0)
        continue;
      const std::string type =
          Concat({"adapt::ParameterOf<", i, ">(thaw_tag, ", site.function, ")"});
      lines.push_back(
          Lines({Concat({"#ifdef ", site.name}), AtUsersLine("int ", name, " = 0;"), "#else",
                 AtUsersLine("auto ", name,
                             " = adapt::BlankVariable([&](auto thaw_tag) -> decltype(" + type +
                                 ") { return {}; });"),
                 "#endif"}));
    }
  }
  return Lines(lines);
}

// Whether `ok` means by `status` the value of the call, and not something that the call fills in.
bool TestsStatus(const AdapterScope& scope) {
  return Names(UsesIn(scope.source.ok), "status") && scope.Wants("status") &&
         !spec::Mentions("status", spec::FindUses(scope.source.call.text)).addressed;
}

// Throws, with the values that `ok` has read from the kernel.
std::string Failure(const AdapterScope& scope) {
  if (scope.adapter.role == "ensures") return Concat({kHolds, " = false;"});
  std::vector<std::string> tested;
  const std::vector<Use> in_call = spec::FindUses(scope.source.call.text);
  for (const Use& use : scope.IsOnDevice() ? std::vector<Use>() : UsesIn(scope.source.ok)) {
    const bool is_single = scope.singles.contains(use.name);
    std::string value;
    if (use.name == "status" && TestsStatus(scope)) {
      value = R"(adapt::DescribeTested("returned status ", status, "returned a status"))";
    } else if (is_single || spec::Mentions(use.name, in_call).addressed) {
      value = Concat({"adapt::DescribeTested(", Quote("left " + use.name + " = "), ", ", use.name,
                      is_single ? ".value)" : ")"});
    }
    if (!value.empty() && std::ranges::count(tested, value) == 0) tested.push_back(value);
  }
  return Concat({"adapt::FailOk(kOpName, ", Quote(scope.adapter.role), ", {", Join(tested), "}, ",
                 Quote(scope.source.ok->text), ");"});
}

// A 0-dim tensor on a GPU has its `value` on the host.
std::string ReconcileSingles(const AdapterScope& scope) {
  std::vector<std::string> lines;
  for (const std::string& name : scope.op.outputs()) {
    if (scope.adapter.backend == Backend::kCuda && scope.singles.contains(name)) {
      lines.push_back(name + ".Reconcile();");
    }
  }
  return Lines(lines);
}

std::string TestedCall(const AdapterScope& scope) {
  const std::optional<Text>& ok = scope.source.ok;
  const std::string call =
      Lines({DeclareVariables(scope),
             EmitStatements(scope, TestsStatus(scope) ? "auto status = " : "", scope.source.call)});
  if (scope.IsOnDevice()) {
    return Lines({call, ok ? AtUsersLine("return bool(", *ok, ");") : "return true;"});
  }
  std::string done = Lines({call, ReconcileSingles(scope)});
  if (!ok) return done;
  // In a block, since `setup` may have a status of its own.
  return Fill(
      R"(
{
  ${call}
  ${test}
    ${failure}
  }
})",
      {{"call", done}, {"test", AtUsersLine("if (!(", *ok, ")) {")}, {"failure", Failure(scope)}});
}

// Device code gets plain numbers for thaw's own types, whose checks throw.
std::string DeviceCaptures(const AdapterScope& scope) {
  std::vector<std::string> captures = {"="};
  for (const auto& [type, name, no_default] : scope.adapter.parameters) {
    if (!scope.Uses(name)) continue;
    if (type == "int64_t") captures.push_back(Concat({name, " = ", scope.ParameterName(name)}));
    if (type == "const thaw::Scalar&") {
      captures.push_back(Concat({name, " = adapt::DeviceScalar<scalar_t>(", name, ")"}));
    }
  }
  return Join(captures);
}

std::string LoopOverElements(const AdapterScope& scope) {
  const std::vector<std::string> outputs = scope.op.outputs();
  std::vector<std::string> types;
  std::vector<std::string> parameters;
  std::vector<std::string> tensors;
  for (const std::string& name : scope.binding.by_element) {
    const bool written = std::ranges::count(outputs, name) > 0;
    types.push_back(Concat({written ? "adapt::WrittenElement<" : "adapt::ReadElement<",
                            ElementType(scope, name), ">"}));
    parameters.push_back(Concat({"[[maybe_unused]] ", types.back(), " ", name}));
    tensors.push_back(scope.ParameterName(name));
  }
  if (!scope.IsOnDevice()) {
    return Fill(R"(
adapt::${loop}<${types}>(${list}{${tensors}}, [&](${parameters}) {
  ${call}
});)",
                {{"loop", scope.adapter.is_direct ? "ForEachRawElement" : "ForEachElement"},
                 {"list", scope.adapter.is_direct ? "std::tuple" : ""},
                 {"types", Join(types)},
                 {"tensors", Join(tensors)},
                 {"parameters", Join(parameters)},
                 {"call", TestedCall(scope)}});
  }
  const bool tested = scope.source.ok.has_value();
  return Fill(R"(
const auto thaw_body = [${captures}] __device__(${parameters}) -> bool {
  ${call}
};
if (!adapt::LaunchForEachElement<${types}>({${tensors}}, ${tested}, thaw_body)) {
  ${failure}
})",
              {{"captures", DeviceCaptures(scope)},
               {"parameters", Join(parameters)},
               {"call", TestedCall(scope)},
               {"types", Join(types)},
               {"tensors", Join(tensors)},
               {"tested", tested ? "true" : "false"},
               {"failure", tested ? Failure(scope) : ""}});
}

std::string WholeCall(const AdapterScope& scope) {
  if (!scope.binding.by_element.empty()) return LoopOverElements(scope);
  // A kernel that takes thaw's tensors follows its stream and throws its errors. One that takes
  // pointers cannot.
  if (scope.adapter.backend != Backend::kCuda || scope.views.empty()) return TestedCall(scope);
  std::string call = Lines({TestedCall(scope), "adapt::CheckCudaLaunch();"});
  if (scope.Uses("stream")) return call;
  return Fill("adapt::OnDefaultStream([&] {\n  ${call}\n});", {{"call", call}});
}

}  // namespace

std::string EmitCall(const AdapterScope& scope) {
  return Lines({DeclareWorkspaces(scope), WholeCall(scope)});
}

}  // namespace thaw::codegen
