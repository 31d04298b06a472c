// Follows a call an instruction at a time, by the processor's trap flag. It is the one way to learn
// what runs in a library that picks its kernels at run time, and was built without hooks.

#ifndef THAW_CHECK_RUN_STEPPER_H_
#define THAW_CHECK_RUN_STEPPER_H_

#include <cstddef>
#include <vector>

namespace thaw::check {

// While one is in scope, this thread is followed or else is not. Following ends for good after some
// thousands of steps, or at a system call, which might block the signal that it needs.
class Stepping {
 public:
  explicit Stepping(bool is_on);
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  ~Stepping();

 private:
  bool was_on_;
};

// The instructions that have been followed since this was last called, in order. There are none on
// a processor other than x86-64.
std::vector<const std::byte*> TakeSteps();

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_STEPPER_H_
