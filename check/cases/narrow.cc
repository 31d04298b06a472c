#include "thaw/check/cases/narrow.h"

#include <algorithm>
#include <numeric>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/geometry.h"
#include "thaw/check/cases/lists.h"
#include "thaw/check/oracle/front_value.h"

namespace thaw::check {
namespace {

using spec::Extent;

// Narrows each of the input's axes of that name, unless it is broadcast.
void NarrowInput(Input& input, const std::string& name, int64_t start, int64_t length) {
  Dims sizes;
  for (const Axis& axis : input.axes) sizes.push_back(axis.size);
  TensorBase view = input.tensor()->view(sizes);
  bool narrowed = false;
  for (int64_t d = 0; d < std::ssize(sizes); ++d) {
    if (input.axes[d].name != name || sizes[d] < start + length) continue;
    view = view.narrow(d, start, length);
    input.axes[d].size = length;
    narrowed = true;
  }
  if (!narrowed) return;
  // `...D` becomes one dimension, after which the bits would stand for others.
  if (Dims(input.tensor()->sizes()) != sizes) input.repeated = 0;
  input.value = view.clone();
}

// The sample with its free axes narrowed, and its computed dimensions as they were.
Sample NarrowFree(const Sample& sample, const std::string& axis, int64_t start, int64_t length) {
  Sample part = sample;
  if (part.symbols.contains(axis)) part.symbols[axis] = length;
  for (size_t i = 0; i < part.inputs.size(); ++i) {
    Input& input = part.inputs[i];
    if (input.members) {
      NarrowList(sample.op->arguments[i], axis, start, length, input);
    } else if (input.tensor() != nullptr) {
      NarrowInput(input, axis, start, length);
    } else if (sample.op->arguments[i].name == axis) {
      input.value = length;
    }
  }
  ConformScalars(part);
  return part;
}

// Where a dimension of a tensor argument, counted as its shape is written, is in the tensor.
int64_t DimOf(const Sample& sample, size_t argument, int64_t written) {
  Dims order(sample.inputs[argument].tensor()->dim());
  std::iota(order.begin(), order.end(), 0);
  MoveLastTo(AxisOf(sample, argument), order);
  return std::ranges::find(order, written) - order.begin();
}

}  // namespace

std::map<std::string, int64_t> FreeAxes(const Sample& sample) {
  std::map<std::string, int64_t> axes = sample.symbols;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Input& input = sample.inputs[i];
    if (input.members) axes[sample.op->arguments[i].list_index] = std::ssize(*input.members);
    for (const Axis& axis : input.axes) {
      if (axis.name.starts_with(kEllipsis)) axes[axis.name] = std::max(axes[axis.name], axis.size);
    }
  }
  return axes;
}

Sample Narrowed(const Sample& sample, const std::string& axis, int64_t start, int64_t length) {
  Sample part = NarrowFree(sample, axis, start, length);
  // A computed dimension ends where it would if nothing were cut off the front, which keeps the
  // pairs of `[2 * N]` and the edges of `[N + 1]` beside their elements of `[N]`.
  const Sample front = start == 0 ? part : NarrowFree(sample, axis, 0, start + length);
  for (size_t i = 0; i < part.inputs.size(); ++i) {
    const std::optional<spec::Shape>& shape = sample.op->arguments[i].shape;
    if (!shape || part.inputs[i].tensor() == nullptr || part.inputs[i].members) continue;
    bool from_end = false;
    for (int64_t e = 0; e < std::ssize(*shape); ++e) {
      const Extent& extent = (*shape)[e];
      from_end |= extent.is_variadic();
      if (extent.kind != Extent::Kind::kExpr) continue;
      const TensorBase tensor = *part.inputs[i].tensor();
      const int64_t dim = DimOf(part, i, from_end ? tensor.dim() + e - std::ssize(*shape) : e);
      const int64_t size = FrontSize(part, extent.expr);
      if (size < 0 || size >= tensor.size(dim)) continue;
      const int64_t end = std::clamp(FrontSize(front, extent.expr), size, tensor.size(dim));
      part.inputs[i].value = tensor.narrow(dim, end - size, size).clone();
      for (Axis& computed : part.inputs[i].axes) {
        if (computed.name == extent.source.text) computed.size = size;
      }
    }
  }
  return part;
}

}  // namespace thaw::check
