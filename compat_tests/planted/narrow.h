// Kernels whose faults have narrow triggers, as those of tuned kernels do, and right ones like
// them.

#ifndef THAW_COMPAT_TESTS_PLANTED_NARROW_H_
#define THAW_COMPAT_TESTS_PLANTED_NARROW_H_

#include <stdint.h>

typedef void Map(float* y, const float* x, int64_t n);
typedef void Scale(float* y, const float* x, int64_t n, float alpha, float beta);
typedef void Product(float* y, const float* a, const float* x, int64_t m, int64_t n);
typedef void Average(int32_t* y, const int32_t* a, const int32_t* b, int64_t n);

Map twice, twice_but_for_one_size, twice_but_for_one_residue, twice_by_switch, twice_with_gap,
    twice_with_gap_in_squares, twice_with_gap_in_bits, twice_with_gap_in_vectors,
    twice_with_shortcut_for_all_lanes, twice_with_bump, twice_by_short_heap_buffer,
    twice_by_short_stack_buffer, twice_reading_past_table, twice_reading_past_long_buffer,
    twice_by_pieces;
Scale affine, affine_but_for_two_scalars;
Product gemv, gemv_but_for_one_shape, gemv_but_for_one_ratio, gemv_but_for_one_area;
Average average, average_by_overflow;
Map twice_with_openmp, twice_with_shared_counter, twice_with_threads, twice_with_unguarded_counter,
    twice_with_gap_in_thread;

#endif  // THAW_COMPAT_TESTS_PLANTED_NARROW_H_
