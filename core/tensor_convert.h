#ifndef THAW_CORE_TENSOR_CONVERT_H_
#define THAW_CORE_TENSOR_CONVERT_H_

#include <cstdint>

#include "thaw/core/dtype.h"

namespace thaw::internal {

// Converts `count` packed elements in the host's memory. The two runs do not overlap.
void ConvertRun(void* to, Dtype to_dtype, const void* from, Dtype from_dtype, int64_t count);

}  // namespace thaw::internal

#endif  // THAW_CORE_TENSOR_CONVERT_H_
