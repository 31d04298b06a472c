// The hooks that code calls if it is built with -fsanitize-coverage=trace-pc,trace-cmp. The command
// exports them, and so they come before those of a sanitizer's runtime.

#ifndef THAW_CHECK_RUN_TRACER_H_
#define THAW_CHECK_RUN_TRACER_H_

#include <cstdint>

#include "thaw/check/run/protocol.h"

namespace thaw::check {

// Starts to trace the object that is loaded at `base`. If any thread runs more than `most_blocks`,
// it calls `cut`, which must end the process. Counting blocks and not seconds makes every run
// alike.
void BeginTrace(uintptr_t base, int64_t most_blocks, void (*cut)());

Trace EndTrace();

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_TRACER_H_
