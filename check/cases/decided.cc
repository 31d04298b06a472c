#include "thaw/check/cases/decided.h"

#include <utility>

#include "thaw/check/oracle/front_value.h"

namespace thaw::check {

Dims DecidedBy(const Sample& sample, const std::vector<TensorBase>& outputs) {
  Dims sizes(sample.op->decided.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const int decided = sample.outputs[i].decided;
    if (decided >= 0) sizes[decided] = outputs[i].size(0);
  }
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
