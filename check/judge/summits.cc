#include "thaw/check/judge/summits.h"

#include <cmath>
#include <utility>

namespace thaw::check {

void Summits::Note(size_t output, double height, const Sample& sample, const Trial& trial,
                   int64_t offset) {
  if (!(height > 0) || std::isinf(height) || sample.stretched) return;
  if (sample.op->kind != spec::Kind::kElementwise && sample.size() > kLargestClimbed) return;
  const std::scoped_lock lock(mutex_);
  Summit& summit = summits_[output];
  if (height > summit.height) summit = {height, sample, trial, offset};
}

Summits::ByOutput Summits::Take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(summits_, {});
}

}  // namespace thaw::check
