// The engine's end of the sanitizers: how each is started, and what its reports mean.

#ifndef THAW_CHECK_RUN_SANITIZERS_H_
#define THAW_CHECK_RUN_SANITIZERS_H_

#include <optional>
#include <string>
#include <string_view>

#include "thaw/check/listing/listing.h"
#include "thaw/check/run/process.h"
#include "thaw/check/run/workshop.h"

namespace thaw::check {

using cases::Sanitizer;

// Nothing if the kernels cannot be built for the sanitizer, or if it is not installed. `plugin` is
// the ordinary build, and `workshop` may be null.
std::optional<Outfit> OutfitFor(Sanitizer sanitizer, const std::string& plugin, Workshop* workshop);

// As a report calls it: "ThreadSanitizer".
std::string_view TitleOf(Sanitizer sanitizer);

// `listing` is of the object that the alarm's addresses are in.
Fault ExplainAlarm(const Alarm& alarm, const Listing& listing);

// The first report among what compute-sanitizer has printed. If that is about the tool and not
// about a kernel, the fault is ours.
std::optional<Fault> ExplainGpuReport(Sanitizer tool, std::string_view printed);

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_SANITIZERS_H_
