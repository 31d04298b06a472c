#include "thaw/dispatch/staging.h"

#include <algorithm>
#include <cstdlib>

#include "thaw/core/overlap.h"
#include "thaw/dispatch/shapes.h"

namespace thaw::internal {
namespace {

// A tensor's dimensions by their places in the order that a kernel expects, outermost first.
struct Places {
  int64_t dimension(int64_t place) const { return DimensionAt(order, place, tensor.dim()); }
  int64_t size(int64_t place) const { return tensor.sizes()[dimension(place)]; }
  int64_t stride(int64_t place) const { return tensor.strides()[dimension(place)]; }

  // The stride that a dimension would have if it lay directly around the ones inside it.
  int64_t PackedStride(int64_t place) const {
    for (int64_t inner = place + 1; inner < tensor.dim(); ++inner) {
      if (size(inner) > 1) return size(inner) * stride(inner);
    }
    return 1;
  }

  const TensorBase& tensor;
  Order order;
};

bool IsNamed(const Places& places, int64_t place, const Needs& needs) {
  const int64_t rank = places.tensor.dim();
  // An order that was asked for holds, whichever strides the kernel is told.
  if (needs.order != Order::kRow && place == rank - 1) return false;
  if (needs.order != Order::kRow && needs.strides == Strides::kAll) return true;
  const int64_t d = places.dimension(place);
  return std::ranges::any_of(needs.named, [&](int64_t dim) { return dim == d || dim == d - rank; });
}

bool StridesSuit(const TensorBase& tensor, const Needs& needs) {
  if (needs.strides == Strides::kTensor) return true;
  if (needs.order == Order::kRow ? tensor.is_contiguous() : tensor.numel() == 0) return true;
  const Places places = {tensor, needs.order};
  const bool tells_all = needs.strides == Strides::kRuns ||
                         (needs.strides == Strides::kAll && needs.order == Order::kRow);
  bool innermost = true;
  bool packed_inside = true;
  for (int64_t place = tensor.dim(); place-- > 0;) {
    const bool named = IsNamed(places, place, needs);
    if (places.size(place) > 1) {
      const int64_t stride = places.stride(place);
      const int64_t packed = places.PackedStride(place);
      const bool told = named || tells_all || (needs.strides == Strides::kOneRun && innermost);
      // A leading dimension is never less than the packed rows that it separates.
      const int64_t least = named && packed_inside ? std::abs(packed) : 1;
      const int64_t distance = needs.negative_step ? std::abs(stride) : stride;
      if (told ? distance < least : stride != packed) return false;
      innermost = false;
    }
    packed_inside &= !named;
  }
  return true;
}

bool IsDense(const TensorBase& tensor, Order order) {
  return StridesSuit(tensor, {.strides = Strides::kNamed, .order = order});
}

bool MemorySuits(const TensorBase& tensor, const Needs& needs) {
  if (needs.pad > 1 && (tensor.numel() % needs.pad != 0 || !IsDense(tensor, needs.order))) {
    return false;
  }
  if (needs.align == 0) return true;
  const int64_t lowest = needs.negative_step ? tensor.internal_impl()->low : 0;
  // Every run would have to be aligned, and not just the first.
  return (reinterpret_cast<uintptr_t>(tensor.data_ptr()) + lowest) % needs.align == 0 &&
         (needs.strides != Strides::kRuns || tensor.is_contiguous());
}

// Whether a copy can have the tensor's own strides. A kernel that destroys its input then still
// meets the caller's leading dimension or step, and so a check tries those.
bool CanKeepStrides(const TensorBase& tensor, const Needs& needs) {
  // A small block of a large matrix must not take the memory of the whole.
  constexpr int64_t kMostSpread = 16;
  const TensorImpl& impl = *tensor.internal_impl();
  return needs.align == 0 && needs.pad <= 1 && StridesSuit(tensor, needs) &&
         (impl.high - impl.low) / kMostSpread <= tensor.numel() * tensor.element_size() &&
         !MayOverlapItself(tensor);
}

// A dense tensor like `model`, aligned, and padded with zeros.
TensorBase Buffer(const TensorBase& model, const Needs& needs) {
  const int64_t element = model.element_size();
  const int64_t padding = needs.pad > 1 ? (needs.pad - model.numel() % needs.pad) % needs.pad : 0;
  const TensorBase memory = TensorBase::empty({model.numel() + padding + needs.align / element},
                                              model.dtype(), model.device());
  const auto address = reinterpret_cast<uintptr_t>(memory.data_ptr());
  const int64_t start =
      needs.align > 0 ? static_cast<int64_t>(-address % needs.align) / element : 0;
  if (padding > 0) {
    uint64_t zero = 0;
    memory.narrow(0, start + model.numel(), padding)
        .copy_(TensorBase::from_blob(&zero, {}, model.dtype()));
  }
  if (model.numel() == 0) {
    return TensorBase::from_blob(static_cast<std::byte*>(memory.data_ptr()) + start * element,
                                 model.sizes(), model.dtype(),
                                 {.device = model.device(), .deleter = [memory] {}});
  }
  return memory.as_strided(model.sizes(), DenseStrides(model.sizes(), needs.order), start);
}

}  // namespace

Dims DenseStrides(IntArrayRef sizes, Order order) {
  const auto rank = std::ssize(sizes);
  Dims strides(rank);
  int64_t stride = 1;
  for (int64_t place = rank; place-- > 0;) {
    const int64_t d = DimensionAt(order, place, rank);
    strides[d] = stride;
    stride *= std::max<int64_t>(sizes[d], 1);
  }
  return strides;
}

void BroadcastTogether(std::span<TensorBase> tensors) {
  Dims sizes(tensors[0].sizes());
  for (const TensorBase& tensor : tensors.subspan(1)) {
    THAW_CHECK(Broadcast(sizes, tensor.sizes()), "the shape ", tensor.sizes(),
               " does not broadcast with ", IntArrayRef(sizes));
  }
  for (TensorBase& tensor : tensors) {
    if (tensor.sizes() != sizes) tensor = tensor.expand(sizes);
  }
}

bool MayOverlapAny(const TensorBase& tensor, std::initializer_list<Named> others) {
  for (const Named& named : others) {
    for (const TensorBase& other : named) {
      if (MayOverlap(tensor, other)) return true;
    }
  }
  return false;
}

Device DeviceOf(Backend backend, std::initializer_list<Named> tensors) {
  const auto* first = std::ranges::find(tensors, false, &Named::empty);
  return first == tensors.end() ? backend : first->front().device();
}

Staged::Staged(const TensorBase& tensor, const Needs& needs, std::initializer_list<Named> apart)
    : original_(tensor) {
  if (!tensor.defined()) return;
  const bool clobbered = needs.access == Access::kClobber;
  if (!clobbered && StridesSuit(tensor, needs) && MemorySuits(tensor, needs) &&
      !MayOverlapAny(tensor, apart)) {
    return;
  }
  copy_ = clobbered && CanKeepStrides(tensor, needs)
              ? TensorBase::empty_strided(tensor.sizes(), tensor.strides(), tensor.dtype(),
                                          tensor.device())
              : Buffer(tensor, needs);
  if (needs.access != Access::kWrite) copy_.copy_(tensor);
}

int64_t ToldStride(const TensorBase& tensor, int64_t dim, Order order) {
  const int64_t stride = tensor.stride(dim);
  const int64_t d = WrapDim("stride", dim, tensor.dim());
  if (tensor.numel() == 0) return DenseStrides(tensor.sizes(), order)[d];
  const Places places = {tensor, order};
  return tensor.sizes()[d] > 1 ? stride : places.PackedStride(places.dimension(d));
}

Runs::Runs(std::initializer_list<const TensorBase*> tensors)
    : count_(tensors.size()), offsets_(count_, 0), steps_(count_, 1) {
  const auto* present = std::ranges::find_if(tensors, &TensorBase::defined);
  if (present == tensors.end()) return;
  const TensorBase& first = **present;
  if (first.numel() == 0) length_ = 0;
  for (size_t d = first.sizes().size(); length_ > 0 && d-- > 0;) {
    const int64_t size = first.sizes()[d];
    if (size == 1) continue;
    bool continues = outer_.empty();
    const auto stride = [d](const TensorBase* x) { return x->defined() ? x->strides()[d] : 0; };
    size_t i = 0;
    for (const TensorBase* tensor : tensors) {
      if (length_ == 1) steps_[i] = stride(tensor);
      continues &= stride(tensor) == steps_[i++] * length_;
    }
    if (continues) {
      length_ *= size;
    } else {
      outer_.push_back(size);
      index_.push_back(0);
      for (const TensorBase* tensor : tensors) strides_.push_back(stride(tensor));
    }
  }
}

bool Runs::Next() {
  for (size_t d = 0; d < outer_.size(); ++d) {
    const bool wraps = ++index_[d] == outer_[d];
    const int64_t moves = wraps ? 1 - outer_[d] : 1;
    for (size_t i = 0; i < count_; ++i) offsets_[i] += moves * strides_[d * count_ + i];
    if (!wraps) return true;
    index_[d] = 0;
  }
  return false;
}

}  // namespace thaw::internal
