#ifndef THAW_ATEN_NATIVE_CUDA_LAUNCH_CUH_
#define THAW_ATEN_NATIVE_CUDA_LAUNCH_CUH_

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "thaw/core/cuda.h"
#include "thaw/core/cuda_check.h"
#include "thaw/core/error.h"

namespace thaw::native::cuda {

inline constexpr int kWarpSize = 32;
inline constexpr int kBlockSize = 256;
inline constexpr int kWarpsInBlock = kBlockSize / kWarpSize;
inline constexpr unsigned kWholeWarp = 0xffffffff;

// A number of blocks, or a rectangle of them.
struct Grid {
  int64_t x;
  int64_t y = 1;
  int threads = kBlockSize;  // In each.
};

// Queues `kernel` on the current stream. No blocks is no work.
template <class... Parameters>
void Launch(void (*kernel)(Parameters...), Grid grid,
            const std::type_identity_t<Parameters>&... arguments) {
  if (grid.x == 0) return;
  THAW_CHECK(grid.x <= INT32_MAX, "the tensor is too large for one CUDA grid: ", grid.x, " blocks");
  void* pointers[] = {const_cast<Parameters*>(&arguments)...};
  THAW_CUDA_CHECK(cudaLaunchKernel(kernel, dim3(grid.x, grid.y), dim3(grid.threads), pointers, 0,
                                   thaw::cuda::current_stream()));
}

// This thread's number in the whole grid.
__device__ inline int64_t GlobalThread() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_LAUNCH_CUH_
