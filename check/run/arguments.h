// From the inputs of a Call to the arguments that an op takes, and from its results back.

#ifndef THAW_CHECK_RUN_ARGUMENTS_H_
#define THAW_CHECK_RUN_ARGUMENTS_H_

#include <span>
#include <vector>

#include "thaw/check/run/protocol.h"
#include "thaw/dispatch/table.h"

namespace thaw::check {

// What the op is given for an input that holds `value`: a choice for its place, views of the
// members for a list that is joined, and the row's device.
Value AsPassed(const internal::Parameter& parameter, const cases::Input& input, const Value& value,
               Backend backend);
std::vector<Value> AsPassed(const internal::OpTable& op, const Call& call,
                            std::span<const Value> values, Backend backend);

// Takes over the numbers that a hook has changed in what it was passed. Its tensors are shared.
void TakeNumbers(const internal::OpTable& op, std::span<const Value> passed,
                 std::span<Value> values);

// A result in the dtype that the kernel gave it, which a number has lost on its way out.
TensorBase AsComputed(const TensorBase& result, const cases::Output& output);

// What stands for a `Tensor(a!)?` that is absent.
TensorBase NoOutput(const cases::Output& output);

// A tensor argument, in the dtype that Settings::stored asks for. It keeps the row's if the op
// would not promote it back to the same values.
cases::Input AsStored(const internal::OpTable& op, const Call& call, const Passing& passing,
                      size_t argument);

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_ARGUMENTS_H_
