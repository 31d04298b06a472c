// What touches a GPU's memory: storages, fills and copies.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

#include "thaw/core/cuda_memory.h"
#include "thaw/core/overlap.h"
#include "thaw/th_shim/failure.h"
#include "thaw/th_shim/stateless.h"
#include "thaw/th_shim/th_tensors.h"
#include "thaw/th_shim/thc_tensors.h"

namespace thaw::th_shim {

Device DeviceOf(const void* data, int device) {
  return {Backend::kCuda, data != nullptr ? device : internal::CudaCurrentDevice()};
}

namespace {

template <typename Storage>
void Release(const Storage& storage) {
  if (storage.handle != nullptr)
    internal::CudaFree(static_cast<internal::CudaBlock*>(storage.handle));
}

template <typename Storage>
void Resize(Storage& storage, ptrdiff_t size) {
  constexpr ptrdiff_t kBytes = sizeof(*storage.data);
  THArgCheck(size >= 0, 2, "negative storage size %td", size);
  THAW_CHECK(size <= PTRDIFF_MAX / kBytes, "not enough memory for ", size, " elements");
  const Storage old = storage;
  internal::CudaAllocation grown = {};
  if (size > 0) {
    storage.device = DeviceOf(old.data, old.device).index;
    grown = internal::CudaAllocate(storage.device, size * kBytes);
  }
  storage.data = static_cast<decltype(storage.data)>(grown.data);
  storage.handle = grown.block;
  storage.size = size;
  const std::unique_ptr<const Storage, void (*)(const Storage*)> released(
      &old, [](const Storage* kept) { Release(*kept); });
  if (std::min(size, old.size) == 0) return;
  const internal::CudaDeviceGuard guard(storage.device);
  internal::CudaCopyBytes(storage.data, old.data, std::min(size, old.size) * kBytes);
}

template <typename Storage>
TensorBase Elements(const Storage& storage) {
  return TensorBase::from_blob(storage.data, {storage.size},
                               kDtypeOf<std::remove_pointer_t<decltype(storage.data)>>,
                               {.device = DeviceOf(storage.data, storage.device)});
}

TensorBase ElementAt(const TensorBase& elements, ptrdiff_t index) {
  THArgCheck(index >= 0 && index < elements.numel(), 2,
             "index %td out of range for a storage of %td", index, elements.numel());
  return elements.select(0, index);
}

void Load(const TensorBase& element, void* value) {
  std::memcpy(value, element.to(Backend::kCpu).data_ptr(), element.element_size());
}

void Fill(const TensorBase& tensor, void* value) {
  tensor.copy_(
      TensorBase::from_blob(value, {}, tensor.dtype()).to(tensor.device()).expand(tensor.sizes()));
}

void Copy(const Operand& to, const Operand& from) {
  RaiseIfThrows([&] {
    THShape_commonCount(to.parts().shape, from.parts().shape);
    const TensorBase target = to.View();
    const TensorBase source = from.View().reshape(target.sizes());
    target.copy_(internal::MayOverlap(target, source) ? source.clone() : source);
  });
}

}  // namespace
}  // namespace thaw::th_shim

using namespace thaw::th_shim;

#define TH_GENERIC_FILE "thaw/th_shim/generic/thc_memory.inc"
#include <TH/THEachType.h>
