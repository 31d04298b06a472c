// `setup` and `teardown`, which make and free `ctx`.

#include <algorithm>

#include "thaw/codegen/adapter_scope.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using spec::Text;
using spec::Use;

// For `create(&ctx)`: a ctx of the type that the function fills in.
std::string DeclareFilledContext(const Text& setup) {
  const std::string_view callee = spec::LeadingIdentifier(setup.text);
  std::string_view rest = internal::Trim(std::string_view(setup.text).substr(callee.size()));
  if (callee.empty() || !rest.starts_with('(')) return "";
  for (int index = 0; !rest.empty() && rest[0] != ')'; ++index) {
    const std::string_view argument =
        rest.substr(1, spec::FindOutsideBrackets(rest.substr(1), ",)"));
    if (internal::Trim(argument) == "&ctx") {
      return AtUsersLine(Concat({"auto ctx = adapt::BlankOutParameter<", index, ">("}),
                         {std::string(callee), setup.at}, ");");
    }
    rest.remove_prefix(argument.size() + 1);
  }
  return "";
}

}  // namespace

// `setup` gives ctx, assigns it, fills it in or declares it.
std::string EmitContext(const AdapterScope& scope) {
  std::vector<std::string> lines;
  if (scope.source.setup) {
    const std::vector<Use> uses = spec::FindUses(scope.source.setup->text);
    std::string before;
    if (scope.Wants("ctx") && std::ranges::count(uses, "ctx", &Use::name) == 0)
      before = "auto ctx = ";
    if (!uses.empty() && uses[0].name == "ctx" && uses[0].assigned) before = "auto ";
    lines.push_back(DeclareFilledContext(*scope.source.setup));
    lines.push_back(EmitStatements(scope, before, *scope.source.setup));
  }
  if (scope.source.teardown) {
    lines.push_back(Lines({"const adapt::Finally thaw_teardown([&] {",
                           AtUsersLine("", *scope.source.teardown, ";"), "});"}));
  }
  return Lines(lines);
}

}  // namespace thaw::codegen
