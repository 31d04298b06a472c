// The formulas of an op of one float32 tensor, in a form that a worker can be sent, and can
// evaluate on either device.

#ifndef THAW_CHECK_ORACLE_TAPE_H_
#define THAW_CHECK_ORACLE_TAPE_H_

#include <optional>

#include "thaw/check/oracle/ball.h"

namespace thaw::check {

class Evaluator;

struct Tape {
  static constexpr int kMostSteps = 48;

  // kElement, kConstant, kSelect, kRoundToDtype, a plain operation or a function of the C library.
  // Its operands are earlier steps, and one that it lacks is its first.
  struct Step {
    Primitive operation;
    int operands[3];
    Ball<double> constant;
  };

  // Each adds the steps of a value, and returns the last. Nothing if they cannot be on a tape.
  std::optional<int> Add(Evaluator& evaluator, int id);
  std::optional<int> Add(const Step& step);

  int count = 0;
  Step steps[kMostSteps] = {};
};

template <typename T>
constexpr Ball<T> Choose(Ball<T> condition, Ball<T> yes, Ball<T> no) {
  return !condition.has_sign() ? Ball<T>::Unknown() : condition.mid != 0 ? yes : no;
}

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_TAPE_H_
