#include <THC/THCState.h>

#include <optional>
#include <random>

#include "thaw/core/cuda.h"
#include "thaw/core/generator.h"
#include "thaw/th_shim/failure.h"
#include "thaw/th_shim/thc_tensors.h"

struct THCState {
  thaw::Generator generator{std::random_device()()};
};

namespace thaw::th_shim {
namespace {

THCState* DefaultState() {
  static auto* const state =
      new THCState;  // Other static objects may use it until they are destroyed.
  return state;
}

}  // namespace

Generator* GeneratorOf(THCState* state) {
  return &(state != nullptr ? state : DefaultState())->generator;
}

}  // namespace thaw::th_shim

using thaw::th_shim::GeneratorOf;
using thaw::th_shim::RaiseIfThrows;

extern "C" {
[[gnu::weak]] THCState* state = thaw::th_shim::DefaultState();
}

THCState* THCState_alloc() {
  THCState* made = nullptr;
  RaiseIfThrows([&] { made = new THCState; });
  return made;
}

void THCState_free(THCState* self) { delete self; }

void THCudaInit(THCState* /*self*/) {
  RaiseIfThrows([] { thaw::internal::CudaCurrentDevice(); });
}

void THCudaShutdown(THCState* /*self*/) {
  RaiseIfThrows([] {
    thaw::cuda::synchronize();
    thaw::cuda::empty_cache();
  });
}

CUstream_st* THCState_getCurrentStream(THCState* /*self*/) { return thaw::cuda::current_stream(); }

void THCState_setCurrentStream(THCState* /*self*/, CUstream_st* stream) {
  thread_local std::optional<thaw::cuda::StreamGuard> chosen;
  chosen.emplace(stream);
}

void THCRandom_manualSeed(THCState* self, uint64_t seed) { GeneratorOf(self)->manual_seed(seed); }

void THCRandom_manualSeedAll(THCState* self, uint64_t seed) { THCRandom_manualSeed(self, seed); }

uint64_t THCRandom_initialSeed(THCState* self) { return GeneratorOf(self)->seed(); }
