#include "thaw/check/run/history.h"

#include <algorithm>
#include <utility>

#include "thaw/core/parts.h"

namespace thaw::check {
namespace {

bool LiesWithin(const TensorBase& tensor, double low, double high) {
  const TensorBase numbers = internal::PartsOf(tensor).to(Dtype::kFloat64);
  const std::span values(numbers.data_ptr<double>(), numbers.numel());
  return std::ranges::all_of(values, [&](double x) { return x >= low && x <= high; });
}

}  // namespace

bool TakeState(std::span<const cases::Carried> carried, std::span<const Value> arguments,
               std::vector<TensorBase>& state) {
  std::vector<TensorBase> next;
  for (const auto& [argument, low, high] : carried) {
    const auto& tensor = std::get<TensorBase>(arguments[argument]);
    next.push_back(TensorBase::empty(tensor.sizes(), tensor.dtype()).copy_(tensor));
    if (!LiesWithin(next.back(), low, high)) return false;
  }
  state = std::move(next);
  return true;
}

Call WithState(Call call, const std::vector<TensorBase>& state) {
  for (size_t i = 0; i < state.size(); ++i) {
    cases::Input& input = call.inputs[call.carried[i].argument];
    input.value = state[i];
    input.repeated = 0;
  }
  return call;
}

Call Reversed(Call call) {
  for (cases::Input& input : call.inputs) {
    const TensorBase* tensor = input.tensor();
    if (tensor == nullptr || input.blank || tensor->numel() < 2) continue;
    const int64_t count = tensor->numel();
    input.value = TensorBase::empty({count}, tensor->dtype())
                      .copy_(tensor->as_strided({count}, {-1}, count - 1))
                      .view(tensor->sizes());
  }
  return call;
}

}  // namespace thaw::check
