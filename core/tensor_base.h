#ifndef THAW_CORE_TENSOR_BASE_H_
#define THAW_CORE_TENSOR_BASE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "thaw/core/cuda.h"
#include "thaw/core/device.h"
#include "thaw/core/dims.h"
#include "thaw/core/dtype.h"
#include "thaw/core/error.h"
#include "thaw/core/ref.h"
#include "thaw/core/storage.h"

namespace thaw {
namespace internal {

// A view of a Storage.
struct TensorImpl : RefCounted {
  static void Destroy(TensorImpl* impl) noexcept { delete impl; }

  Ref<Storage> storage;
  std::byte* data = nullptr;  // The element at index 0, 0, ...
  Dims sizes;
  Dims strides;
  int64_t numel = 0;
  // The elements lie in the bytes [data + low, data + high).
  int64_t low = 0;
  int64_t high = 0;
  Device device;
  Dtype dtype{};
  bool contiguous = false;
};

}  // namespace internal

// What from_blob needs to know beyond the shape and the dtype.
struct BlobOptions {
  Device device = Backend::kCpu;
  std::optional<IntArrayRef> strides = std::nullopt;  // Row-major if absent.
  // Called when the last view is gone, but not if from_blob fails. It must not throw.
  std::function<void()> deleter = nullptr;
  bool read_only = false;
};

// A strided view of reference-counted memory. A copy of a TensorBase is another handle to the same
// tensor, so `const` protects neither the elements nor, in an `out` argument, an empty shape.
//
// Strides count elements and may be zero or negative. CUDA work is queued on the current stream.
// A default-constructed tensor is undefined: `defined` is its only method that may be called.
class TensorBase {
 public:
  TensorBase() = default;

  // An uninitialised row-major tensor.
  static TensorBase empty(IntArrayRef sizes, Dtype dtype = Dtype::kFloat32, Device device = {});

  // An uninitialised tensor with the given strides.
  static TensorBase empty_strided(IntArrayRef sizes, IntArrayRef strides, Dtype dtype,
                                  Device device = {});

  // A view of the caller's memory, in which `data` is the element at index 0, 0, ...
  static TensorBase from_blob(void* data, IntArrayRef sizes, Dtype dtype, BlobOptions options = {});

  // A one-dimensional copy of `values`, on the CPU.
  template <typename T>
  static TensorBase from_vector(const std::vector<T>& values) {
    TensorBase tensor = empty({static_cast<int64_t>(values.size())}, dtype_of<T>);
    T* element = tensor.data_ptr<T>();
    for (const T value : values) *element++ = value;
    return tensor;
  }

  bool defined() const { return impl_.get() != nullptr; }
  Dtype dtype() const { return impl_->dtype; }
  Device device() const { return impl_->device; }
  bool is_cuda() const { return impl_->device.is_cuda(); }
  int64_t dim() const { return static_cast<int64_t>(impl_->sizes.size()); }
  IntArrayRef sizes() const { return impl_->sizes; }
  IntArrayRef strides() const { return impl_->strides; }
  int64_t size(int64_t dim) const { return impl_->sizes[Axis("size", dim)]; }
  int64_t stride(int64_t dim) const { return impl_->strides[Axis("stride", dim)]; }
  int64_t numel() const { return impl_->numel; }
  int64_t element_size() const { return thaw::element_size(dtype()); }
  bool is_contiguous() const { return impl_->contiguous; }
  bool is_read_only() const { return impl_->storage->read_only; }

  // Whether both are handles to one tensor.
  bool is_same(const TensorBase& other) const { return impl_.get() == other.impl_.get(); }

  // The address of the element at index 0, 0, ...
  void* data_ptr() const { return impl_->data; }
  template <typename T>
  T* data_ptr() const {
    THAW_CHECK(dtype() == dtype_of<T>, "data_ptr: the tensor is ", dtype(), ", not ", dtype_of<T>);
    return static_cast<T*>(data_ptr());
  }

  // The elements in row-major order. For a CUDA tensor it waits for the current stream.
  template <typename T>
  std::vector<T> to_vector() const {
    const TensorBase host = to(Backend::kCpu).contiguous();
    return std::vector<T>(host.data_ptr<T>(), host.data_ptr<T>() + numel());
  }

  // The only element.
  template <typename T>
  T item() const {
    THAW_CHECK(numel() == 1, "item: the tensor must have one element, got shape ", sizes());
    return *to(Backend::kCpu).data_ptr<T>();
  }

  // Views: they share this tensor's memory.

  // Any view within the storage, starting `offset` elements from this tensor's first.
  TensorBase as_strided(IntArrayRef sizes, IntArrayRef strides, int64_t offset = 0) const;
  // Repeats dimensions of size 1 and adds leading ones; a size of -1 keeps the old one.
  TensorBase expand(IntArrayRef sizes) const;
  TensorBase narrow(int64_t dim, int64_t start, int64_t length) const;
  TensorBase permute(IntArrayRef dims) const;
  TensorBase select(int64_t dim, int64_t index) const;
  // Python's [start:end:step], with a positive step.
  TensorBase slice(int64_t dim, int64_t start, int64_t end, int64_t step = 1) const;
  TensorBase squeeze(int64_t dim) const;
  TensorBase transpose(int64_t dim0, int64_t dim1) const;
  TensorBase unsqueeze(int64_t dim) const;
  // The same elements in another shape, if strides can express that; one size may be -1.
  TensorBase view(IntArrayRef sizes) const;

  // Copies: each of these but `clone` and `copy_` returns the tensor itself, or a view, if it can.

  TensorBase clone() const;
  TensorBase contiguous() const;
  TensorBase reshape(IntArrayRef sizes) const;
  TensorBase to(Device device) const;
  // A floating-point dtype rounds to nearest. An integer one wraps integers; other numbers it
  // truncates and saturates, with 0 for NaN. Complex numbers convert only to a complex dtype.
  TensorBase to(Dtype dtype) const;
  // Copies from a tensor of any dtype and device that broadcasts to this shape. A copy between
  // devices is complete on return.
  const TensorBase& copy_(const TensorBase& source) const;

  // Tells the allocator that the tensor is used on a stream besides the one that it was made on,
  // so that its memory is not reused early. The stream must outlive the tensor.
  void record_stream(cuda::Stream stream) const;

  // Not part of the public interface.
  TensorBase internal_reinterpret(Dtype dtype, IntArrayRef sizes, IntArrayRef strides,
                                  int64_t offset) const;  // As as_strided, in elements of `dtype`.
  internal::TensorImpl* internal_impl() const { return impl_.get(); }

 private:
  explicit TensorBase(internal::Ref<internal::TensorImpl> impl) : impl_(std::move(impl)) {}

  // As WrapDim, but a 0-dim tensor has no axis.
  size_t Axis(const char* op, int64_t dim) const;

  internal::Ref<internal::TensorImpl> impl_;
};

}  // namespace thaw

#endif  // THAW_CORE_TENSOR_BASE_H_
