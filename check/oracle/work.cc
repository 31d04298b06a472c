#include "thaw/check/oracle/work.h"

#include <algorithm>
#include <map>
#include <string>

#include "thaw/check/oracle/estimate.h"
#include "thaw/check/oracle/real_sample.h"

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
  const spec::Op& op = *sample.op;
  const spec::Expr* reference = op.reference.empty() ? nullptr : &op.reference[output];
  const Work aligned = WorkOfAligned(sample, sample.outputs[output]);
  const auto is_indexed = [](const spec::Expr* expr) { return expr->reads.indexed; };
  const bool has_indices = reference != nullptr && is_indexed(reference);
  if (!has_indices && std::ranges::none_of(clauses, is_indexed)) return aligned;

  std::optional<RealSample> real;
  if (op.has_complex) real.emplace(sample, clauses);
  IndexedProgram program(real ? real->sample() : sample);
  std::vector<Program::Id> roots;
  if (has_indices) roots.push_back(program.AddReference(output));
  if (has_indices && real && is_complex(sample.outputs[output].dtype)) {
    const spec::Expr* imaginary = real->ImaginaryPartOf(*reference);
    if (imaginary != nullptr) roots.push_back(program.AddClause(*imaginary, output));
  }
  bool also_aligns = !has_indices;
  for (const spec::Expr* clause : clauses) {
    if (is_indexed(clause))
      roots.push_back(program.AddClause(real ? real->RealPartOf(*clause) : *clause, output));
    also_aligns |= !is_indexed(clause) && clause->reads.reduction;
  }
  Work work = EstimateOutput(program, output, roots);
  if (also_aligns) {
    work.each += aligned.each;
    work.alone += aligned.alone;
    work.terms = std::max(work.terms, aligned.terms);
  }
  return work;
}

Work WorkOfCondition(const Sample& sample, const spec::Expr& condition) {
  std::vector<TensorBase> results;
  for (const Output& each : sample.outputs)
    results.push_back(cases::Outline(each.sizes, each.dtype));
  std::optional<RealSample> real;
  if (sample.op->has_complex) real.emplace(sample, std::vector{&condition}, &results);
  IndexedProgram program(real ? real->sample() : sample, &results);
  const Program::Id root = program.AddCondition(real ? real->RealPartOf(condition) : condition);
  return EstimateCondition(program, root);
}

}  // namespace thaw::check
