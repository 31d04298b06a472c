#include "thaw/check/cases/decided.h"

#include <algorithm>
#include <utility>

#include "thaw/check/oracle/front_value.h"

namespace thaw::check {

void MarkOutputs(Sample& sample) {
  const spec::Op& op = *sample.op;
  for (Output& output : sample.outputs) {
    output.decided = op.decided.empty() ? -1 : op.DecidedSizeOf(output.name);
    if (output.decided >= 0) sample.symbols[op.decided[output.decided].name] = output.sizes[0];
    output.ignored = std::ranges::count(op.scratch, output.name) > 0;
    if (const auto condition = op.written.find(output.name); condition != op.written.end()) {
      const std::optional<internal::Real> holds = FrontValue(sample, condition->second);
      output.ignored = holds && !*holds;
    }
  }
}

Dims DecidedBy(const Sample& sample, const std::vector<TensorBase>& outputs) {
  Dims sizes(sample.op->decided.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const int decided = sample.outputs[i].decided;
    if (decided >= 0) sizes[decided] = outputs[i].size(0);
  }
  return sizes;
}

Dims DecidedSizesOf(const Sample& sample) {
  Dims sizes;
  for (const spec::DecidedSize& size : sample.op->decided)
    sizes.push_back(sample.symbols.at(size.name));
  return sizes;
}

Sample WithDecided(Sample sample, IntArrayRef sizes) {
  for (size_t i = 0; i < sizes.size(); ++i) sample.symbols[sample.op->decided[i].name] = sizes[i];
  for (Output& output : sample.outputs) {
    if (output.decided >= 0) output.sizes[0] = output.axes[0].size = sizes[output.decided];
  }
  return sample;
}

Sample AtCapacity(Sample sample) {
  Dims capacities;
  for (const spec::DecidedSize& size : sample.op->decided) {
    capacities.push_back(FrontSize(sample, size.capacity));
  }
  return WithDecided(std::move(sample), capacities);
}

}  // namespace thaw::check
