#include "thaw/check/oracle/frame.h"

#include <algorithm>

namespace thaw::check {
namespace {

using Axes = std::vector<Axis>;

bool Has(const Axes& axes, const Axis& axis) {
  return std::ranges::find(axes, axis.name, &Axis::name) != axes.end();
}

// An axis of size 1 is broadcast to any other size.
void Merge(const Axes& from, Axes& into) {
  for (const Axis& axis : from) {
    const auto known = std::ranges::find(into, axis.name, &Axis::name);
    if (known == into.end()) {
      into.push_back(axis);
    } else if (known->size == 1) {
      known->size = axis.size;
    }
  }
}

Axes Without(Axes axes, const Axes& removed) {
  std::erase_if(axes, [&](const Axis& axis) { return Has(removed, axis); });
  return axes;
}

// The offset in a row-major tensor of each point of `space`.
Frame::Offsets OffsetsOf(const Axes& tensor, const Axes& space) {
  Frame::Offsets offsets = {.count = 1};
  Dims strides;
  bool even = true;
  for (const Axis& axis : space) {
    int64_t stride = 0;
    for (const Axis& own : tensor) {
      stride = own.name == axis.name && own.size != 1 ? 1 : stride * own.size;
    }
    strides.push_back(stride);
    if (axis.size == 1) continue;
    even &= offsets.count == 1 || offsets.step == stride * axis.size;
    offsets.step = stride;
    offsets.count *= axis.size;
  }
  if (even) return offsets;
  offsets.table = {0};
  for (size_t d = 0; d < space.size(); ++d) {
    std::vector<int64_t> longer;
    longer.reserve(offsets.table.size() * space[d].size);
    for (const int64_t offset : offsets.table) {
      for (int64_t i = 0; i < space[d].size; ++i) longer.push_back(offset + i * strides[d]);
    }
    offsets.table = std::move(longer);
  }
  return offsets;
}

// What reductions run over in the expressions of an output that lacks none of their axes.
Axes ImpliedReduction(const Sample& sample, const Output& output) {
  if (sample.op->kind == spec::Kind::kReduction || output.axes.empty()) return {};
  if (sample.op->kind != spec::Kind::kCustom) return output.axes;
  Axes reduced;
  const Axes own = Distinguished(output.axes);
  for (const Output& other : sample.outputs)
    Merge(Without(own, Distinguished(other.axes)), reduced);
  if (!reduced.empty()) return reduced;
  const int64_t last = sample.op->HasAxis(output.name) ? sample.axis() : -1;
  return {own[last < 0 ? last + std::ssize(own) : last]};
}

// Two square matrices line up, but a vector could be a row of one or a column.
void CheckNotAmbiguous(const Sample& sample, const std::vector<bool>& read, const Output& output) {
  std::vector<std::pair<std::string, Axes>> tensors = {{output.name, output.axes}};
  for (size_t i = 0; i < read.size(); ++i) {
    if (!read[i]) continue;
    const std::string& name = sample.op->arguments[i].name;
    for (const auto& [other, axes] : tensors) {
      const Axis* axis = internal::FindAmbiguousAxis(axes, sample.inputs[i].axes);
      if (axis == nullptr) continue;
      spec::FailAt(
          sample.op->schema.at,
          {name, " and ", other, " can be lined up along ", axis->name,
           " in more than one way; write the expression with indices, as in ", name, "[i]"});
    }
    tensors.emplace_back(name, sample.inputs[i].axes);
  }
}

}  // namespace

Frame Frame::Align(const Program& program, const Output& output) {
  const Sample& sample = program.sample();
  std::vector<bool> read(sample.inputs.size());
  bool reduces = false;
  for (const Program::Instruction& node : program.nodes()) {
    if (node.operation == Primitive::kElement) read[node.input] = true;
    reduces |= node.operation >= Primitive::kReduceSum;
  }
  const bool reads_any = std::ranges::find(read, true) != read.end();

  CheckNotAmbiguous(sample, read, output);
  Axes all;
  for (size_t i = 0; i < read.size(); ++i) {
    if (read[i] || (reduces && (!reads_any || sample.op->kind != spec::Kind::kCustom))) {
      Merge(Distinguished(sample.inputs[i].axes), all);
    }
  }
  const Axes own = Distinguished(output.axes);
  Axes inner = Without(all, own);
  if (inner.empty() && reduces) inner = ImpliedReduction(sample, output);
  const Axes outer = Without(own, inner);

  const auto map = [&](const Axes& axes) {
    const bool varies = Without(axes, inner).size() != axes.size();
    return Map{
        .groups = OffsetsOf(axes, outer), .members = OffsetsOf(axes, inner), .varies = varies};
  };
  Frame frame = {.inputs = std::vector<Map>(read.size()), .output = map(own)};
  frame.groups = frame.output.groups.count;
  frame.members = frame.output.members.count;
  frame.flat = !reduces && inner.empty();
  for (size_t i = 0; i < read.size(); ++i) {
    if (read[i]) frame.inputs[i] = map(Distinguished(sample.inputs[i].axes));
  }
  return frame;
}

Frame Frame::FirstElement(const Sample& sample) {
  const Map first = {.groups = {.count = 1}, .members = {.count = 1}};
  return {.inputs = std::vector<Map>(sample.inputs.size(), first), .output = first};
}

}  // namespace thaw::check
