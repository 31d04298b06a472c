#include "thaw/check/run/gpu.h"

#include <cuda.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <map>
#include <thread>
#include <vector>

#include "thaw/check/oracle/stretch.h"
#include "thaw/core/cuda.h"
#include "thaw/core/cuda_check.h"

namespace thaw::check {
namespace {

using std::chrono::microseconds;

// The driver is looked up, not linked, so that the program starts on a machine without one.
template <typename Function>
Function* Driver(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  THAW_CHECK(function != nullptr, "the NVIDIA driver lacks ", name);
  return reinterpret_cast<Function*>(function);
}

#define THAW_DRIVER(name) Driver<decltype(name)>(#name)
#define THAW_DRIVER_CHECK(name, ...)                                                     \
  do {                                                                                   \
    const CUresult result = THAW_DRIVER(name)(__VA_ARGS__);                              \
    if (result == CUDA_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();                      \
    THAW_CHECK(result == CUDA_SUCCESS, #name " failed with ", static_cast<int>(result)); \
  } while (false)

std::byte* Pointer(CUdeviceptr address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// Reserves `slots` blocks between two guards. `block_at` says which of `blocks` new ones goes into
// a slot; a negative one leaves it inaccessible.
template <typename F>
Region MapBlocks(int64_t bytes, int64_t blocks, int64_t slots, F block_at) {
  THAW_CUDA_CHECK(cudaFree(nullptr));  // Makes the runtime's context current.
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  const int64_t total = slots * bytes + 2 * Region::kGuard;
  CUdeviceptr base = 0;
  THAW_DRIVER_CHECK(cuMemAddressReserve, &base, total, 0, 0, 0);

  std::vector<CUmemGenericAllocationHandle> handles(blocks);
  for (auto& handle : handles) THAW_DRIVER_CHECK(cuMemCreate, &handle, bytes, &properties, 0);
  std::vector<CUdeviceptr> mapped;
  for (int64_t slot = 0; slot < slots; ++slot) {
    if (block_at(slot) < 0) continue;
    const CUdeviceptr at = mapped.emplace_back(base + Region::kGuard + slot * bytes);
    THAW_DRIVER_CHECK(cuMemMap, at, bytes, 0, handles[block_at(slot)], 0);
    THAW_DRIVER_CHECK(cuMemSetAccess, at, bytes, &access, 1);
  }
  // The memory now lasts as long as its mappings.
  for (const auto handle : handles) THAW_DRIVER_CHECK(cuMemRelease, handle);
  return {.begin = Pointer(base + Region::kGuard),
          .end = Pointer(base + total - Region::kGuard),
          .unmap = [=] {
            for (const CUdeviceptr at : mapped) THAW_DRIVER(cuMemUnmap)(at, bytes);
            THAW_DRIVER(cuMemAddressFree)(base, total);
          }};
}

void WaitForRelease(void* argument) {
  constexpr microseconds kLongest(3000);
  const std::unique_ptr<std::shared_ptr<std::atomic<bool>>> released(
      static_cast<std::shared_ptr<std::atomic<bool>>*>(argument));
  const auto deadline = std::chrono::steady_clock::now() + kLongest;
  while (!**released && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(microseconds(20));
  }
}

// Each block writes `word` all over the first `bytes` of its shared memory. It is PTX, so that this
// file needs no nvcc and any GPU can run it.
constexpr const char* kFillShared = R"(
.version 6.3
.target sm_75
.address_size 64
.extern .shared .align 4 .b8 memory[];
.visible .entry fill(.param .u32 word, .param .u32 bytes) {
  .reg .u32 %word, %next, %end, %step;
  .reg .pred %more;
  ld.param.u32 %word, [word];
  ld.param.u32 %end, [bytes];
  mov.u32 %next, memory;
  add.u32 %end, %end, %next;
  mov.u32 %step, %tid.x;
  mad.lo.u32 %next, %step, 4, %next;
  mov.u32 %step, %ntid.x;
again:
  st.volatile.shared.u32 [%next], %word;
  mad.lo.u32 %next, %step, 4, %next;
  setp.lt.u32 %more, %next, %end;
  @%more bra again;
  ret;
})";

struct SharedFiller {
  SharedFiller() {
    THAW_CUDA_CHECK(cudaFree(nullptr));
    THAW_CUDA_CHECK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
    THAW_CUDA_CHECK(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    CUmodule module = nullptr;
    THAW_DRIVER_CHECK(cuModuleLoadData, &module, kFillShared);
    THAW_DRIVER_CHECK(cuModuleGetFunction, &kernel, module, "fill");
    THAW_DRIVER_CHECK(cuFuncSetAttribute, kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                      bytes);
  }

  CUfunction kernel = nullptr;
  int blocks = 0;  // With all the shared memory that one can have, no two share a multiprocessor.
  int bytes = 0;
};

cudaEvent_t NewEvent() {
  cudaEvent_t event = nullptr;
  THAW_CUDA_CHECK(cudaEventCreate(&event));
  return event;
}

}  // namespace

Region MapOnGpu(int64_t bytes) {
  return MapBlocks(bytes, 1, 1, [](int64_t slot) { return slot; });
}

Region StretchOnGpu(int64_t block_bytes) {
  constexpr int64_t kFirstKept = Stretch::kBlocksSeen + 1;
  Region region =
      MapBlocks(block_bytes, Stretch::kBlocks, kFirstKept + Stretch::kBlocks, [](int64_t slot) {
        return slot < Stretch::kBlocksSeen ? Stretch::KeptBlock(slot) : slot - kFirstKept;
      });
  region.end = region.begin + Stretch::kBlocksSeen * block_bytes;
  region.kept = region.begin + kFirstKept * block_bytes;
  return region;
}

TensorBase BytesForCopies(int64_t count) {
  constexpr int64_t kLeast = 16 << 10;
  constexpr int64_t kMost = 4 << 20;
  if (count > kMost) return TensorBase::empty({count}, Dtype::kUInt8);
  // To pin memory takes far longer than a call does, so it is never given back.
  static auto& pools = *new std::map<uint64_t, std::vector<void*>>;
  const uint64_t size = std::bit_ceil<uint64_t>(std::max(count, kLeast));
  std::vector<void*>& pool = pools[size];
  void* memory = nullptr;
  if (pool.empty()) {
    THAW_CUDA_CHECK(cudaMallocHost(&memory, size));
  } else {
    memory = pool.back();
    pool.pop_back();
  }
  return TensorBase::from_blob(memory, {count}, Dtype::kUInt8,
                               {.deleter = [&pool, memory] { pool.push_back(memory); }});
}

void FillOnGpu(void* data, int byte, int64_t bytes) {
  THAW_CUDA_CHECK(cudaMemsetAsync(data, byte, bytes, cuda::current_stream()));
}

void PoisonSharedMemory(int byte) {
  constexpr int kThreads = 1024;
  static SharedFiller filler;
  static auto* const launch = THAW_DRIVER(cuLaunchKernel);
  uint32_t word = 0x01010101U * byte;
  std::array<void*, 2> arguments = {&word, &filler.bytes};
  // If an earlier kernel has crashed this fails too, and FinishOnGpu says why.
  launch(filler.kernel, filler.blocks, 1, 1, kThreads, 1, 1, filler.bytes, cuda::current_stream(),
         arguments.data(), nullptr);
}

std::optional<Fault> FinishOnGpu() {
  const cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaSuccess) return std::nullopt;
  if (status == cudaErrorIllegalAddress) {
    return Fault{Symptom::kOutOfBounds, "reads or writes GPU memory outside its tensors", true};
  }
  return Fault{Symptom::kCrash,
               internal::Concat({"crashes on the GPU: ", cudaGetErrorString(status)}), true};
}

StreamHold::StreamHold() : released_(std::make_shared<std::atomic<bool>>()) {
  THAW_CUDA_CHECK(cudaLaunchHostFunc(cuda::current_stream(), WaitForRelease,
                                     new std::shared_ptr<std::atomic<bool>>(released_)));
}

StreamHold::~StreamHold() {
  static_cast<void>(cudaStreamSynchronize(cudaStreamLegacy));  // FinishOnGpu reports a failure.
  std::this_thread::sleep_for(microseconds(200));  // For a stream that the kernel made itself.
  *released_ = true;
}

std::string GpuName() {
  if (!cuda::is_available()) return "";
  cudaDeviceProp properties = {};
  THAW_CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

double TimeOnGpu(const std::function<void()>& queue) {
  static CUevent_st* const start = NewEvent();
  static CUevent_st* const stop = NewEvent();
  // Earlier work would give the host a head start, and hide what launching costs.
  THAW_CUDA_CHECK(cudaDeviceSynchronize());
  THAW_CUDA_CHECK(cudaEventRecord(start, cuda::current_stream()));
  queue();
  THAW_CUDA_CHECK(cudaEventRecord(stop, cuda::current_stream()));
  THAW_CUDA_CHECK(cudaEventSynchronize(stop));
  // Work that a kernel has left running on another stream is its own too.
  constexpr double kIdleWaitSeconds = 25e-6;
  const auto stopped = std::chrono::steady_clock::now();
  THAW_CUDA_CHECK(cudaDeviceSynchronize());
  const double left =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - stopped).count();
  float milliseconds = 0;
  THAW_CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  return 1e-3 * milliseconds + (left > kIdleWaitSeconds ? left : 0);
}

}  // namespace thaw::check
