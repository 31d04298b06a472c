#ifndef THAW_CHECK_BUILD_WORKSHOP_H_
#define THAW_CHECK_BUILD_WORKSHOP_H_

#include <memory>

#include "thaw/check/build/builder.h"
#include "thaw/check/run/workshop.h"

namespace thaw::build {

// `builder` has made the ordinary plugin.
std::shared_ptr<check::Workshop> OpenWorkshop(std::unique_ptr<PluginBuilder> builder);

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_WORKSHOP_H_
