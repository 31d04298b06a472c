#include "thaw/check/cases/variants.h"

#include <cmath>
#include <vector>

namespace thaw::check {
namespace {

bool HoldsReals(const Input& input) {
  return input.tensor() != nullptr && !input.blank &&
         !internal::IsIntegral(input.tensor()->dtype());
}

// Gives the input elements of its own, and returns their parts.
TensorBase Detach(Input& input) {
  input.value = input.tensor()->clone();
  input.repeated = 0;
  return internal::PartsOf(*input.tensor());
}

// With a dimension for each axis.
TensorBase ViewOfAxes(const TensorBase& tensor, const std::vector<Axis>& axes) {
  Dims sizes;
  for (const Axis& axis : axes) sizes.push_back(axis.size);
  return tensor.view(sizes);
}

}  // namespace

Sample Moved(Sample sample,
             const std::function<internal::Number(const internal::DtypeInfo&)>& next_factor,
             std::optional<size_t> only) {
  const spec::Op& op = *sample.op;
  // One factor for a whole tensor keeps the order or the symmetry that `cases` may have given it.
  const bool structured = op.cases.contains(sample.dtype);
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    Input& input = sample.inputs[i];
    const spec::Argument& argument = op.arguments[i];
    if (only.value_or(i) != i || !HoldsReals(input) || !argument.structure.empty() ||
        op.computed_ends.contains(argument.name))
      continue;
    // Such a tensor may hold indices or counts.
    if (structured &&
        AllNumbers(*input.tensor(), [](internal::Number x) { return x == std::rint(x); }))
      continue;
    const internal::DtypeInfo& format = internal::DtypeInfo::Of(input.tensor()->dtype());
    const auto domain = structured ? op.domain.end() : op.domain.find(argument.name);
    const TensorBase parts = Detach(input);
    internal::Number factor = 1;
    for (int64_t k = 0; k < parts.numel(); ++k) {
      if (k == 0 || !structured) factor = next_factor(format);
      const internal::Number x = format.Round(NumberAt(parts, k) * factor);
      const bool within =
          domain == op.domain.end() || (x >= domain->second.low && x <= domain->second.high);
      if (std::isfinite(x) && within) SetNumber(parts, k, x);
    }
  }
  return sample;
}

Sample Rescaled(Sample sample,
                const std::function<internal::Number(const internal::DtypeInfo&)>& next_factor) {
  using enum internal::Trait;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const spec::Argument& argument = sample.op->arguments[i];
    if (!HoldsReals(sample.inputs[i]) || argument.structure.empty() ||
        argument.structure.has_any({kDistinct, kPermutation, kUnit}) ||
        sample.op->domain.contains(argument.name)) {
      continue;
    }
    const TensorBase parts = Detach(sample.inputs[i]);
    const internal::DtypeInfo& format = internal::DtypeInfo::Of(parts.dtype());
    const internal::Number factor = next_factor(format);
    for (int64_t k = 0; k < parts.numel(); ++k)
      SetNumber(parts, k, format.Round(NumberAt(parts, k) * factor));
  }
  return sample;
}

Sample WithDigits(Sample sample, int digits, bool truncates) {
  for (Input& input : sample.inputs) {
    if (!HoldsReals(input)) continue;
    const TensorBase parts = Detach(input);
    for (int64_t k = 0; k < parts.numel(); ++k) {
      const internal::Number x = NumberAt(parts, k);
      if (!std::isnormal(x)) continue;
      const int shift = digits - 1 - std::ilogb(x);
      const internal::Number whole =
          truncates ? std::trunc(std::ldexp(x, shift)) : std::rint(std::ldexp(x, shift));
      SetNumber(parts, k, internal::DtypeInfo::Of(parts.dtype()).Round(std::ldexp(whole, -shift)));
    }
  }
  return sample;
}

Sample WithZerosAt(Sample sample, const std::string& axis, int64_t place) {
  for (Input& input : sample.inputs) {
    for (int64_t d = 0; HoldsReals(input) && d < std::ssize(input.axes); ++d) {
      if (input.axes[d].name != axis || place >= input.axes[d].size) continue;
      Detach(input);
      FillWith(ViewOfAxes(*input.tensor(), input.axes).narrow(d, place, 1), 0);
    }
  }
  return sample;
}

TensorBase Rolled(const TensorBase& tensor, const std::vector<Axis>& axes,
                  const std::string& axis) {
  TensorBase rolled = ViewOfAxes(tensor, axes);
  for (int64_t d = 0; d < std::ssize(axes); ++d) {
    const int64_t last = axes[d].size - 1;
    if (axes[d].name != axis || last < 1) continue;
    const TensorBase before = std::exchange(rolled, rolled.clone());
    rolled.narrow(d, 1, last).copy_(before.narrow(d, 0, last));
    rolled.narrow(d, 0, 1).copy_(before.narrow(d, last, 1));
  }
  return rolled.view(tensor.sizes());
}

TensorBase Leading(const TensorBase& tensor, const std::vector<Axis>& axes, const std::string& axis,
                   int64_t length) {
  TensorBase view = ViewOfAxes(tensor, axes);
  for (int64_t d = 0; d < std::ssize(axes); ++d) {
    if (axes[d].name == axis) view = view.narrow(d, 0, length);
  }
  return view.contiguous();
}

}  // namespace thaw::check
