#include <string>
#include <vector>

#include "thaw/codegen/cpp_names.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"
#include "thaw/th_shim/generator/families.h"
#include "thaw/th_shim/generator/sources.h"

namespace thaw::th_shim {
namespace {

using codegen::Each;
using codegen::Fill;
using internal::Concat;
using internal::Join;

struct Definition {
  std::string prototype;
  std::string body;
};

bool IsThc(const Function& function) { return function.row.backend == Backend::kCuda; }

std::string Prototype(const Function& function) {
  std::vector<std::string> parameters;
  if (IsThc(function)) parameters.emplace_back("THCState* state");
  for (const Parameter& parameter : function.parameters) {
    if (!parameter.type.empty()) parameters.push_back(parameter.type + " " + parameter.name);
  }
  return Concat({function.result_type, " ", function.name, "(", Join(parameters), ")"});
}

// The build checks each of TH's against the type of the preserved function.
Definition Routed(const Function& function, size_t op) {
  const auto pass = [](const Parameter& parameter) {
    return parameter.type.empty() ? "GeneratorOf(state)" : parameter.name;
  };
  constexpr std::string_view kOnGpu = R"(
static_cast<void>(state);
return CallOnGpu<${result}>(kEntry, ${operands});)";
  constexpr std::string_view kOnCpu = R"(
static_assert(std::is_same_v<decltype(${name}), decltype(legacy_${name})>);
return Call(kEntry, legacy_${name}, ${operands});)";
  return {Prototype(function),
          Fill(R"(
static constexpr Slot kSlots[] = {${slots}};
static constexpr Entry kEntry = {.op = ${op}, .slots = kSlots, ${options}};
${call})",
               {{"slots", Join(Each(function.parameters, &Parameter::slot))},
                {"op", std::to_string(op)},
                {"options", function.options},
                {"call", Fill(IsThc(function) ? kOnGpu : kOnCpu,
                              {{"name", function.name},
                               {"result", function.result_type},
                               {"operands", Join(Each(function.parameters, pass))}})}})};
}

// THFloatVector_log2, which an op of one tensor and nothing else also had.
Definition OverArrays(const Function& function) {
  const std::string tensor = TensorName(Backend::kCpu, function.row.dtype);
  const std::string prefix = tensor.substr(0, tensor.rfind("Tensor"));
  const std::string element = ElementName(function.row.dtype);
  return {Concat({"void ", prefix, "Vector", function.name.substr(tensor.size()), "(", element,
                  "* y, const ", element, "* x, ptrdiff_t n)"}),
          Fill(R"(
${prefix}Borrowed result;
${prefix}Borrowed source;
${name}(${prefix}Borrowed_vector(&result, y, n, 1), ${prefix}Borrowed_vector(&source, x, n, 1));)",
               {{"prefix", prefix}, {"name", function.name}})};
}

// THFloatTensor_add, beside THFloatTensor_add_scaled.
Definition Unscaled(const Function& scaled) {
  Function function = scaled;
  function.name.erase(function.name.rfind('_'));
  function.parameters.pop_back();
  return {Prototype(function),
          Concat({scaled.name, "(", IsThc(scaled) ? "state, " : "",
                  Join(Each(function.parameters, &Parameter::name)), ", Operand(1).as<",
                  ElementName(scaled.row.dtype), ">());"})};
}

std::vector<Definition> DefinitionsOf(const spec::Op& op, size_t place, Backend backend) {
  std::vector<Definition> definitions;
  for (const Function& function : FunctionsOf(op, backend)) {
    definitions.push_back(Routed(function, place));
    const bool is_unary = op.kind == spec::Kind::kElementwise && op.arguments.size() == 1;
    if (is_unary && !IsThc(function)) definitions.push_back(OverArrays(function));
    if (function.name.ends_with("_scaled")) definitions.push_back(Unscaled(function));
  }
  return definitions;
}

}  // namespace

Sources OpSources(const spec::Declarations& declarations, Backend backend) {
  std::vector<std::string> prototypes;
  std::vector<std::string> bodies;
  size_t place = 0;
  for (const spec::Op* op : declarations.ops()) {
    std::vector<std::string> lines = {codegen::Comment(op->schema.text)};
    for (const auto& [prototype, body] : DefinitionsOf(*op, place++, backend)) {
      lines.push_back("TH_API " + prototype + ";");
      bodies.push_back(
          Fill("${prototype} {\n  ${body}\n}", {{"prototype", prototype}, {"body", body}}));
    }
    if (lines.size() > 1) prototypes.push_back(codegen::Lines(lines));
  }
  const bool is_thc = backend == Backend::kCuda;
  const std::string library = is_thc ? "THC" : "TH";
  return {Fill(R"(
// ${library}'s ops. Each goes through the dispatcher, to the op whose schema stands above it.
#ifndef THAW_TH_SHIM_${library}OPS_H_
#define THAW_TH_SHIM_${library}OPS_H_

${random}
#include "${library}Tensor.h"

${prototypes}

#endif  // THAW_TH_SHIM_${library}OPS_H_
)",
               {{"library", library},
                {"random", is_thc ? "" : "#include \"THRandom.h\""},
                {"prototypes", codegen::Paragraphs(prototypes)}}),
          Fill(R"(
#include <${library}/${library}Ops.h>
#include <thaw/th_shim/entry.h>
${includes}

using namespace thaw::th_shim;

${bodies}
)",
               {{"library", library},
                {"includes", is_thc ? "#include <thaw/th_shim/thc_tensors.h>"
                                    : R"(#include <thaw/legacy_th/THOps.h>
#include <thaw/th_shim/borrowed.h>
#include <thaw/th_shim/th_tensors.h>
#include <thaw/th_shim/wide.h>)"},
                {"bodies", codegen::Paragraphs(bodies)}})};
}

}  // namespace thaw::th_shim
