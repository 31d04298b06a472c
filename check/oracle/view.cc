#include "thaw/check/oracle/view.h"

#include <algorithm>

namespace thaw::check {
namespace {

// A tensor's dimensions, parted into those that are implied and those that take an index.
struct PartedDims {
  Dims implied_sizes;
  Dims implied_strides;
  Dims sizes;
  Dims strides;
};

void MoveAxisLast(const Sample& sample, Dims& dims) {
  auto axis = static_cast<int64_t>(internal::AsNumber(sample.inputs[*sample.op->axis].value));
  if (axis < 0) axis += std::ssize(dims);
  std::rotate(dims.begin() + axis, dims.begin() + axis + 1, dims.end());
}

PartedDims PartDims(const Sample& sample, const std::string& name, Dims sizes) {
  const spec::Op& op = *sample.op;
  if (const auto kept = sample.KeptAxis(name, std::ssize(sizes) - 1)) sizes.erase(*kept);
  Dims strides(sizes.size(), 1);
  for (size_t d = sizes.size(); d-- > 1;) {
    strides[d - 1] = strides[d] * std::max<int64_t>(sizes[d], 1);
  }
  const std::optional<spec::Shape>& shape = op.ShapeOf(name);
  if (!shape) return {sizes, strides, {}, {}};
  if (op.HasAxis(name)) {
    MoveAxisLast(sample, sizes);
    MoveAxisLast(sample, strides);
  }
  PartedDims parted;
  size_t d = 0;
  for (const spec::Extent& extent : *shape) {
    const size_t end = d + (extent.is_variadic() ? sizes.size() + 1 - shape->size() : 1);
    int64_t size = 1;
    int64_t stride = 1;
    for (; d < end; ++d) {
      if (extent.kind == spec::Extent::Kind::kEllipsis) {
        parted.implied_sizes.push_back(sizes[d]);
        parted.implied_strides.push_back(strides[d]);
      } else if (sizes[d] != 1) {
        if (size > 1 && sizes[d] > 0 && stride != strides[d] * sizes[d]) {
          spec::FailAt(extent.source.at, {"`axis` cuts ...", extent.source.text,
                                          " in two, so it takes no index; write ... instead"});
        }
        size *= sizes[d];
        stride = strides[d];
      }
    }
    if (extent.kind == spec::Extent::Kind::kEllipsis) continue;
    parted.sizes.push_back(size);
    parted.strides.push_back(stride);
  }
  return parted;
}

}  // namespace

Dims ImpliedDims(const Sample& sample) {
  const spec::Op& op = *sample.op;
  Dims common;
  const auto add = [&](const std::string& name, IntArrayRef sizes) {
    if (op.kind == spec::Kind::kCustom && !op.ShapeOf(name)) return;
    internal::Broadcast(common, PartDims(sample, name, sizes).implied_sizes);
  };
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const Input& input = sample.inputs[i];
    if (input.members && !input.members->empty()) {
      add(op.arguments[i].name, input.members->front().sizes);
    } else if (!input.members && input.tensor() != nullptr) {
      add(op.arguments[i].name, input.tensor()->sizes());
    }
  }
  return common;
}

View View::Of(const Sample& sample, const std::string& name, IntArrayRef sizes,
              IntArrayRef implied) {
  const PartedDims own = PartDims(sample, name, sizes);
  View view = {.sizes = own.sizes, .strides = own.strides};
  if (Product(own.implied_sizes) == 1) return view;
  const int64_t lacking = std::ssize(implied) - std::ssize(own.implied_sizes);
  for (int64_t d = 0; d < std::ssize(implied); ++d) {
    if (implied[d] == 1) continue;
    const bool repeats = d < lacking || own.implied_sizes[d - lacking] == 1;
    const int64_t stride = repeats ? 0 : own.implied_strides[d - lacking];
    if (!view.implied_sizes.empty() && view.implied_strides.back() == stride * implied[d]) {
      view.implied_sizes.back() *= implied[d];
      view.implied_strides.back() = stride;
    } else {
      view.implied_sizes.push_back(implied[d]);
      view.implied_strides.push_back(stride);
    }
  }
  return view;
}

std::vector<View> View::EachOf(const Sample& sample, const std::string& name, IntArrayRef sizes,
                               IntArrayRef implied) {
  const spec::Argument* argument = sample.op->FindArgument(name);
  if (argument == nullptr) return {Of(sample, name, sizes, implied)};
  const Input& input = sample.inputs[argument - sample.op->arguments.data()];
  if (input.tensor() == nullptr) return {};
  if (!input.members) return {Of(sample, name, sizes, implied)};
  std::vector<View> views;
  for (const cases::Member& member : *input.members) {
    views.push_back(Of(sample, name, member.sizes, implied));
    views.back().first = member.start;
  }
  return views;
}

int64_t View::PointAt(int64_t offset) const {
  int64_t point = 0;
  for (size_t d = 0; d < implied_sizes.size(); ++d) {
    point = point * implied_sizes[d] + (offset - first) / implied_strides[d] % implied_sizes[d];
  }
  return point;
}

void ReadElements(const TensorBase& tensor, const int64_t* offsets, int64_t count, double* to) {
  internal::VisitRealDtype(tensor.dtype(), [&]<typename E>(std::type_identity<E>) {
    using Stored = std::conditional_t<std::is_same_v<E, bool>, uint8_t, E>;
    const auto* data = static_cast<const Stored*>(tensor.data_ptr());
    for (int64_t i = 0; i < count; ++i) to[i] = static_cast<double>(data[offsets[i]]);
  });
}

}  // namespace thaw::check
