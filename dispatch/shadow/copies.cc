#include "thaw/dispatch/shadow/copies.h"

#include <atomic>
#include <cstring>

#if THAW_WITH_CUDA
#include "thaw/core/cuda_check.h"
#endif
#include "thaw/core/overlap.h"
#include "thaw/dispatch/shadow/settings.h"

namespace thaw::internal::shadow {
namespace {

// Bytes on each side of a copy, so that a kernel that runs a vector too far harms nothing.
constexpr int64_t kMargin = 256;

constexpr int64_t kLargestSpare = int64_t{256} << 20;

constinit std::atomic<int64_t> bytes_in_use = 0;

// The last CPU call's arena. Faulting in fresh pages would cost more than all else that shadow
// does.
constinit std::atomic<Arena*> spare = nullptr;

void Take(int64_t bytes) {
  if (bytes > Copier::room()) ReleaseSpareMemory();
  int64_t before = bytes_in_use;
  do {
    THAW_CHECK(bytes <= MaxMemoryBytes() - before, "shadow has reached its cap on memory");
  } while (!bytes_in_use.compare_exchange_weak(before, before + bytes));
}

// Sets every bit of a contiguous tensor.
void FillWithOnes(const TensorBase& tensor) {
  const int64_t bytes = tensor.numel() * tensor.element_size();
#if THAW_WITH_CUDA
  if (tensor.is_cuda()) {
    THAW_CUDA_CHECK(cudaMemsetAsync(tensor.data_ptr(), 0xff, bytes, cuda::current_stream()));
    return;
  }
#endif
  std::memset(tensor.data_ptr(), 0xff, bytes);
}

int64_t Bytes(const TensorBase& tensor) { return tensor.numel() * tensor.element_size(); }

int64_t Range(const TensorBase& tensor) {
  return tensor.internal_impl()->high - tensor.internal_impl()->low;
}

bool KeepsStrides(const TensorBase& tensor) {
  return tensor.is_contiguous() ||
         (Range(tensor) / 4 <= Bytes(tensor) && !MayOverlapItself(tensor));
}

// A view of the whole range of a tensor that has no gaps.
TensorBase Flat(const TensorBase& tensor) {
  return tensor.as_strided({tensor.numel()}, {1},
                           tensor.internal_impl()->low / tensor.element_size());
}

}  // namespace

bool HasNoGaps(const TensorBase& tensor) {
  return tensor.is_contiguous() || (Range(tensor) == Bytes(tensor) && !MayOverlapItself(tensor));
}

// A block of memory that counts against the cap.
class Arena {
 public:
  Arena(int64_t bytes, Device device) {
    Take(bytes);
    try {
      memory_ = TensorBase::empty({bytes}, Dtype::kUInt8, device);
    } catch (...) {
      bytes_in_use -= bytes;
      throw;
    }
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { bytes_in_use -= size(); }

  int64_t size() const { return memory_.numel(); }
  bool is_cuda() const { return memory_.is_cuda(); }
  std::byte* data() const { return static_cast<std::byte*>(memory_.data_ptr()); }

 private:
  TensorBase memory_;
};

void ReleaseSpareMemory() { delete spare.exchange(nullptr); }

Copier::Copier() = default;

Copier::~Copier() {
  bytes_in_use -= charged_;
  if (arena_ && !arena_->is_cuda() && arena_->size() <= kLargestSpare) {
    delete spare.exchange(arena_.release());
  }
}

int64_t Copier::Footprint(const TensorBase& tensor) {
  const TensorBase core = Unexpanded(tensor);
  return ((KeepsStrides(core) ? Range(core) : Bytes(core)) / kMargin + 4) * kMargin;
}

int64_t Copier::room() { return MaxMemoryBytes() - bytes_in_use; }

void Copier::Reserve(int64_t bytes, Device device) {
  if (!device.is_cuda()) arena_.reset(spare.exchange(nullptr));
  if (arena_ && arena_->size() >= bytes) return;
  arena_.reset();
  arena_ = std::make_unique<Arena>(bytes, device);
}

void Copier::Charge(int64_t bytes) {
  Take(bytes);
  charged_ += bytes;
}

TensorBase Copier::Blank(const TensorBase& model) { return Place(model, /*poison=*/true); }

TensorBase Copier::Place(const TensorBase& model, bool poison) {
  const int64_t size = model.element_size();
  const int64_t bytes = Footprint(model);
  TensorBase memory;
  if (arena_ && arena_->is_cuda() == model.is_cuda() && bytes <= arena_->size() - used_) {
    memory = TensorBase::from_blob(arena_->data() + used_, {bytes / size}, model.dtype(),
                                   {.device = model.device()});
    used_ += bytes;
  } else {
    Charge(bytes);
    memory = TensorBase::empty({bytes / size}, model.dtype(), model.device());
  }
  // Or the last call's results would stand in for elements that native fails to write.
  if (poison) FillWithOnes(memory);
  const int64_t low = model.internal_impl()->low;
  const auto misalignment =
      static_cast<int64_t>((reinterpret_cast<uintptr_t>(model.data_ptr()) + low) % kMargin);
  const int64_t start = (kMargin + misalignment) / size;
  if (KeepsStrides(model)) {
    return memory.as_strided(model.sizes(), model.strides(), start - low / size);
  }
  return memory.as_strided(model.sizes(), ContiguousStrides(model.sizes()), start);
}

TensorBase Copier::Copy(const TensorBase& tensor) {
  const TensorBase core = Unexpanded(tensor);
  const TensorBase copy = Place(core, /*poison=*/false);
  if (!core.is_contiguous() && HasNoGaps(core)) {
    Flat(copy).copy_(Flat(core));
  } else {
    copy.copy_(core);
  }
  return core.is_same(tensor) ? copy : copy.expand(tensor.sizes());
}

TensorBase Copier::Join(std::span<const TensorBase> list, const cases::Members& members,
                        const TableRow& row) {
  if (list.empty()) return TensorBase::empty({0}, row.dtype, row.backend);
  Charge(ElementsIn(members) * list[0].element_size());
  TensorBase joined = TensorBase::empty({ElementsIn(members)}, list[0].dtype(), list[0].device());
  const TensorList parts = Parted(joined, members);
  for (size_t t = 0; t < list.size(); ++t) parts[t].copy_(list[t]);
  return joined;
}

TensorBase Copier::Contiguous(const TensorBase& tensor) {
  if (!tensor.is_contiguous()) Charge(Bytes(tensor));
  return tensor.contiguous();
}

TensorBase Copier::ContiguousOnHost(const TensorBase& tensor) {
  if (tensor.is_cuda()) Charge(Bytes(tensor));
  return Contiguous(tensor).to(Backend::kCpu);
}

Operands Copier::InputsOnHost(const OpTable& op, Operands values) {
  for (size_t slot = 0; slot < values.size(); ++slot) {
    if (IsInput(op, values, slot)) values[slot] = ContiguousOnHost(*AsTensor(values[slot]));
  }
  return values;
}

}  // namespace thaw::internal::shadow
