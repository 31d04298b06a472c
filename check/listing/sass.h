#ifndef THAW_CHECK_LISTING_SASS_H_
#define THAW_CHECK_LISTING_SASS_H_

#include <string_view>
#include <vector>

#include "thaw/core/dtype_info.h"

namespace thaw::check {

// The numbers that GPU code compares with or loads, from what `cuobjdump -sass` prints.
std::vector<internal::Number> ConstantsInSass(std::string_view text);

}  // namespace thaw::check

#endif  // THAW_CHECK_LISTING_SASS_H_
