// The worker's end of the sanitizers' reports. The command exports the hooks that they call.

#ifndef THAW_CHECK_RUN_ALARMS_H_
#define THAW_CHECK_RUN_ALARMS_H_

#include <cstdint>

namespace thaw::check {

// The next report goes to the engine as an Alarm, with addresses in the object at `base`. After a
// stray write the worker ends, and otherwise it goes on.
void ArmAlarm(uintptr_t base);

void DisarmAlarm();

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_ALARMS_H_
