// The call itself, with its workspaces before it and `ok` after it.

#include <algorithm>

#include "thaw/codegen/adapter_scope.h"
#include "thaw/codegen/condition.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;

std::string DeclareWorkspaces(const AdapterScope& scope) {
  return Lines(Each(scope.source.workspaces, [&](const spec::Workspace& workspace) {
    return Lines({"adapt::Workspace " + workspace.name + "(",
                  AtUsersLine("int64_t(", workspace.size, "),"),
                  "    " + scope.ParameterName(scope.op.tensors()[0]) + ".device());"});
  }));
}

std::string TestedCall(const AdapterScope& scope) {
  std::vector<std::string> lines = {
      AtUsersLine(scope.source.ok ? "auto status = " : "", scope.source.call, ";")};
  if (scope.source.ok) {
    lines.push_back(AtUsersLine("if (!(", *scope.source.ok, ")) {"));
    lines.push_back(scope.adapter.role == "ensures"
                        ? Concat({"  ", kHolds, " = false;\n}"})
                        : Concat({"  adapt::FailStatus(kOpName, ", Quote(scope.adapter.role),
                                  ", status, ", Quote(scope.source.ok->text), ");\n}"}));
  }
  // `setup` may have a status of its own.
  if (scope.source.ok && scope.source.setup)
    lines = {Fill("{\n  ${call}\n}", {{"call", Lines(lines)}})};
  // A kernel that takes thaw's tensors follows its stream and throws its errors. One that takes
  // pointers cannot.
  if (scope.adapter.backend != Backend::kCuda || scope.views.empty()) return Lines(lines);
  lines.emplace_back("adapt::CheckCudaLaunch();");
  if (scope.Uses("stream")) return Lines(lines);
  return Fill("adapt::OnDefaultStream([&] {\n  ${call}\n});", {{"call", Lines(lines)}});
}

}  // namespace

std::string EmitCall(const AdapterScope& scope) {
  return Lines({DeclareWorkspaces(scope), TestedCall(scope)});
}

}  // namespace thaw::codegen
