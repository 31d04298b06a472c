#ifndef THAW_CHECK_SEARCH_THREADING_H_
#define THAW_CHECK_SEARCH_THREADING_H_

#include <string>
#include <vector>

#include "thaw/check/listing/listing.h"

namespace thaw::check {

// Whether code starts threads, or waits for any.
bool UsesThreads(const std::vector<const Listing::Function*>& functions);

// What may keep those threads in order unseen by ThreadSanitizer, which would then report races
// that are none; empty if nothing does. The functions are those of its own build.
std::string FindUnseenOrder(const std::vector<const Listing::Function*>& functions);

}  // namespace thaw::check

#endif  // THAW_CHECK_SEARCH_THREADING_H_
