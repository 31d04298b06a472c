// An op's source file, and its dispatch table.

#include <algorithm>

#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"
#include "thaw/spec/fingerprint.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Form;
using spec::Op;
using spec::Result;
using spec::Row;

std::string BoxedName(Form form) { return "Boxed" + CamelCase(to_string(form)); }

std::string EmitBoxed(const OpInContext& context, Form form) {
  const Op& op = context.op;
  const CppSignature signature = context.signature(form);
  std::vector<std::string> values;
  for (size_t i = 0; form == Form::kOut && i < op.results.size(); ++i) {
    values.push_back(Concat({"Tensor(results[", i, "])"}));
  }
  for (size_t i = 0; i < op.arguments.size(); ++i) values.push_back(Unboxed(op.arguments[i], i));
  std::string callee = Concat({"::", context.name_space, "::", signature.name});
  if (signature.is_method) {
    callee = values[0] + "." + signature.name;
    values.erase(values.begin());
  }
  const bool stores = form != Form::kOut && !op.results.empty();
  const std::string call =
      Fill("${callee}(\n    ${values})", {{"callee", callee}, {"values", Join(values, ",\n")}});
  return Fill(R"(
void ${name}([[maybe_unused]] const thaw::internal::Arguments& arguments, [[maybe_unused]] std::span<thaw::TensorBase> results) {
  ${call};
}
)",
              {{"name", BoxedName(form)},
               {"call", stores ? "thaw::internal::StoreResults(results, " + call + ")" : call}});
}

std::string SidesName(const Row& row) { return Concat({row.backend, "_", row.dtype, "_sides"}); }

// An array of its own, since GCC 12 takes no list within a list for a constant.
std::string SidesArray(const Row& row) {
  std::vector<std::string> sides;
  for (const spec::Implementation* side : row.kernels()) {
    sides.push_back(Concat({"{", Quote(side->name), ", ", Enumerator(side->role), ", kKernel<",
                            AdapterName(row, *side), side->binding.converts ? ">, true}" : ">}"}));
  }
  return Concat(
      {"constexpr thaw::internal::TableSide ", SidesName(row), "[] = {", Join(sides), "};"});
}

std::string RowEntry(const Row& row) {
  return Concat({"{", Enumerator(row.backend), ", ", Enumerator(row.dtype), ", ",
                 Enumerator(row.route), ", ", SidesName(row), "},"});
}

// The array that a Parameter's `choices` refer to; empty if it has none.
std::string ChoicesArray(const Argument& argument) {
  if (argument.choices.empty()) return "";
  return Concat({"constexpr std::string_view thaw_choices_", argument.name, "[] = {",
                 Join(Each(argument.choices, Quote)), "};"});
}

std::string ParameterEntry(const Argument& argument) {
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  return Concat({"{", Quote(argument.name), ", ", Enumerator(argument.type), ", ",
                 truth(argument.optional), ", ", truth(argument.keyword_only), ", ",
                 truth(argument.mutated), ", ",
                 argument.default_value ? Quote(*argument.default_value) : "nullptr", ", ",
                 truth(argument.is_list),
                 argument.choices.empty() ? ", {}, " : ", thaw_choices_" + argument.name + ", ",
                 truth(argument.dtype.has_value()), "},"});
}

std::string AdapterDeclarations(const Op& op) {
  std::vector<std::string> lines = {"using Adapter = void(" + ParameterList(AdapterParameters(op)) +
                                    ");"};
  for (const Row& row : op.rows) {
    for (const spec::Implementation* side : row.kernels()) {
      lines.push_back("Adapter " + AdapterName(row, *side) + ";");
    }
  }
  return Lines(lines);
}

constexpr char kTableTemplate[] = R"(
namespace {

using thaw::internal::kKernel;

${choices}

// Name, type, optional, keyword-only, mutated, default, a list of tensors, choices, own dtype.
constexpr std::array<thaw::internal::Parameter, ${count}> kParameters = {{
    ${parameters}
}};

constexpr std::initializer_list<const char*> kResults = {${results}};

// Each side's name, role and adapter.
${cpu_sides}
#if THAW_WITH_CUDA
${cuda_sides}
#endif

// Backend, dtype, default route, sides.
constexpr std::array<thaw::internal::TableRow, ${cpu_rows} + (THAW_WITH_CUDA ? ${cuda_rows} : 0)> kRows = {{
    ${cpu}
#if THAW_WITH_CUDA
    ${cuda}
#endif
}};

constexpr std::initializer_list<thaw::internal::Hint> kHints = {
    ${hints}
};

constinit thaw::internal::RouteCache route_cache;

${boxed}

${shapes}

${promises}

}  // namespace

