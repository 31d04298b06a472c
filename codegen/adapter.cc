#include "thaw/codegen/adapter.h"

#include <algorithm>

#include "thaw/codegen/adapter_part.h"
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

// A kernel is given the axis counted from the first dimension, however the caller counted it.
std::string AxisFromFirst(const AdapterScope& scope, const std::string& given) {
  std::string rank;
  for (const std::string& tensor : scope.op.tensors()) {
    const Argument* argument = scope.op.FindArgument(tensor);
    if (!scope.op.HasAxis(tensor) || (argument != nullptr && argument->optional)) continue;
    const std::string name = scope.ParameterName(tensor);
    if (argument == nullptr || !argument->is_list) {
      rank = name + ".dim()";
      break;
    }
    rank = Concat({"(", name, ".empty() ? 0 : ", name, "[0].dim())"});
  }
  return Concat({given, " < 0 ? ", given, " + ", rank, " : ", given});
}

void DeclareIntegers(AdapterScope& scope) {
  for (const auto& [type, name, no_default] : scope.adapter.parameters) {
    const bool is_axis = scope.op.axis && scope.op.arguments[*scope.op.axis].name == name;
    if ((type != "int64_t" && !is_axis) || !scope.Uses(name)) continue;
    if (std::ranges::count(scope.op.decided, name, &spec::DecidedSize::name) > 0) continue;
    scope.wrapped.insert(name);
    std::string value = scope.ParameterName(name);
    if (is_axis) value = AxisFromFirst(scope, type == "int64_t" ? value : "*" + value);
    scope.locals.push_back(Concat({"const adapt::Size ", name, "(kOpName, ", value, ");"}));
  }
}

void DeclareStrings(AdapterScope& scope) {
  for (const Argument& argument : scope.op.arguments) {
    if (argument.type != Type::kString || !scope.Uses(argument.name)) continue;
    scope.wrapped.insert(argument.name);
    scope.locals.push_back(Concat({"const adapt::StringOperand ", argument.name, "(",
                                   scope.ParameterName(argument.name), ");"}));
  }
}

// The outputs must be declared first, so that they are written back before they are shortened.
void DeclareDecidedSizes(AdapterScope& scope) {
  for (int i = 0; i < std::ssize(scope.op.decided); ++i) {
    const std::string& name = scope.op.decided[i].name;
    scope.wrapped.insert(name);
    scope.locals.push_back(Concat({"adapt::DecidedSize ", name, "(kOpName, ", Quote(name), ", ",
                                   scope.ParameterName(name), ", ", scope.Device(), ");"}));
    std::vector<std::string> results;
    for (const spec::Result& result : scope.op.results) {
      if (scope.op.DecidedSizeOf(result.name) != i || scope.adapter.is_direct) continue;
      results.push_back("&" + scope.ParameterName(result.name));
    }
    scope.write_backs.push_back(
        Concat({name, ".Settle(", Quote(scope.adapter.role), ", {", Join(results), "});"}));
    if (scope.adapter.is_direct)
      scope.write_backs.push_back(Concat({scope.ParameterName(name), " = ", name, ";"}));
  }
}

std::string EmitServices(const AdapterScope& scope) {
  std::vector<std::string> lines;
  if (scope.Wants("stream")) {
    lines.emplace_back("const thaw::cuda::Stream stream = thaw::cuda::current_stream();");
  }
  if (scope.Wants("rng")) {
    const auto generator = std::ranges::find(scope.op.arguments, Type::kGenerator, &Argument::type);
    lines.push_back(
        "const adapt::RandomWords rng(" +
        (generator == scope.op.arguments.end() ? "thaw::default_generator()" : generator->name) +
        ");");
  }
  lines.push_back(EmitImports(scope.adapter.file, scope.source));
  return Lines(lines);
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

std::string AdapterScope::Parameters() const {
  return Join(Each(adapter.parameters,
                   [&](const CppParameter& parameter) {
                     return Concat(
                         {"[[maybe_unused]] ", parameter.type, " ", ParameterName(parameter.name)});
                   }),
              ",\n");
}

std::string AdapterScope::Device() const {
  if (adapter.is_direct) return "thaw::Device()";
  const auto tensors =
      Each(op.tensors(), [&](const std::string& x) { return "&" + ParameterName(x); });
  return Concat({"adapt::DeviceOf(", Enumerator(adapter.backend), ", {", Join(tensors), "})"});
}

void DeclareNames(AdapterScope& scope) {
  DeclareTensors(scope);
  DeclareIntegers(scope);
  DeclareStrings(scope);
  DeclareDecidedSizes(scope);
}

std::string EmitBody(const AdapterScope& scope, const std::string& call) {
  std::string viewed = Lines({Lines(scope.views), call});
  if (!scope.runs.empty()) {
    viewed = Fill(R"(
adapt::Runs thaw_runs({${tensors}});
do {
  ${call}
} while (thaw_runs.Next());)",
                  {{"tensors", Join(scope.runs)}, {"call", viewed}});
  } else if (scope.source.teardown) {
    // `teardown` may finish a result, so it comes before the write-backs.
    viewed = Fill("{\n  ${call}\n}", {{"call", viewed}});
  }
  return Lines({Lines(scope.locals), viewed, Lines(scope.write_backs)});
}

std::string EmitAdapter(const Adapter& adapter) {
  if (adapter.binding.python() != nullptr) return EmitPythonAdapter(adapter);
  // The call of each piece declares its own names, which leaves `setup` and `teardown` out here.
  const bool in_pieces = !adapter.binding.chunks.empty() && !adapter.is_direct;
  AdapterScope whole(adapter);
  PartOfAdapter around(adapter, {.context = true});
  AdapterScope& scope = in_pieces ? around.scope : whole;
  const std::string services = EmitServices(whole);
  DeclareNames(scope);
  const std::string call = in_pieces ? EmitPieces(adapter, scope) : EmitCall(scope);
  return Fill(R"(
${attributes}void ${name}(
    ${parameters}) {
  using scalar_t [[maybe_unused]] = ${type};
  [[maybe_unused]] constexpr std::string_view kOpName = "${op}";
  ${services}
  ${body}
}
)",
              {{"attributes", adapter.is_direct ? "[[gnu::always_inline, gnu::used]] inline " : ""},
               {"name", adapter.name},
               {"op", scope.op.name},
               {"parameters", scope.Parameters()},
               {"type", CppType(adapter.dtype)},
               {"services", services},
               {"body", EmitBody(scope, Lines({EmitContext(scope, whole.Wants("ctx")), call}))}});
}

}  // namespace thaw::codegen
