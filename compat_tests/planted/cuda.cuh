// The CUDA kernels: plain, faulty, and correct but differently written.

#ifndef THAW_COMPAT_TESTS_PLANTED_CUDA_CUH_
#define THAW_COMPAT_TESTS_PLANTED_CUDA_CUH_

#include <cuda_runtime.h>

#include <cstdint>

namespace gpu {

using Unary = void(float* out, const float* x, int64_t n, cudaStream_t stream);
using UnaryByte = void(uint8_t* out, const uint8_t* x, int64_t n, cudaStream_t stream);
// The workspace holds kPartials doubles.
using Sum = void(float* out, const float* x, int64_t n, void* workspace, cudaStream_t stream);
using Draw = void(float* out, int64_t n, double p, uint64_t seed, uint64_t offset,
                  cudaStream_t stream);

inline constexpr int kPartials = 128;

Unary plain_neg, plain_log2, plain_relu;
UnaryByte plain_not;
Sum plain_sum;
Draw plain_geometric;

Unary log2_flushing_subnormals, relu_by_fmax, neg_with_capped_grid, neg_of_whole_blocks,
    neg_by_float4, neg_one_too_far, neg_reading_whole_tile, neg_on_private_stream;
UnaryByte not_with_32_bit_index;
Sum sum_onto_old_output, sum_by_even_tree, sum_finished_on_default_stream;
Draw geometric_with_float_complement, geometric_with_too_few_streams;

Sum sum_without_barrier, sum_of_unwritten_shared;
Unary neg_with_gap, neg_with_short_mask, neg_reading_past_shared;

Unary neg_on_joined_stream;
Sum sum_by_atomics;

}  // namespace gpu

#endif  // THAW_COMPAT_TESTS_PLANTED_CUDA_CUH_
