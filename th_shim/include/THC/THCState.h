// The first argument of every THC function.

#ifndef THAW_TH_SHIM_THCSTATE_H_
#define THAW_TH_SHIM_THCSTATE_H_

#include <TH/THGeneral.h>

#define THC_API TH_API

// It holds a generator, seeded by the operating system. The library defines one for a program that
// says `extern THCState* state`, as PyTorch's extensions do.
typedef struct THCState THCState;

TH_API THCState* THCState_alloc(void);
TH_API void THCState_free(THCState* self);
// An error if there is no GPU.
TH_API void THCudaInit(THCState* self);
// Waits for the current stream, and gives cached memory back to the driver.
TH_API void THCudaShutdown(THCState* self);

// The calling thread's cudaStream_t, on which every function queues its work. It starts as the
// default stream, and is thaw::cuda::current_stream() in C++.
TH_API struct CUstream_st* THCState_getCurrentStream(THCState* self);
TH_API void THCState_setCurrentStream(THCState* self, struct CUstream_st* stream);

TH_API void THCRandom_manualSeed(THCState* self, uint64_t seed);
TH_API void THCRandom_manualSeedAll(THCState* self, uint64_t seed);
TH_API uint64_t THCRandom_initialSeed(THCState* self);

#endif  // THAW_TH_SHIM_THCSTATE_H_
