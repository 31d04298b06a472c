#include "thaw/core/tensor_base.h"

#include "thaw/core/cuda_memory.h"
#include "thaw/core/storage_hook.h"

namespace thaw {
namespace {

using internal::Ref;
using internal::Storage;
using internal::TensorImpl;

// Sums and differences of two offsets below this cannot overflow.
constexpr int64_t kMaxBytes = int64_t{1} << 61;

// The stride of a dimension with no second element is never stepped, and other libraries put
// anything there. One from here up is replaced, so that arithmetic on it cannot overflow either.
constexpr int64_t kWildStride = kMaxBytes / 8;

// A tensor with no memory yet. Every shape comes through here, and is checked here.
Ref<TensorImpl> Describe(IntArrayRef sizes, IntArrayRef strides, Dtype dtype, Device device) {
  THAW_CHECK(sizes.size() <= kMaxRank, "a tensor may have at most ", kMaxRank, " dimensions, got ",
             sizes.size());
  THAW_CHECK(sizes.size() == strides.size(), "sizes ", sizes, " and strides ", strides,
             " differ in length");
  THAW_CHECK(static_cast<int>(dtype) < internal::kNumDtypes, "no dtype has the number ",
             static_cast<int>(dtype));
  THAW_CHECK(static_cast<int>(device.backend) < internal::kNumBackends,
             "no backend has the number ", static_cast<int>(device.backend));
  THAW_CHECK(device.is_cuda() || device.index == 0, "the cpu has index 0, got ", device.index);

  Ref<TensorImpl> impl(new TensorImpl);
  impl->sizes.assign(sizes);
  impl->strides.assign(strides);
  const int64_t element = element_size(dtype);
  int64_t count = 1;  // Of the elements, were no size 0.
  int64_t low = 0;
  int64_t high = element;
  bool empty = false;
  bool contiguous = true;
  for (size_t d = sizes.size(); d-- > 0;) {
    THAW_CHECK(sizes[d] >= 0, "sizes must not be negative, got ", sizes);
    empty |= sizes[d] == 0;
    if (sizes[d] <= 1) {
      if (strides[d] <= -kWildStride || strides[d] >= kWildStride) impl->strides[d] = 1;
      continue;
    }
    contiguous &= strides[d] == count;
    int64_t bytes = 0;  // Of a packed copy.
    int64_t reach = 0;
    int64_t& end = strides[d] < 0 ? low : high;
    THAW_CHECK(!__builtin_mul_overflow(count, sizes[d], &count) &&
                   !__builtin_mul_overflow(count, element, &bytes) && bytes < kMaxBytes &&
                   !__builtin_mul_overflow(strides[d], sizes[d] - 1, &reach) &&
                   !__builtin_mul_overflow(reach, element, &reach) &&
                   !__builtin_add_overflow(end, reach, &end) && high < kMaxBytes &&
                   low > -kMaxBytes,
               "a tensor of sizes ", sizes, " is too large to address");
  }

  if (!empty) {
    impl->numel = count;
    impl->low = low;
    impl->high = high;
  }
  impl->device = device;
  impl->dtype = dtype;
  impl->contiguous = contiguous || empty;
  return impl;
}

}  // namespace

TensorBase TensorBase::empty(IntArrayRef sizes, Dtype dtype, Device device) {
  return empty_strided(sizes, internal::ContiguousStrides(sizes), dtype, device);
}

TensorBase TensorBase::empty_strided(IntArrayRef sizes, IntArrayRef strides, Dtype dtype,
                                     Device device) {
  Ref<TensorImpl> impl = Describe(sizes, strides, dtype, device);
  impl->storage = internal::AllocateFor(*impl.get());
  impl->data = impl->storage->data - impl->low;
  return TensorBase(std::move(impl));
}

TensorBase TensorBase::from_blob(void* data, IntArrayRef sizes, Dtype dtype, BlobOptions options) {
  const Dims strides =
      options.strides ? Dims(*options.strides) : internal::ContiguousStrides(sizes);
  Ref<TensorImpl> impl = Describe(sizes, strides, dtype, options.device);
  if (impl->numel > 0) {
    // On the CPU a complex number is aligned only as its parts are. CUDA's load both at once.
    const int64_t element =
        thaw::element_size(options.device.is_cuda() ? dtype : internal::PartDtype(dtype));
    THAW_CHECK(data != nullptr, "a tensor of sizes ", sizes, " needs memory, got a null pointer");
    const auto address = reinterpret_cast<uintptr_t>(data);
    THAW_CHECK(address % element == 0, dtype, " data must be aligned to ", element, " bytes");
    THAW_CHECK(address + impl->low < address + impl->high, "sizes ", sizes, " with strides ",
               IntArrayRef(strides), " reach outside the address space");
  }
  impl->data = static_cast<std::byte*>(data);
  impl->storage =
      Storage::Borrow(impl->data + impl->low, impl->high - impl->low, std::move(options.deleter));
  impl->storage->read_only = options.read_only;
  return TensorBase(std::move(impl));
}

TensorBase TensorBase::as_strided(IntArrayRef sizes, IntArrayRef strides, int64_t offset) const {
  return internal_reinterpret(dtype(), sizes, strides, offset);
}

TensorBase TensorBase::internal_reinterpret(Dtype dtype, IntArrayRef sizes, IntArrayRef strides,
                                            int64_t offset) const {
  Ref<TensorImpl> impl = Describe(sizes, strides, dtype, device());
  impl->storage = impl_->storage;
  impl->data = impl_->data;
  if (impl->numel > 0) {
    const int64_t element = thaw::element_size(dtype);
    const int64_t limit = kMaxBytes / element;
    const bool sane = offset > -limit && offset < limit;
    const int64_t start = sane ? impl->data - impl->storage->data + offset * element : -1;
    THAW_CHECK(sane && start + impl->low >= 0 && start + impl->high <= impl->storage->bytes,
               "as_strided: sizes ", sizes, " with strides ", strides, " at offset ", offset,
               " reach outside the storage");
    impl->data = impl->storage->data + start;
  }
  return TensorBase(std::move(impl));
}

void TensorBase::record_stream(cuda::Stream stream) const {
  if (impl_->storage->block != nullptr) internal::CudaRecordStream(impl_->storage->block, stream);
}

size_t TensorBase::Axis(const char* op, int64_t dim) const {
  THAW_CHECK(this->dim() > 0, op, ": a 0-dim tensor has no dim ", dim);
  return internal::WrapDim(op, dim, this->dim());
}

}  // namespace thaw
