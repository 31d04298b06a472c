#include "thaw/check/run/placement.h"

#include <algorithm>
#include <cstring>

#include "thaw/check/oracle/stretch.h"
#include "thaw/check/run/gpu.h"
#include "thaw/core/cuda_memory.h"

namespace thaw::check {
namespace {

using internal::Concat;

constexpr int64_t kMargin = 1024;  // Bytes.
// A larger allocation is a workspace, of which the kernel may touch little.
constexpr int64_t kMostPoisoned = int64_t{1} << 28;

std::byte* Bytes(const TensorBase& tensor) { return static_cast<std::byte*>(tensor.data_ptr()); }

// As copy_ from a contiguous tensor, but the target may overlap itself, as a caller's input can.
void Scatter(const TensorBase& source, const TensorBase& target) {
  const int64_t element = source.element_size();
  const std::byte* from = Bytes(source);
  if (target.is_contiguous()) {
    std::memcpy(target.data_ptr(), from, source.numel() * element);
    return;
  }
  const int64_t length = target.size(-1);
  const int64_t step = target.stride(-1) * element;
  for (int64_t row = 0; row < target.numel() / length; ++row, from += length * element) {
    std::byte* to = Bytes(target);
    for (int64_t d = target.dim() - 1, rest = row; d-- > 0; rest /= target.sizes()[d]) {
      to += rest % target.sizes()[d] * target.strides()[d] * element;
    }
    internal::VisitDtype(source.dtype(), [=]<typename T>(std::type_identity<T>) {
      for (int64_t i = 0; i < length; ++i) {
        std::memcpy(to + i * step, from + i * sizeof(T), sizeof(T));
      }
    });
  }
}

}  // namespace

Placement::Placement(const char* name, const cases::Input& input, const cases::Arrangement& layout,
                     const Options& options)
    : name_(name), given_(*input.tensor()), options_(options), strides_(layout.strides) {
  const int64_t element = given_.element_size();
  if (given_.numel() > 0) {
    bytes_ = element;
    for (size_t d = 0; d < strides_.size(); ++d) {
      const int64_t reach = strides_[d] * (given_.sizes()[d] - 1) * element;
      bytes_ += std::abs(reach);
      origin_ -= std::min<int64_t>(reach, 0);
    }
  }
  options_.stretched &= bytes_ == Stretch::kKept * element;
  Locate(layout.misalignment * element);

  image_ = options.backend == Backend::kCuda ? BytesForCopies(watched_bytes())
                                             : TensorBase::empty({watched_bytes()}, Dtype::kUInt8);
  const TensorBase target = View(Bytes(image_) + before_, Backend::kCpu);
  std::memset(Bytes(image_), options.poison,
              before_ + (!input.blank && target.is_contiguous() ? 0 : bytes_));
  std::memset(Bytes(image_) + before_ + bytes_, options.poison, after_);
  if (!input.blank && bytes_ > 0) Scatter(given_, target);
}

Placement::Placement(int64_t bytes, const Options& options) : options_(options), bytes_(bytes) {
  options_.stretched &= bytes > 0 && bytes % Stretch::kSeen == 0;
  if (options_.stretched) bytes_ = bytes / Stretch::kSeen * Stretch::kKept;
  Locate(0);
  Poison(watched_, before_ + std::min(bytes_, kMostPoisoned));
  Poison(watched_ + before_ + bytes_, after_);
}

void Placement::Locate(int64_t offset) {
  if (options_.stretched) {
    region_ = Region::Stretched(bytes_ / Stretch::kKept, options_.backend);
    first_ = region_->begin;
    watched_ = region_->kept;
    return;
  }
  region_ = Region::Take(offset + bytes_ + 2 * kMargin, options_.backend);
  if (options_.guard == cases::Guard::kStart) {
    first_ = region_->begin + offset;
  } else {
    // What thaw allocates is aligned, which may leave a little poison before the guard.
    const int64_t alignment = given_.defined() ? 1 : options_.backend == Backend::kCpu ? 64 : 256;
    first_ = region_->end - (bytes_ + alignment - 1) / alignment * alignment;
  }
  before_ = std::min(kMargin, first_ - region_->begin);
  after_ = std::min(kMargin, region_->end - first_ - bytes_);
  watched_ = first_ - before_;
}

void Placement::Poison(std::byte* from, int64_t bytes) const {
  if (options_.backend == Backend::kCuda) return FillOnGpu(from, options_.poison, bytes);
  std::memset(from, options_.poison, bytes);
}

void Placement::Stage() {
  Poison(watched_, image_.numel());
  staged_ = image_.to(Backend::kCuda);
}

void Placement::Deliver() const {
  if (options_.backend == Backend::kCpu) {
    std::memcpy(watched_, image_.data_ptr(), image_.numel());
  } else {
    internal::CudaCopyBytes(watched_, (staged_.defined() ? staged_ : image_).data_ptr(),
                            image_.numel());
  }
}

TensorBase Placement::View(std::byte* first, Backend backend) const {
  return TensorBase::from_blob(first + origin_, given_.sizes(), given_.dtype(),
                               {.device = backend, .strides = IntArrayRef(strides_)});
}

TensorBase Placement::tensor() const {
  if (!options_.stretched) {
    // A Python function may hold on to an argument.
    return TensorBase::from_blob(first_ + origin_, given_.sizes(), given_.dtype(),
                                 {options_.backend, IntArrayRef(strides_), [region = region_] {}});
  }
  return TensorBase::from_blob(first_, {Stretch::kSeen}, given_.dtype(),
                               {.device = options_.backend});
}

void Placement::Fetch() {
  // Of a large workspace, only the margins are wanted.
  constexpr int64_t kMostOfAllocation = 256 << 10;
  if (now_.defined() || options_.stretched || (!given_.defined() && bytes_ > kMostOfAllocation)) {
    return;
  }
  now_ = BytesForCopies(watched_bytes());
  internal::CudaCopyBytes(now_.data_ptr(), watched_, watched_bytes());
}

TensorBase Placement::OnHost(std::byte* from, int64_t bytes) const {
  if (now_.defined()) return now_.narrow(0, from - watched_, bytes);
  return TensorBase::from_blob(from, {bytes}, Dtype::kUInt8, {.device = options_.backend})
      .to(Backend::kCpu);
}

std::byte* Placement::Now() {
  if (!now_.defined()) now_ = OnHost(watched_, image_.numel());
  return Bytes(now_);
}

TensorBase Placement::TakeElements() {
  TensorBase elements = View(Now() + before_, Backend::kCpu).clone();
  View(Bytes(image_) + before_, Backend::kCpu).copy_(elements);
  return elements;
}

TensorBase Placement::TakeResult(const TensorBase& result) const {
  if (now_.defined() && !given_.defined()) {
    return TensorBase::from_blob(Bytes(now_) + before_, result.sizes(), result.dtype(),
                                 {.strides = result.strides()})
        .clone();
  }
  const TensorBase kept = options_.stretched
                              ? TensorBase::from_blob(watched_, {Stretch::kKept}, result.dtype(),
                                                      {.device = options_.backend})
                              : result;
  return TensorBase::empty(kept.sizes(), kept.dtype()).copy_(kept);
}

Fault Placement::Trespass(int64_t offset) const {
  if (offset < 0) {
    return {Symptom::kOutOfBounds, Concat({"writes before the start of ", name()})};
  }
  if (offset >= bytes_) return {Symptom::kOutOfBounds, Concat({"writes past the end of ", name()})};
  return {Symptom::kInputChanged, Concat({"changes its input ", name()})};
}

std::optional<Fault> Placement::Inspect() {
  if (!given_.defined()) {
    for (const auto& [start, length] : {std::pair(-before_, before_), std::pair(bytes_, after_)}) {
      if (length == 0) continue;
      const TensorBase margin = OnHost(first_ + start, length);
      if (std::count(Bytes(margin), Bytes(margin) + length, std::byte(options_.poison)) < length) {
        return Trespass(start);
      }
    }
    return std::nullopt;
  }
  std::byte* now = Now();
  if (std::memcmp(now, image_.data_ptr(), image_.numel()) == 0) return std::nullopt;
  return Trespass(std::mismatch(now, now + image_.numel(), Bytes(image_)).first - now - before_);
}

std::optional<int64_t> Placement::Overshoot(const void* address) const {
  const auto* at = static_cast<const std::byte*>(address);
  if (at < region_->begin && at >= region_->begin - Region::kGuard) return at - first_;
  if (at < region_->end || at >= region_->end + Region::kGuard) return std::nullopt;
  return at - (options_.stretched ? region_->end : first_ + bytes_);
}

}  // namespace thaw::check
