#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "thaw/check/judge/describe.h"
#include "thaw/core/error.h"

namespace thaw::check {
namespace {

using internal::Point;

constexpr size_t kMostShown = 6;

// Some elements of one input.
struct Candidates {
  int64_t count;
  std::function<int64_t(int64_t)> offset;
  int64_t anchor = -1;  // The offset of one that is shown in any case.
};

Candidates All(const TensorBase& tensor) { return {tensor.numel(), std::identity()}; }

void Show(const Sample& sample, size_t argument, const Candidates& candidates,
          std::vector<Quantity>& shown) {
  const TensorBase& tensor = *sample.inputs[argument].tensor();
  // Boyer and Moore's vote finds the value that most elements have, if there is one.
  Point filler;
  for (int64_t i = 0, lead = 0; i < candidates.count; ++i) {
    const Point x = PointAt(tensor, candidates.offset(i));
    if (lead == 0) filler = x;
    lead += x == filler ? 1 : -1;
  }
  using Rank = std::tuple<bool, bool, bool, Number, int64_t>;
  std::vector<Rank> best;
  for (int64_t i = 0; i < candidates.count; ++i) {
    const int64_t offset = candidates.offset(i);
    const Point x = PointAt(tensor, offset);
    const Rank rank = {offset == candidates.anchor, x != filler, !x.is_finite(),
                       x.is_finite() ? x.modulus() : 0, -offset};
    if (best.size() == kMostShown && rank <= best.back()) continue;
    if (std::ranges::count(best, rank) > 0) continue;  // It is broadcast.
    best.insert(std::ranges::upper_bound(best, rank, std::greater()), rank);
    best.resize(std::min(best.size(), kMostShown));
  }
  std::ranges::sort(best, {}, [](const Rank& rank) { return -std::get<int64_t>(rank); });
  for (const Rank& rank : best) {
    const int64_t offset = -std::get<int64_t>(rank);
    shown.push_back(
        {NameOfElement(sample.op->arguments[argument].name, offset, tensor.sizes(), sample),
         internal::Element::At(tensor.data_ptr(), tensor.dtype(), offset)});
  }
}

bool IsRead(const Input& input) { return input.tensor() != nullptr && !input.blank; }

}  // namespace

std::vector<Quantity> ExhibitInputs(const Sample& sample) {
  std::vector<Quantity> shown;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    if (IsRead(sample.inputs[i])) Show(sample, i, All(*sample.inputs[i].tensor()), shown);
  }
  return shown;
}

std::vector<Quantity> ExhibitInputs(const Formulas& formulas, Position at) {
  const Sample& sample = formulas.sample();
  const Frame& frame = formulas.frame();
  std::vector<Quantity> shown;
  if (formulas.indexed()) {
    const std::vector<std::vector<int64_t>> inputs = formulas.InputsAt(at);
    for (size_t i = 0; i < sample.inputs.size(); ++i) {
      if (inputs[i].empty()) continue;
      const auto offset = [&](int64_t k) { return inputs[i][k]; };
      Show(sample, i, {std::ssize(inputs[i]), offset, inputs[i][0]}, shown);
    }
    return shown;
  }
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const TensorBase* tensor = sample.inputs[i].tensor();
    const Frame::Map& map = frame.inputs[i];
    if (!formulas.places_inputs() && IsRead(sample.inputs[i])) {
      Candidates all = All(*tensor);
      if (tensor->sizes() == sample.outputs[formulas.output()].sizes) all.anchor = frame.output(at);
      Show(sample, i, all, shown);
    } else if (map.groups.count > 0) {
      const auto member = [&](int64_t k) { return map({at.group, k}); };
      Show(sample, i, {map.varies ? frame.members : 1, member, frame.output.varies ? map(at) : -1},
           shown);
    }
  }
  return shown;
}

}  // namespace thaw::check
