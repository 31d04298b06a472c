#include "thaw/check/oracle/work.h"

#include <map>
#include <string>

#include "thaw/check/oracle/estimate.h"

namespace thaw::check {
namespace {

// With no indices, a formula runs once over all the axes that its tensors have between them.
Work WorkOfAligned(const Sample& sample, const Output& output) {
  constexpr double kForTerm = 20;
  std::map<std::string, int64_t> axes;
  const auto add = [&](const std::vector<Axis>& some) {
    for (const Axis& axis : some) axes[axis.name] = std::max(axes[axis.name], axis.size);
  };
  add(output.axes);
  for (const Input& input : sample.inputs) add(input.axes);
  double terms = 1;
  for (const auto& [name, size] : axes) terms *= static_cast<double>(size);
  const auto results = static_cast<double>(Product(output.sizes));
  if (results == 0) return {};
  const double chain = std::max(terms / results, 1.0);
  return {.results = results,
          .each = chain * kForTerm,
          .alone = chain * kForTerm,
          .terms = chain * results,
          .chain = chain};
}

}  // namespace

Work WorkOfOutput(const Sample& sample, size_t output,
                  const std::vector<const spec::Expr*>& clauses) {
  if (!IsIndexed(*sample.op, output, clauses)) return WorkOfAligned(sample, sample.outputs[output]);
  IndexedProgram program(sample);
  std::vector<Program::Id> roots;
  if (!sample.op->reference.empty()) roots.push_back(program.AddReference(output));
  for (const spec::Expr* clause : clauses) roots.push_back(program.AddClause(*clause, output));
  return EstimateOutput(program, output, roots);
}

Work WorkOfCondition(const Sample& sample, const spec::Expr& condition) {
  std::vector<TensorBase> results;
  for (const Output& each : sample.outputs) results.push_back(cases::Outline(each.sizes, each.dtype));
  IndexedProgram program(sample, &results);
  const Program::Id root = program.AddCondition(condition);
  return EstimateCondition(program, root);
}

}  // namespace thaw::check
