// The arguments of calls that go before the one that is judged.

#ifndef THAW_CHECK_RUN_HISTORY_H_
#define THAW_CHECK_RUN_HISTORY_H_

#include <span>
#include <vector>

#include "thaw/check/run/protocol.h"

namespace thaw::check {

// Copies the carried arguments, from any device, to `state`. False, with no change, if an element
// is outside its range.
bool TakeState(std::span<const cases::Carried> carried, std::span<const Value> arguments,
               std::vector<TensorBase>& state);

// The call with `state` in the arguments that it carries.
Call WithState(Call call, const std::vector<TensorBase>& state);

// The call with the elements of each input in reverse order.
Call Reversed(Call call);

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_HISTORY_H_
