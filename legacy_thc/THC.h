// All of THC: TH's CUDA counterpart, as it behaved in 2019, faults included. See docs/legacy.md.
// This header needs none of CUDA's. Errors go to TH's handlers, which should throw: a longjmp
// would skip the release of temporaries.
#ifndef THAW_LEGACY_THC_THC_H_
#define THAW_LEGACY_THC_THC_H_

#include "thaw/legacy_th/THShape.h"
#include "thaw/legacy_thc/THCTypes.h"

#define THC_MAX_DIMS 25

// MTGP32 states for each device, built from the seed on first use there. Calls that share a
// generator must not overlap on the host, but may use any streams: it orders them on the GPU.
typedef struct THCGenerator THCGenerator;
TH_API THCGenerator* THCGenerator_new(uint64_t seed);
// Waits for the work that uses it.
TH_API void THCGenerator_free(THCGenerator* self);

typedef struct THCBlock {
  void* data;
  void* handle;  // The allocator's own.
} THCBlock;

// Expected to cache, as THC's did. A block is released while work that uses it is still queued,
// so it may be handed out again only behind that work. `allocate` raises an error if it fails.
typedef struct THCAllocator {
  THCBlock (*allocate)(void* context, size_t bytes);
  void (*release)(void* context, THCBlock block);
  void* context;
} THCAllocator;

// The first argument of every function. Work is queued on `stream`, on the current device.
typedef struct THCState {
  struct CUstream_st* stream;
  THCAllocator allocator;
  THCGenerator* generator;  // Only the random ops need one.
} THCState;

// Narrower integers are widened to be summed, as PyTorch did, so they need no kernels for it.
#define THC_HAS_SUM_Long 1
#define THC_HAS_SUM_Half 1
#define THC_HAS_SUM_Float 1
#define THC_HAS_SUM_Double 1
#define THC_HAS_SUM TH_CONCAT(THC_HAS_SUM_, Real)

// The shim has THC's own names for its tensor functions too.
#define THCTensor_(NAME) THCTensorOp_(NAME)
#define THCTensorOp_(NAME) TH_OP(TH_CONCAT(THCTensor, _##NAME))

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCTensor.h"
#include "thaw/legacy_th/THEachType.h"

#define TH_GENERIC_FILE "thaw/legacy_thc/generic/THCOps.h"
#include "thaw/legacy_th/THEachType.h"

#endif  // THAW_LEGACY_THC_THC_H_
