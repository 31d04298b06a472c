#include "thaw/check/cases/work.h"

#include <algorithm>

#include "thaw/check/oracle/work.h"

namespace thaw::check {
namespace {

// A loop over every symbol, and over a square matrix's side once more, as in a factorisation.
double GuessWork(const Sample& sample) {
  double work = 1;
  double batch = 1;
  for (const auto& [name, size] : sample.symbols) {
    int64_t most_uses = 1;
    for (const Input& input : sample.inputs) {
      most_uses = std::max(most_uses, std::ranges::count(input.axes, name, &Axis::name));
    }
    const auto length = static_cast<double>(size);
    work *= most_uses > 1 ? length * length * length : length;
  }
  for (const Input& input : sample.inputs) {
    double own = 1;
    for (const Axis& axis : input.axes) {
      if (axis.name.starts_with(internal::kEllipsis)) own *= static_cast<double>(axis.size);
    }
    batch = std::max(batch, own);
  }
  return batch * work;
}

}  // namespace

bool IsIndexed(const spec::Op& op) {
  return std::ranges::any_of(op.reference, [](const spec::Expr& x) { return x.reads.indexed; }) ||
         std::ranges::any_of(op.ensures, [](const auto& x) { return x.condition.has_value(); });
}

double ElementsOf(const Sample& sample) {
  double elements = 0;
  for (const Input& input : sample.inputs) {
    if (input.tensor() != nullptr) elements += static_cast<double>(input.tensor()->numel());
  }
  for (const Output& output : sample.outputs) {
    if (output.argument < 0) elements += static_cast<double>(Product(output.sizes));
  }
  return elements;
}

double WorkOf(const Sample& sample) {
  constexpr double kFewElements = 256;  // Counting would cost more than any work on so few.
  const double elements = ElementsOf(sample);
  double work = elements;
  bool is_counted = !sample.op->reference.empty();
  for (size_t i = 0; i < sample.op->reference.size(); ++i) {
    if (elements <= kFewElements || !sample.op->reference[i].reads.indexed) {
      is_counted = false;
    } else {
      work = std::max(work, WorkOfOutput(sample, i).terms);
    }
  }
  return is_counted ? work : std::max(work, GuessWork(sample));
}

}  // namespace thaw::check
