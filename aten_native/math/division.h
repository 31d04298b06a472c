#ifndef THAW_ATEN_NATIVE_MATH_DIVISION_H_
#define THAW_ATEN_NATIVE_MATH_DIVISION_H_

#include <cstdint>

namespace thaw::native {

// What a division of integers gives.
enum class DivisionResult : uint8_t { kTruncated, kFloor, kRemainder };

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_MATH_DIVISION_H_
