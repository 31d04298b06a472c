// `setup` and `teardown`, which make and free `ctx`: for each call or, under `keep`, for many.

#include <algorithm>
#include <map>

#include "thaw/codegen/adapter_part.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using spec::CppSource;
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

// `setup`, parted where `ctx` has come to be.
struct Setup {
  std::string declaration;
  std::string rest;
};

// `setup` gives ctx, assigns it, fills it in or declares it.
Setup PartSetup(const AdapterScope& scope, bool wants_ctx) {
  const Text& setup = *scope.source.setup;
  const std::vector<Use> uses = spec::FindUses(setup.text);
  const auto first = std::ranges::find(uses, "ctx", &Use::name);
  if (first == uses.end())
    return {EmitStatements(scope, wants_ctx ? "auto ctx = " : "", setup), ""};
  if (std::string filled = DeclareFilledContext(setup); !filled.empty()) {
    return {filled, EmitStatements(scope, "", setup)};
  }
  const std::string_view text = setup.text;
  size_t end = 0;
  while (end <= first->offset) {
    end += std::min(spec::FindOutsideBrackets(text.substr(end), ";"), text.size() - end) + 1;
  }
  const char* type = first == uses.begin() && first->assigned ? "auto " : "";
  return {EmitStatements(scope, type, {setup.text.substr(0, end - 1), setup.at}),
          end >= text.size() ? ""
                             : EmitStatements(scope, "", {setup.text.substr(end), setup.at + end})};
}

// What a plan was made for: the names under `keep`, and whatever else its own code reads.
std::vector<std::string> KeyOfPlan(const AdapterScope& scope, const AdapterScope& context) {
  std::vector<std::string> key = {scope.Device()};
  for (const CppParameter& parameter : scope.adapter.parameters) {
    const std::string& name = parameter.name;
    if (!context.Uses(name) && std::ranges::count(*scope.binding.keep, name) == 0) continue;
    if (std::ranges::count(scope.op.tensors(), name) > 0) {
      key.push_back("static_cast<const thaw::TensorBase&>(" + name + ")");
    } else if (const spec::Argument* argument = scope.op.FindArgument(name);
               argument == nullptr || argument->type != spec::Type::kGenerator) {
      key.push_back(scope.ParameterName(name));
    }
  }
  return key;
}

std::string EmitPlan(const AdapterScope& scope) {
  const CppSource& source = scope.source;
  PartOfAdapter context(scope.adapter, {.context = true});
  DeclareNames(context.scope);
  std::vector<std::string> shown;
  std::map<std::string, std::string> stand_ins;
  for (const std::string& name : scope.op.tensors()) {
    if (!context.scope.Uses(name)) continue;
    if (!scope.runs.empty()) {
      FailAt(source.setup->at, {"a `setup` that is kept cannot name the tensor ", name,
                                ", since the kernel is called once for each run or element"});
    }
    const auto reaches_memory = [&](const Use& use) {
      return use.name == name && (use.member.empty() || use.member == "data");
    };
    if (std::ranges::none_of(context.scope.uses, reaches_memory)) continue;
    const auto layout = scope.binding.layout.find(name);
    stand_ins[name] = Concat({"thaw_plan.stand_in(", shown.size(), ")"});
    shown.push_back(Concat(
        {"{", name, ", ", layout == scope.binding.layout.end() ? 0 : layout->second.pad, "}"}));
  }
  const Setup setup = PartSetup(context.scope, /*wants_ctx=*/true);
  const std::string make =
      Fill(R"(
${names}
${declaration}
auto thaw_kept = adapt::Keep(ctx);
{
  [[maybe_unused]] auto& ctx = *thaw_kept;
  ${rest}
}
return thaw_kept;)",
           {{"names", Lines({Lines(context.scope.locals), Lines(context.scope.views)})},
            {"declaration", setup.declaration},
            {"rest", setup.rest}});
  return Fill(R"(
static constinit adapt::PlanShelf thaw_shelf;
adapt::PlanLease thaw_plan(thaw_shelf, adapt::PlanKey(${key}), {${shown}});
const auto thaw_setup = [&] {
  return
      ${setup}
};
[[maybe_unused]] auto& ctx = thaw_plan.Context(thaw_setup, [=]([[maybe_unused]] auto& ctx) {
  ${teardown}
});
static const adapt::PlanShelf::Closer thaw_closer(thaw_shelf);)",
              {{"key", internal::Join(KeyOfPlan(scope, context.scope))},
               {"shown", internal::Join(shown)},
               {"setup", context.Enter(scope, stand_ins, make)},
               {"teardown", source.teardown ? EmitStatements(scope, "", *source.teardown) : ""}});
}

}  // namespace

std::string EmitContext(const AdapterScope& scope, bool wants_ctx) {
  if (scope.binding.keep) return EmitPlan(scope);
  const CppSource& source = scope.source;
  const Setup setup = source.setup ? PartSetup(scope, wants_ctx) : Setup();
  return Lines({setup.declaration, setup.rest,
                source.teardown ? Lines({"const adapt::Finally thaw_teardown([&] {",
                                         EmitStatements(scope, "", *source.teardown), "});"})
                                : ""});
}

}  // namespace thaw::codegen
