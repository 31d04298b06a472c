#include "thaw/check/cases/row_choice.h"

#include <algorithm>

namespace thaw::check {

std::optional<Refusal> LeadToRow(Backend backend, Sample& sample) {
  const spec::Op& op = *sample.op;
  bool has_device = false;
  bool has_dtype = false;
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    const spec::Argument& argument = op.arguments[i];
    Input& input = sample.inputs[i];
    if (IsChoice(argument.type) && argument.choices.empty() && !argument.optional) {
      return Refusal{"no value of " + argument.name + " is known; list some under `domain`"};
    }
    if (argument.type == spec::Type::kDtype && &argument == op.RowChooser()) {
      input.value =
          std::ranges::find(argument.choices, to_string(sample.dtype)) - argument.choices.begin();
      has_dtype = true;
    }
    const bool has_tensor = input.members ? !input.members->empty() : input.tensor() != nullptr;
    has_device |= has_tensor || argument.type == spec::Type::kDevice;
    has_dtype |= has_tensor && !argument.dtype;
  }
  if ((has_device || backend == op.UsualRow().backend) &&
      (has_dtype || sample.dtype == op.UsualRow().dtype)) {
    return std::nullopt;
  }
  return Refusal{"with no tensor, the call would go to another row"};
}

}  // namespace thaw::check
