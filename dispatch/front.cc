#include "thaw/dispatch/front.h"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <numeric>
#include <utility>

#include "thaw/core/overlap.h"

namespace thaw::internal {
namespace {

// Packed strides with the order of dimensions that `model` has.
Dims StridesLike(const TensorBase& model) {
  const IntArrayRef sizes = model.sizes();
  Dims order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  // Innermost first.
  std::ranges::sort(order, {},
                    [&](int64_t d) { return std::pair(std::abs(model.strides()[d]), -d); });
  Dims strides(sizes.size());
  int64_t stride = 1;
  for (const int64_t d : order) {
    if (model.strides()[d] == 0 && sizes[d] > 1) {
      return ContiguousStrides(sizes);  // It has no order.
    }
    strides[d] = stride;
    stride *= sizes[d];
  }
  return strides;
}

void CheckApart(const OpTable& op, std::string_view name, const TensorBase& written,
                std::span<const FrontInput> inputs) {
  CheckWritable(op.name, name, written);
  for (const FrontInput& input : inputs) {
    if (input.name == name || !MayOverlap(written, input.tensor)) continue;
    THAW_CHECK(!input.mutated, op.name, ": ", name, " and ", input.name,
               " are both written, and overlap");
    THAW_CHECK(SameElements(written, input.tensor), op.name, ": ", name, " partly overlaps ",
               input.name, "; clone one of them");
  }
}

// Lists may have thousands of members, so each is held only against those whose addresses it meets.
void CheckManyApart(const OpTable& op, std::span<const FrontInput> inputs) {
  const auto end_of = [](const FrontInput* input, int64_t TensorImpl::* end) {
    const TensorImpl& impl = *input->tensor.internal_impl();
    return reinterpret_cast<uintptr_t>(impl.data) + impl.*end;
  };
  std::vector<const FrontInput*> sorted;
  for (const FrontInput& input : inputs) {
    if (input.mutated) CheckWritable(op.name, input.name, input.tensor);
    sorted.push_back(&input);
  }
  std::ranges::sort(sorted, {}, [&](const FrontInput* x) { return end_of(x, &TensorImpl::low); });
  for (auto a = sorted.begin(); a != sorted.end(); ++a) {
    const uintptr_t high = end_of(*a, &TensorImpl::high);
    for (auto b = a + 1; b != sorted.end() && end_of(*b, &TensorImpl::low) < high; ++b) {
      if ((*a)->mutated) CheckApart(op, (*a)->name, (*a)->tensor, {*b, 1});
      if ((*b)->mutated) CheckApart(op, (*b)->name, (*b)->tensor, {*a, 1});
    }
  }
}

// Packed, with the second dimension innermost.
Dims ChannelsLastStrides(IntArrayRef sizes) {
  Dims order(sizes);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  Dims strides = ContiguousStrides(order);
  std::rotate(strides.begin() + 1, strides.end() - 1, strides.end());
  return strides;
}

}  // namespace

Dims BroadcastSizes(const OpTable& op, std::span<const FrontInput> inputs) {
  if (inputs.empty()) return {};
  Dims sizes(inputs[0].tensor.sizes());
  if (inputs.size() == 1) return sizes;
  for (const FrontInput& input : inputs.subspan(1)) {
    const IntArrayRef other = input.tensor.sizes();
    THAW_CHECK(Broadcast(sizes, other), op.name, ": the shape ", other, " of ", input.name,
               " does not broadcast with ", IntArrayRef(sizes));
  }
  for (const FrontInput& input : inputs) {
    THAW_CHECK(!input.mutated || input.tensor.sizes() == sizes, op.name, ": ", input.name,
               " is written, so it must have the broadcast shape ", IntArrayRef(sizes), ", got ",
               input.tensor.sizes());
  }
  return sizes;
}

TensorBase EmptyLike(const TensorBase& model, Dtype dtype) {
  return TensorBase::empty_strided(model.sizes(), StridesLike(model), dtype, model.device());
}

bool Destination::Check(const OpTable& op, std::string_view result, Device device,
                        IntArrayRef sizes, std::span<const FrontInput> inputs) const {
  const TensorBase& tensor = get();
  THAW_CHECK(tensor.defined(), op.name, ": ", Name(result), " is undefined");
  THAW_CHECK(tensor.device() == device, op.name, ": ", Name(result), " must be on ", device,
             ", got ", tensor.device());
  const bool resize = tensor.sizes() != sizes;
  if (resize) {
    THAW_CHECK(resizable_ && tensor.numel() == 0, op.name, ": ", Name(result), " must have shape ",
               sizes, resizable_ ? " or be empty" : "", ", got ", tensor.sizes());
    for (const FrontInput& input : inputs) {
      THAW_CHECK(!tensor.is_same(input.tensor), op.name, ": ", result,
                 " cannot be resized, since it is also ", input.name);
    }
  }
  CheckApart(op, Name(result), tensor, inputs);
  return resize;
}

void Destination::Resize(const TensorBase& memory) const noexcept {
  TensorImpl& a = *get().internal_impl();
  TensorImpl& b = *memory.internal_impl();
  a.sizes.swap(b.sizes);
  a.strides.swap(b.strides);
  std::swap(a.storage, b.storage);
  std::swap(a.data, b.data);
  std::swap(a.numel, b.numel);
  std::swap(a.low, b.low);
  std::swap(a.high, b.high);
  std::swap(a.contiguous, b.contiguous);
}

Resizing::Resizing(const Destination& destination, TensorBase memory)
    : destination_(destination),
      before_(std::move(memory)),
      exceptions_(std::uncaught_exceptions()) {
  destination_.Resize(before_);
}

Resizing::~Resizing() {
  if (std::uncaught_exceptions() > exceptions_) destination_.Resize(before_);
}

inline void FrontCall::CheckInputs(const ChosenRow* chosen) {
  const bool as_given = chosen != nullptr && chosen->converts;
  const FrontInput* leader = nullptr;  // The first input that has the row's dtype.
  const FrontInput* first = nullptr;   // The first that says where the call is.
  for (const FrontInput& input : inputs_) {
    const TensorBase& tensor = input.tensor;
    THAW_CHECK(tensor.defined(), op_.name, ": ", input.name, " is undefined");
    if (!as_given || tensor.is_cuda() || tensor.dim() > 0) {
      if (first == nullptr) first = &input;
      device_ = first->tensor.device();
      THAW_CHECK(tensor.device() == device_, op_.name, ": ", input.name, " is on ", tensor.device(),
                 ", but ", first->name, " is on ", device_);
    }
    if (input.dtype) {
      THAW_CHECK(tensor.dtype() == *input.dtype, op_.name, ": ", input.name, " must be ",
                 *input.dtype, ", got ", tensor.dtype());
    } else if (leader == nullptr) {
      leader = &input;
      dtype_ = tensor.dtype();
    } else {
      THAW_CHECK(as_given || tensor.dtype() == dtype_, op_.name, ": ", input.name, " must be ",
                 dtype_, " like ", leader->name, ", got ", tensor.dtype());
    }
  }
}

FrontCall::FrontCall(const OpTable& op, std::span<const FrontInput> inputs, const RowWishes& wishes)
    : op_(op), inputs_(inputs) {
  const auto has_own_dtype = [](const FrontInput& input) { return input.dtype.has_value(); };
  if (std::ranges::all_of(inputs, has_own_dtype) && !op.rows.empty()) {
    const TableRow& usual = UsualRow(op.rows);
    dtype_ = wishes.dtype.value_or(usual.dtype);
    device_ = wishes.device.value_or(usual.backend);
  }
  CheckInputs(wishes.chosen);
  THAW_CHECK(!wishes.device || *wishes.device == device_, op.name, ": the device must be ", device_,
             " like the tensors', got ", *wishes.device);
  if (const ChosenRow* chosen = wishes.chosen) [[unlikely]] {
    dtype_ = chosen->dtype;
    stored_result_ = chosen->stored_result;
    kernel_ = chosen->kernel;
    detour_ = chosen->detour;
  } else {
    kernel_ = SelectKernel(op, device_.backend, dtype_, detour_);
  }
  if (!device_.is_cuda()) return;
  device_guard_.emplace(device_.index);
  const int owner = CudaDeviceOfStream();
  THAW_CHECK(owner < 0 || owner == device_.index, op.name, ": ",
             inputs.empty() ? "the call" : inputs[0].name, " is on ", device_,
             ", but the current stream belongs to cuda:", owner);
}

bool FrontCall::CheckGiven(const FrontOutput& output) const {
  const Destination& destination = output.destination;
  const TensorBase& tensor = destination.get();
  const Dtype dtype = DtypeOf(output);
  THAW_CHECK(!tensor.defined() || tensor.dtype() == dtype, op_.name, ": ",
             destination.Name(output.name), " must be ", dtype, ", got ", tensor.dtype());
  return destination.Check(op_, output.name, device_, output.sizes, inputs_);
}

TensorBase FrontCall::Allocate(const FrontOutput& output, bool follow_inputs) const {
  const Dtype dtype = DtypeOf(output);
  if (const std::string_view format = output.memory_format; !format.empty()) {
    if (format.starts_with("channels_last") && output.sizes.size() > 2) {
      return TensorBase::empty_strided(output.sizes, ChannelsLastStrides(output.sizes), dtype,
                                       device_);
    }
    follow_inputs = format == "preserve_format";
  }
  for (const FrontInput& input : follow_inputs ? inputs_ : std::span<const FrontInput>()) {
    if (input.tensor.sizes() != output.sizes) continue;
    if (input.tensor.is_contiguous()) break;
    return EmptyLike(input.tensor, dtype);
  }
  return TensorBase::empty(output.sizes, dtype, device_);
}

void FrontCall::Prepare(std::initializer_list<FrontOutput> outputs, bool follow_inputs) const {
  constexpr size_t kMostPairedUp = 16;  // Up to here, trying every pair costs less than sorting.
  if (inputs_.size() > kMostPairedUp) {
    CheckManyApart(op_, inputs_);
  } else {
    for (const FrontInput& input : inputs_) {
      if (input.mutated) CheckApart(op_, input.name, input.tensor, inputs_);
    }
  }
  for (const FrontOutput& output : outputs) {
    if (output.destination.fresh_ != nullptr) {
      *output.destination.fresh_ = Allocate(output, follow_inputs);
      continue;
    }
    if (CheckGiven(output)) {
      resizings_.emplace_front(output.destination, Allocate(output, follow_inputs));
    }
    const TensorBase& tensor = output.destination.get();
    for (const FrontOutput& earlier : std::span(outputs.begin(), &output)) {
      const TensorBase& other = earlier.destination.get();
      THAW_CHECK(!tensor.is_same(other) && !MayOverlap(tensor, other), op_.name, ": ", earlier.name,
                 " and ", output.name, " are both written, and overlap");
    }
  }
}

}  // namespace thaw::internal
