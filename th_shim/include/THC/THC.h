// THC's API, for programs that were written against it. The ops go through thaw's dispatcher. The
// program's own kernels and CUDA calls need the CUDA runtime, which it must link itself.

#ifndef THAW_TH_SHIM_THC_H_
#define THAW_TH_SHIM_THC_H_

#include <TH/TH.h>
#include <cuda_runtime.h>

#include "THCOps.h"
#include "THCState.h"
#include "THCTensor.h"

#define THCudaCheck(call) THCudaCheckAt((call), __FILE__, __LINE__)

static inline void THCudaCheckAt(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  THRaiseError(file, line, "cuda runtime error (%d) : %s", (int)status, cudaGetErrorString(status));
}

static inline cudaError_t THCudaMalloc(THCState* owner, void** memory, size_t bytes) {
  (void)owner;
  return cudaMalloc(memory, bytes);
}

static inline cudaError_t THCudaFree(THCState* owner, void* memory) {
  (void)owner;
  return cudaFree(memory);
}

#endif  // THAW_TH_SHIM_THC_H_
