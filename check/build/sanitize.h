// The second build of the sides, with a sanitizer and with hooks for tracing.

#ifndef THAW_CHECK_BUILD_SANITIZE_H_
#define THAW_CHECK_BUILD_SANITIZE_H_

#include "thaw/check/build/builder.h"
#include "thaw/check/run/workshop.h"

namespace thaw::build {

// For kAddress or kThread. A failure is a remark, since the ordinary build is still there to check.
check::SanitizedBuild BuildSanitized(PluginBuilder& builder, cases::Sanitizer sanitizer);

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_SANITIZE_H_
