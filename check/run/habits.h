// A kernel is timed on tensors that lie as it takes them, since its own callers keep them so. Any
// other layout would charge it for a copy.

#ifndef THAW_CHECK_RUN_HABITS_H_
#define THAW_CHECK_RUN_HABITS_H_

#include <span>

#include "thaw/check/run/timing_protocol.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// Empty if the binding takes row-major tensors.
std::vector<Habit> HabitsOf(const spec::Op& op, const spec::Binding& binding);

// Replaces tensors with new ones that lie as `habits` say, with `spacing` between their elements.
// There is a tensor or a null for each argument, and then for each result.
void Rearrange(std::span<const Habit> habits, int64_t spacing,
               std::span<TensorBase* const> tensors);

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_HABITS_H_
