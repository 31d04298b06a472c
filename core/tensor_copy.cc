#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "thaw/core/convert.h"
#include "thaw/core/cpu.h"
#include "thaw/core/cuda_memory.h"
#include "thaw/core/overlap.h"
#include "thaw/core/parts.h"
#include "thaw/core/tensor_base.h"

namespace thaw {
namespace {

using internal::AnyElement;
using internal::Narrow;
using internal::Stored;
using internal::VisitDtype;
using internal::VisitRealDtype;
using internal::Wide;
using internal::Widen;

// The loops of a copy, outermost first: at least one, and as few as its layouts allow. They follow
// the memory of the target.
struct Loops {
  Loops(const TensorBase& to, const TensorBase& from) {
    Dims order;
    for (int64_t d = 0; d < to.dim(); ++d) {
      if (to.sizes()[d] > 1) order.push_back(d);
    }
    std::ranges::sort(order, std::greater(), [&](int64_t d) { return std::abs(to.strides()[d]); });
    for (const int64_t d : order) Append(to.sizes()[d], to.strides()[d], from.strides()[d]);
    if (order.empty()) Append(1, 1, 1);
  }

  void Append(int64_t size, int64_t to_stride, int64_t from_stride) {
    const auto continues = [&](const Dims& outer, int64_t stride) {
      return outer.back() % size == 0 && outer.back() / size == stride;
    };
    if (!sizes.empty() && continues(to_strides, to_stride) &&
        continues(from_strides, from_stride)) {
      sizes.back() *= size;
      to_strides.back() = to_stride;
      from_strides.back() = from_stride;
    } else {
      sizes.push_back(size);
      to_strides.push_back(to_stride);
      from_strides.push_back(from_stride);
    }
  }

  Dims sizes;
  Dims to_strides;
  Dims from_strides;
};

// Each of these two converts what it can with the processor's instructions, and says how many.
#ifdef __x86_64__
[[gnu::target("f16c")]] int64_t ConvertVectors(float* to, const Float16* from, int64_t count) {
  const int64_t whole = count & -8;
  for (int64_t i = 0; i < whole; i += 8) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i));
    _mm256_storeu_ps(to + i, _mm256_cvtph_ps(halves));
  }
  return whole;
}

[[gnu::target("f16c")]] int64_t ConvertVectors(Float16* to, const float* from, int64_t count) {
  const int64_t whole = count & -8;
  for (int64_t i = 0; i < whole; i += 8) {
    const __m128i halves = _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i), halves);
  }
  return whole;
}
#endif

template <typename From, typename To>
void ConvertEach(To* __restrict to, const Stored<From>* __restrict from, int64_t count) {
  int64_t i = 0;
  if constexpr (requires { ConvertVectors(to, from, count); }) {
    if (current_isa() >= Isa::kAvx2) i = ConvertVectors(to, from, count);
  }
  for (; i < count; ++i) to[i] = Narrow<To>(Widen<From>(from[i]));
}

template <typename W>
[[gnu::noinline]] void StoreRun(void* to, Dtype dtype, const W* wide, int64_t count) {
  VisitRealDtype(dtype, [&]<typename T>(std::type_identity<T>) {
    ConvertEach<W>(static_cast<T*>(to), wide, count);
  });
}

// Converts `count` packed elements. The two runs do not overlap.
void ConvertRun(void* to, Dtype to_dtype, const void* from, Dtype from_dtype, int64_t count) {
  VisitRealDtype(from_dtype, [&]<typename T>(std::type_identity<T>) {
    const auto* elements = static_cast<const Stored<T>*>(from);
    if constexpr (std::is_same_v<T, Wide<T>>) {
      StoreRun(to, to_dtype, elements, count);
    } else if (to_dtype == dtype_of<Wide<T>>) {
      ConvertEach<T>(static_cast<Wide<T>*>(to), elements, count);
    } else {
      constexpr int64_t kTile = 512;
      Wide<T> wide[kTile];
      for (int64_t start = 0; start < count; start += kTile) {
        const int64_t length = std::min(kTile, count - start);
        ConvertEach<T>(wide, elements + start, length);
        StoreRun(static_cast<std::byte*>(to) + start * element_size(to_dtype), to_dtype, wide,
                 length);
      }
    }
  });
}

// Evenly spaced elements in the host's memory.
struct Line {
  Line operator+(int64_t count) const {
    return {data + count * stride * element_size(dtype), stride, dtype};
  }

  std::byte* data;
  int64_t stride;
  Dtype dtype;
};

// Between lines of one dtype.
void MoveLine(Line to, Line from, int64_t count) {
  if (to.stride == 1 && from.stride == 1) {
    std::memcpy(to.data, from.data, count * element_size(to.dtype));
    return;
  }
  VisitDtype(to.dtype, [=]<typename T>(std::type_identity<T>) {
    constexpr int64_t kBytes = sizeof(T);
    for (int64_t i = 0; i < count; ++i) {
      std::memcpy(to.data + i * to.stride * kBytes, from.data + i * from.stride * kBytes, kBytes);
    }
  });
}

