// What a worker can read off the code that it has loaded.

#ifndef THAW_CHECK_RUN_HARVEST_H_
#define THAW_CHECK_RUN_HARVEST_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "thaw/check/run/protocol.h"

namespace thaw::check {

// `adapter` is the first instruction of a side's adapter.
EntryPoint EntryPointOf(const std::byte* adapter);

// Where the object that holds the adapter is loaded.
uintptr_t BaseOf(const std::byte* adapter);

Harvest HarvestListed(const std::byte* adapter, const HarvestRequest& request);

// Of the instructions that a call has run, from the adapter's first on. Those of thaw's runtime and
// the language's are left out.
Harvest HarvestSteps(const std::byte* adapter, std::span<const std::byte* const> steps);

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_HARVEST_H_