${exports}
extern constinit const thaw::internal::OpTable kOp = {
    .library = &thaw_library_${namespace},
    .name = "${name}",
    .full_name = "${full_name}",
    .schema = ${schema},
    .parameters = kParameters,
    .results = kResults,
    .rows = kRows,
    .hints = kHints,
    .promotion = ${promotion},
    .cache = &route_cache,
    .forms = {${forms}},
    .promises = ${promises_address},
    .fingerprint = "${fingerprint}",
    .exports = ${exports_address},
};)";

std::string EmitTable(const OpInContext& context) {
  const Op& op = context.op;
  const auto for_rows = [&](Backend backend, std::string (*emit)(const Row&)) {
    std::vector<std::string> lines;
    for (const Row& row : op.rows) {
      if (row.backend == backend) lines.push_back(emit(row));
    }
    return Lines(lines);
  };
  // The rows are in an array, since GCC 12 takes no initializer_list of them for a constant.
  const auto count_rows = [&](Backend backend) {
    return std::to_string(std::ranges::count(op.rows, backend, &Row::backend));
  };
  const auto hint = [](const auto& entry) {
    return "{" + Enumerator(entry.first) + ", " + Quote(entry.second) + "},";
  };
  std::vector<std::string> boxed;
  std::vector<std::string> forms;
  for (const Form form : internal::kAllForms) {
    if (op.has(form)) boxed.push_back(EmitBoxed(context, form));
    forms.push_back(op.has(form) ? BoxedName(form) : "nullptr");
  }
  const std::string promises = EmitPromises(op);
  return Fill(
      kTableTemplate,
      {{"choices", Lines(Each(op.arguments, ChoicesArray))},
       {"count", std::to_string(op.arguments.size())},
       {"parameters", Lines(Each(op.arguments, ParameterEntry))},
       {"results", Join(Each(op.results, [](const Result& result) { return Quote(result.name); }))},
       {"schema", Quote(op.schema.text)},
       {"cpu_sides", for_rows(Backend::kCpu, SidesArray)},
       {"cuda_sides", for_rows(Backend::kCuda, SidesArray)},
       {"cpu_rows", count_rows(Backend::kCpu)},
       {"cuda_rows", count_rows(Backend::kCuda)},
       {"cpu", for_rows(Backend::kCpu, RowEntry)},
       {"cuda", for_rows(Backend::kCuda, RowEntry)},
       {"hints", Lines(Each(op.hints, hint))},
       {"promotion", Enumerator(op.promotion)},
       {"boxed", Paragraphs(boxed)},
       {"namespace", context.name_space},
       {"name", op.name},
       {"full_name", op.full_name},
       {"forms", Join(forms)},
       {"shapes", EmitShapes(op)},
       {"promises", promises},
       {"promises_address", promises.empty() ? "nullptr" : "&promises::kPromises"},
       {"exports", op.exports.empty() ? "" : "extern const thaw::internal::Exports kExports;"},
       {"exports_address", op.exports.empty() ? "nullptr" : "&kExports"},
       {"fingerprint", Fingerprint(op)}});
}

}  // namespace

std::string EmitOp(const OpInContext& context) {
  const Op& op = context.op;
  return Fill(R"(
${schema}

#include <${namespace}/${namespace}.h>
#include <thaw/dispatch/boxed.h>
#include <thaw/dispatch/front.h>
#include <thaw/dispatch/front_arguments.h>
#include <thaw/dispatch/leniency.h>
#include <thaw/dispatch/promises.h>
#include <thaw/dispatch/promotion.h>
#include <thaw/dispatch/room.h>

#include <array>
#include <cmath>
#include <optional>
#include <vector>

extern "C" const thaw::internal::Library thaw_library_${namespace};

namespace ${internal} {

using ::${namespace}::Tensor;

${adapters}

${table}

${front}

}  // namespace ${internal}

namespace ${namespace} {

${forms}

}  // namespace ${namespace}
)",
              {{"schema", Comment(op.schema.text)},
               {"namespace", context.name_space},
               {"internal", context.internal_namespace()},
               {"adapters", op.forward ? "" : AdapterDeclarations(op)},
               {"table", EmitTable(context)},
               {"front", op.forward ? "" : EmitFront(op)},
               {"forms", EmitForms(context)}});
}

}  // namespace thaw::codegen