void CopyLine(Line to, Line from, int64_t count) {
  if (to.dtype == from.dtype) return MoveLine(to, from, count);
  if (count == 1 || (to.stride == 1 && from.stride == 1)) {
    return ConvertRun(to.data, to.dtype, from.data, from.dtype, count);
  }
  constexpr int64_t kTile = 256;
  alignas(AnyElement) std::byte before[kTile * sizeof(AnyElement)];
  alignas(AnyElement) std::byte after[kTile * sizeof(AnyElement)];
  for (int64_t start = 0; start < count; start += kTile) {
    const int64_t length = std::min(kTile, count - start);
    MoveLine({before, 1, from.dtype}, from + start, length);
    ConvertRun(after, to.dtype, before, from.dtype, length);
    MoveLine(to + start, {after, 1, to.dtype}, length);
  }
}

// Runs the loops from number `d` inwards.
void CopyOnHost(const Loops& loops, size_t d, Line to, Line from) {
  to.stride = loops.to_strides[d];
  from.stride = loops.from_strides[d];
  if (d + 1 == loops.sizes.size()) return CopyLine(to, from, loops.sizes[d]);
  for (int64_t i = 0; i < loops.sizes[d]; ++i) CopyOnHost(loops, d + 1, to + i, from + i);
}

void CopyOnDevice(const TensorBase& to, const TensorBase& from);

// A complex target is written a part at a time, and so needs no conversions of its own.
void CopyParts(const TensorBase& to, const TensorBase& from) {
  const TensorBase imaginary = internal::ImaginaryParts(to);
  if (is_complex(from.dtype())) {
    CopyOnDevice(internal::RealParts(to), internal::RealParts(from));
    return CopyOnDevice(imaginary, internal::ImaginaryParts(from));
  }
  CopyOnDevice(internal::RealParts(to), from);
  const TensorBase zero = TensorBase::empty({}, imaginary.dtype(), to.device());
  const AnyElement bytes = {.kFloat64 = 0};
  if (to.is_cuda()) {
    const internal::CudaDeviceGuard device(to.device().index);
    internal::CudaStoreElement(zero.data_ptr(), &bytes, zero.element_size());
  } else {
    std::memcpy(zero.data_ptr(), &bytes, zero.element_size());
  }
  CopyOnDevice(imaginary, zero.expand(to.sizes()));
}

// The tensors have one shape and device, and share no element.
void CopyOnDevice(const TensorBase& to, const TensorBase& from) {
  if (is_complex(to.dtype()) && to.dtype() != from.dtype()) return CopyParts(to, from);
  const Loops loops(to, from);
  if (!to.is_cuda()) {
    return CopyOnHost(loops, 0, {to.internal_impl()->data, 1, to.dtype()},
                      {from.internal_impl()->data, 1, from.dtype()});
  }
  const internal::CudaDeviceGuard device(to.device().index);
  if (to.dtype() == from.dtype() && to.is_contiguous() && from.is_contiguous()) {
    return internal::CudaCopyBytes(to.data_ptr(), from.data_ptr(), to.numel() * to.element_size());
  }
  if (to.element_size() > int64_t{sizeof(uint64_t)}) return CopyParts(to, from);
  internal::CudaCopyStrided({to.data_ptr(), loops.to_strides, to.dtype()},
                            {from.data_ptr(), loops.from_strides, from.dtype()}, loops.sizes);
}

// Both tensors are contiguous. It waits, because the host may free or change its memory at once,
// and because two GPUs have no stream in common.
void CopyBetweenDevices(const TensorBase& to, const TensorBase& from) {
  if (to.is_cuda() && from.is_cuda()) {
    const internal::CudaDeviceGuard device(to.device().index);
    cuda::synchronize();
  }
  const internal::CudaDeviceGuard device((from.is_cuda() ? from : to).device().index);
  internal::CudaCopyBytes(to.data_ptr(), from.data_ptr(), to.numel() * to.element_size());
  cuda::synchronize();
}

}  // namespace

const TensorBase& TensorBase::copy_(const TensorBase& source) const {
  THAW_CHECK(source.defined(), "copy_: source is undefined");

  const TensorBase from = source.sizes() == sizes() ? source : source.expand(sizes());
  internal::CheckWritable("copy_", "self", *this);
  THAW_CHECK(is_complex(dtype()) || !is_complex(from.dtype()), "copy_: ", from.dtype(),
             " cannot be converted to ", dtype(), ", which would lose the imaginary parts");
  const bool converts = dtype() != from.dtype();
  if (numel() == 0 || (!converts && internal::SameElements(*this, from))) return *this;

  if (device() == from.device()) {
    CopyOnDevice(*this, internal::MayOverlap(*this, from) ? from.clone() : from);
  } else if (is_contiguous() && !converts) {
    CopyBetweenDevices(*this, from.contiguous());
  } else {
    CopyOnDevice(*this, from.to(device()));
  }
  return *this;
}

TensorBase TensorBase::clone() const {
  TensorBase copy = empty(sizes(), dtype(), device());
  if (numel() > 0) CopyOnDevice(copy, *this);
  return copy;
}

TensorBase TensorBase::contiguous() const { return is_contiguous() ? *this : clone(); }

TensorBase TensorBase::to(Dtype dtype) const {
  return dtype == this->dtype() ? *this : empty(sizes(), dtype, device()).copy_(*this);
}

TensorBase TensorBase::to(Device device) const {
  return device == this->device() ? *this : empty(sizes(), dtype(), device).copy_(*this);
}

}  // namespace thaw
