#include "thaw/codegen/adapter.h"

#include <algorithm>

#include "thaw/codegen/adapter_scope.h"
#include "thaw/codegen/cpp_names.h"
#include "thaw/codegen/imports.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Type;

void DeclareIntegers(AdapterScope& scope) {
  for (const auto& [type, name, no_default] : scope.adapter.parameters) {
    if (type != "int64_t" || !scope.Uses(name)) continue;
    scope.wrapped.insert(name);
    scope.locals.push_back(
        Concat({"const adapt::Size ", name, "(kOpName, ", scope.ParameterName(name), ");"}));
  }
}

void DeclareServices(AdapterScope& scope) {
  if (scope.Wants("stream")) {
    scope.locals.emplace_back("const thaw::cuda::Stream stream = thaw::cuda::current_stream();");
  }
  if (scope.Wants("rng")) {
    const auto generator = std::ranges::find(scope.op.arguments, Type::kGenerator, &Argument::type);
    scope.locals.push_back(
        "const adapt::RandomWords rng(" +
        (generator == scope.op.arguments.end() ? "thaw::default_generator()" : generator->name) +
        ");");
  }
  scope.locals.push_back(EmitImports(scope.adapter.file, scope.source));
}

}  // namespace

bool AdapterScope::Uses(const std::string& name) const {
  return std::ranges::count(uses, name, &spec::Use::name) > 0;
}

bool AdapterScope::Wants(const std::string& name) const {
  return Uses(name) && std::ranges::count(adapter.parameters, name, &CppParameter::name) == 0;
}

std::string AdapterScope::ParameterName(const std::string& name) const {
  return wrapped.contains(name) ? "thaw_given_" + name : name;
}

std::string EmitAdapter(const Adapter& adapter) {
  AdapterScope scope(adapter);
  DeclareTensors(scope);
  DeclareIntegers(scope);
  DeclareServices(scope);
  const auto parameters = Each(adapter.parameters, [&](const CppParameter& parameter) {
    return Concat({"[[maybe_unused]] ", parameter.type, " ", scope.ParameterName(parameter.name)});
  });

  std::string call = Lines({Lines(scope.views), EmitContext(scope), EmitCall(scope)});
  if (!scope.runs.empty()) {
    call = Fill(R"(
adapt::Runs thaw_runs({${tensors}});
do {
  ${call}
} while (thaw_runs.Next());)",
                {{"tensors", Join(scope.runs)}, {"call", call}});
  }
  return Fill(R"(
void ${name}(
    ${parameters}) {
  using scalar_t [[maybe_unused]] = ${type};
  [[maybe_unused]] constexpr std::string_view kOpName = "${op}";
  ${locals}
  ${call}
  ${after}
}
)",
              {{"name", adapter.name},
               {"op", scope.op.name},
               {"parameters", Join(parameters, ",\n")},
               {"type", CppType(adapter.dtype)},
               {"locals", Lines(scope.locals)},
               {"call", call},
               {"after", Lines(scope.write_backs)}});
}

}  // namespace thaw::codegen
