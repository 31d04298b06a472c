#include "thaw/codegen/adapter.h"
#include "thaw/codegen/cpp_names.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {

std::string EmitPythonAdapter(const Adapter& adapter) {
  const spec::Op& op = adapter.op;
  const spec::PythonSource& python = *adapter.binding.python();
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  const auto parameter = [](const CppParameter& each) {
    return "[[maybe_unused]] " + each.type + " " + each.name;
  };
  const auto result = [&](const spec::Result& each) {
    return internal::Concat({"{", Quote(each.name), ", ", each.name, ", ",
                             truth(op.DecidedSizeOf(each.name) >= 0), "}"});
  };
  const auto argument = [&](const spec::Argument& each) {
    return internal::Concat(
        {"{adapt::Boxed(", each.name, "), ", each.keyword_only ? Quote(each.name) : "nullptr", ", ",
         truth(each.mutated), ", ", truth(each.type == spec::Type::kBools), "}"});
  };
  return Fill(R"(
void ${name}(
    ${parameters}) {
  adapt::AdaptPython(
      {"${op}", ${side}, ${folder}, ${target}, "${arrays}", ${contiguous}, ${backend}},
      {${results}},
      {${arguments}});
}
)",
              {{"name", adapter.name},
               {"parameters", internal::Join(Each(adapter.parameters, parameter), ",\n")},
               {"op", op.name},
               {"side", Quote(adapter.role)},
               {"folder", Quote(adapter.file.Folder())},
               {"target", Quote(python.target.text)},
               {"arrays", python.arrays},
               {"contiguous", truth(python.contiguous)},
               {"backend", Enumerator(adapter.backend)},
               {"results", internal::Join(Each(op.results, result))},
               {"arguments", internal::Join(Each(op.arguments, argument), ",\n")}});
}

}  // namespace thaw::codegen
