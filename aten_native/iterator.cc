#include "thaw/aten_native/iterator.h"

#include <cstdlib>

#include "thaw/core/overlap.h"

namespace thaw::native {
namespace {

// The stride of `tensor` along dimension `d` of `shape`, to which it is broadcast.
int64_t BroadcastStride(const TensorBase& tensor, IntArrayRef shape, int64_t d) {
  const int64_t own = d - (std::ssize(shape) - tensor.dim());
  if (own < 0 || tensor.sizes()[own] == 1) return 0;
  THAW_CHECK(tensor.sizes()[own] == shape[d], "cannot broadcast shape ", tensor.sizes(), " to ",
             shape);
  return tensor.strides()[own];
}

}  // namespace

TensorIterator::TensorIterator(const TensorBase& out, InputList inputs, Order order)
    : order(order) {
  THAW_CHECK(inputs.size() < kMaxOperands, "a loop takes at most ", kMaxOperands - 1,
             " inputs, got ", inputs.size());
  internal::CheckWritable("elementwise op", "out", out);
  std::array<const TensorBase*, kMaxOperands> tensors{};
  const auto add = [&](const TensorBase& tensor) {
    data[operands] = static_cast<std::byte*>(tensor.data_ptr());
    element_sizes[operands] = tensor.element_size();
    tensors[operands++] = &tensor;
  };
  add(out);
  for (const TensorBase* input : inputs) {
    THAW_CHECK(input->dim() <= out.dim(), "cannot broadcast shape ", input->sizes(), " to ",
               out.sizes());
    THAW_CHECK(internal::SameElements(out, *input) || !internal::MayOverlap(out, *input),
               "elementwise op: out partly overlaps an input; clone the input");
    add(*input);
  }

  for (int64_t d = out.dim() - 1; d >= 0; --d) {
    Axis axis{out.sizes()[d], {}};
    for (int k = 0; k < operands; ++k) {
      axis.strides[k] = BroadcastStride(*tensors[k], out.sizes(), d) * element_sizes[k];
    }
    if (out.numel() > 0) axes.Append(axis);
  }
  if (out.numel() == 0) axes.Append({0, element_sizes});
  if (order == Order::kMemory) axes.FollowMemory(0, data);
  axes.Merge();
}

int TensorIterator::TransposedAxis() const {
  for (int k = 1; k < operands; ++k) {
    if (std::abs(axes[0].strides[k]) <= element_sizes[k]) continue;
    for (int d = 1; d < (order == Order::kLogical ? 2 : axes.rank()); ++d) {
      if (std::abs(axes[d].strides[k]) == element_sizes[k]) return d;
    }
  }
  return 0;
}

ReductionIterator::ReductionIterator(const TensorBase& out, const TensorBase& self,
                                     const OptionalIntArrayRef& dim, const TensorBase* second_out)
    : data{static_cast<std::byte*>(out.data_ptr()), static_cast<std::byte*>(self.data_ptr())} {
  const uint64_t mask = internal::ReducedDims("reduction", dim, self.dim());
  if (second_out != nullptr) {
    THAW_CHECK(second_out->sizes() == out.sizes(), "reduction: the results have shapes ",
               out.sizes(), " and ", second_out->sizes());
    data[kSecondOut] = static_cast<std::byte*>(second_out->data_ptr());
  }
  const bool keepdim = out.dim() == self.dim();
  const int64_t in_size = self.element_size();
  int64_t out_d = out.dim();
  for (int64_t d = self.dim() - 1; d >= 0; --d) {
    const bool is_reduced = (mask >> d & 1) != 0;
    if (keepdim || !is_reduced) --out_d;
    Axis axis{self.sizes()[d], {}};
    // An empty input is never read, whatever its strides say.
    if (self.numel() > 0 && axis.size > 1) axis.strides[kIn] = self.strides()[d] * in_size;
    if (is_reduced) {
      if (self.numel() > 0) reduced.Append(axis);
      continue;
    }
    THAW_CHECK(out_d >= 0 && out.sizes()[out_d] == axis.size, "reduction: out has shape ",
               out.sizes(), ", which does not fit the input's ", self.sizes());
    if (out.numel() > 0 && axis.size > 1) {
      axis.strides[kOut] = out.strides()[out_d] * out.element_size();
      if (second_out != nullptr) {
        axis.strides[kSecondOut] = second_out->strides()[out_d] * second_out->element_size();
      }
      kept.Append(axis);
    }
  }
  if (self.numel() == 0) reduced.Append({0, {}});
  if (out.numel() == 0) kept.Append({0, {}});
  for (Axes* axes : {&kept, &reduced}) {
    axes->FollowMemory(kIn, data);
    axes->Merge();
  }
}

}  // namespace thaw::native
