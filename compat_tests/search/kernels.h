#ifndef THAW_COMPAT_TESTS_SEARCH_KERNELS_H_
#define THAW_COMPAT_TESTS_SEARCH_KERNELS_H_

#include <stdint.h>

typedef void Map(float* y, const float* x, int64_t n);

Map twice, twice_with_dead_code, twice_with_gap, twice_with_harmless_overflow,
    twice_reading_past_buffer;

#endif  // THAW_COMPAT_TESTS_SEARCH_KERNELS_H_
