#include "thaw/check/oracle/misuse.h"

#include <cmath>
#include <utility>
#include <vector>

#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;

// "f(x=float32[5], stride=2)".
std::string DescribeArguments(const Sample& sample) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Input& input = sample.inputs[i];
    const std::string& name = sample.op->arguments[i].name;
    if (input.members) {
      std::vector<std::string> shapes;
      for (const cases::Member& each : *input.members)
        shapes.push_back(to_string(IntArrayRef(each.sizes)));
      parts.push_back(Concat({name, "=(", internal::Join(shapes), ")"}));
    } else if (const TensorBase* tensor = input.tensor()) {
      parts.push_back(Concat({name, "=", tensor->dtype(), tensor->sizes()}));
    } else if (const auto* list = std::get_if<Dims>(&input.value)) {
      parts.push_back(Concat({name, "=", IntArrayRef(*list)}));
    } else if (const Number number = internal::AsNumber(input.value); !std::isnan(number)) {
      parts.push_back(Concat({name, "=", number}));
    } else if (std::holds_alternative<std::monostate>(input.value)) {
      parts.push_back(name + "=None");
    }
  }
  return Concat({sample.op->name, "(", internal::Join(parts), ")"});
}

}  // namespace

Misuse::Misuse(const Sample& sample, const spec::Location& at, std::string problem,
               const std::string& elsewhere)
    : DeclarationError(
          Concat({at, ": ", problem, elsewhere, ", in the case ", DescribeArguments(sample)})),
      problem_(std::move(problem)) {}

Misuse Misuse::Of(const IndexedProgram& program, Program::Id node, const std::string& problem) {
  const Sample& sample = program.sample();
  if (program.nodes()[node].operation == Primitive::kRange) {
    const spec::Expr& range = *program.loop(node).written;
    return {sample, range.at, Concat({"the range of ", range.operands[0].text, " ", problem})};
  }
  // Equal subscripts share a node, so any of them may be the one.
  const std::vector<const spec::Expr*>& written = program.access(node).written;
  if (written.empty()) return {sample, sample.op->schema.at, "an angle " + problem};
  std::string elsewhere;
  for (const spec::Expr* other : std::span(written).subspan(1)) {
    const std::string place = to_string(other->at);
    if (place != to_string(written[0]->at)) elsewhere += Concat({" (or the same at ", place, ")"});
  }
  return {sample, written[0]->at, Concat({*written[0], " ", problem}), elsewhere};
}

Misuse Misuse::Of(const IndexedProgram& program, const Table& table,
                  std::span<const int64_t> coordinates, const std::string& problem) {
  const IntArrayRef indices = coordinates.subspan(table.variables & Only(kPointVariable));
  return {program.sample(), table.at,
          Concat({table.name, indices.empty() ? "" : to_string(indices), " ", problem})};
}

}  // namespace thaw::check
