#include "thaw/check/oracle/tape.h"

#include <algorithm>
#include <vector>

#include "thaw/check/oracle/ball_functions.h"
#include "thaw/check/oracle/evaluator.h"

namespace thaw::check {
namespace {

bool FitsOnTape(Primitive operation) {
  using enum Primitive;
  return operation <= kRint || (operation >= kPow && operation <= kRemainder) ||
         IsPlain(operation) || operation == kElement || operation == kSelect ||
         operation == kRoundToDtype;
}

}  // namespace

std::optional<int> Tape::Add(const Step& step) {
  const auto is_same = [&](const Step& other) {
    return other.operation == step.operation && std::ranges::equal(other.operands, step.operands) &&
           other.constant.mid == step.constant.mid &&
           other.constant.radius == step.constant.radius &&
           std::signbit(other.constant.mid) == std::signbit(step.constant.mid);
  };
  const auto place = static_cast<int>(std::find_if(steps, steps + count, is_same) - steps);
  if (place == kMostSteps) return std::nullopt;
  if (place == count) steps[count++] = step;
  return place;
}

std::optional<int> Tape::Add(Evaluator& evaluator, int id) {
  const std::vector<Program::Instruction>& nodes = evaluator.program().nodes();
  std::vector<bool> is_needed(id + 1);
  is_needed[id] = true;
  for (int each = id; each >= 0; --each) {
    if (!is_needed[each] || evaluator.is_constant(each)) continue;
    for (const int operand : nodes[each].operands) {
      if (operand >= 0) is_needed[operand] = true;
    }
  }
  std::vector<int> places(id + 1);
  for (int each = 0; each <= id; ++each) {
    if (!is_needed[each]) continue;
    const Program::Instruction& node = nodes[each];
    Step step = {.operation = node.operation, .operands = {}, .constant = {}};
    std::optional<int> place;
    if (evaluator.is_constant(each)) {
      place = Add({Primitive::kConstant, {}, Ball<double>::Of(evaluator.At(each, {}, 0))});
    } else if (node.operation == Primitive::kWrap) {
      place = places[node.operands[0]];  // It leaves floats as they are.
    } else if (FitsOnTape(node.operation)) {
      for (int i = 0; i < 3 && node.operands[0] >= 0; ++i) {
        step.operands[i] = places[node.operands[node.operands[i] < 0 ? 0 : i]];
      }
      place = Add(step);
    }
    if (!place) return std::nullopt;
    places[each] = *place;
  }
  return places[id];
}

}  // namespace thaw::check
