#include "thaw/python/extension/call_memory.h"

#include <exception>
#include <memory>
#include <string>
#include <tuple>

#include "thaw/core/cuda_memory.h"
#include "thaw/dispatch/python.h"
#include "thaw/python/extension/capsules.h"
#include "thaw/python/extension/errors.h"
#include "thaw/python/extension/import.h"
#include "thaw/python/extension/keeper.h"
#include "thaw/python/extension/pytorch.h"

namespace nb = nanobind;

namespace thaw::python {
namespace {

using internal::Ref;
using internal::Storage;

constexpr int64_t kMostCachedBytes = int64_t{1} << 30;

void Free(internal::CudaBlock* block) noexcept {
  internal::CudaFree(block);
  try {
    if (cuda::memory_stats().cached_bytes > kMostCachedBytes) cuda::empty_cache();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The context is broken or shutting down, so nobody else can use the memory either.
  }
}

// Whether `result` is the whole of `tensor`, and not some other view of its memory.
bool IsAllOf(const TensorBase& result, nb::handle tensor) {
  const DLPackExchangeAPI* torch = TorchExchangeApi();
  DLTensor whole{};
  if (torch == nullptr || torch->dltensor_from_py_object_no_sync == nullptr) return false;
  if (torch->dltensor_from_py_object_no_sync(tensor.ptr(), &whole) != 0) throw nb::python_error();
  const auto rank = static_cast<size_t>(whole.ndim);
  return result.data_ptr() == whole.data && result.element_size() * 8 == whole.dtype.bits &&
         result.sizes() == IntArrayRef(whole.shape, rank) &&
         result.strides() == IntArrayRef(whole.strides, rank);
}

}  // namespace

Ref<Storage> TorchMemory::ForTensor(const internal::TensorImpl& layout) {
  if (results_ != Results::kTorch || layout.device != device_ || layout.low != 0 ||
      (device_.is_cuda() && cuda::current_stream() != home_.stream)) {
    return {};
  }
  const nb::gil_scoped_acquire locked;
  auto [tensor, data] = NewTorchTensor(layout.sizes, layout.strides, layout.dtype, device_);
  Ref<Storage> storage = Storage::Borrow(data, layout.high, nullptr);
  SetTorchOwner(*storage.get(), std::move(tensor));
  return storage;
}

Ref<Storage> TorchMemory::OnGpu(int device, int64_t bytes) {
  if (Device(Backend::kCuda, device) != device_ || cuda::current_stream() != home_.stream)
    return {};
  DLTensor wanted{};
  wanted.device = {.device_type = kDLCUDA, .device_id = device};
  wanted.dtype = {.code = kDLUInt, .bits = 8, .lanes = 1};
  wanted.ndim = 1;
  wanted.shape = &bytes;
  DLManagedTensorVersioned* managed = nullptr;
  std::string cause;
  const auto set_cause = [](void* text, const char* /*kind*/, const char* message) {
    *static_cast<std::string*>(text) = FirstLine(message);
  };
  if (home_.library->managed_tensor_allocator(&wanted, &managed, &cause, set_cause) != 0) {
    throw internal::OutOfMemoryError(
        internal::Concat({"PyTorch cannot give ", bytes, " bytes on ", device_, ": ", cause}));
  }
  return ImportManaged(managed).internal_impl()->storage;
}

Ref<Storage> OwnMemory::OnGpu(int device, int64_t bytes) {
  const internal::MemorySourceGuard not_this_one(nullptr);
  const auto [data, block] = internal::CudaAllocate(device, bytes);
  std::unique_ptr<internal::CudaBlock, decltype(&Free)> owner(block, Free);
  Ref<Storage> storage =
      Storage::Borrow(static_cast<std::byte*>(data), bytes, [held = block] { Free(held); });
  std::ignore = owner.release();
  return storage;
}

nb::object ToTorch(const Array& result, const char* function) {
  const TensorBase& tensor = result.tensor;
  const nb::handle source = static_cast<PyObject*>(internal::TorchSourceOf(tensor));
  const nb::handle owner = source.is_valid() ? source : TorchOwnerOf(tensor);
  if (owner.is_valid() && IsAllOf(tensor, owner)) return nb::borrow(owner);
  nb::object copy = NewTorchTensor(tensor.sizes(), internal::ContiguousStrides(tensor.sizes()),
                                   tensor.dtype(), tensor.device())
                        .object;
  Fill(Import(copy, Hold::kCall, function).value(), result);
  return copy;
}

}  // namespace thaw::python
