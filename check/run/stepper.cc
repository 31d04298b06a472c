#include "thaw/check/run/stepper.h"

#include <ucontext.h>

#include <array>
#include <atomic>
#include <csignal>

namespace thaw::check {
namespace {

std::array<const std::byte*, 6000> steps_taken;  // Each takes about ten microseconds.
std::atomic<size_t> step_count = 0;
std::atomic<bool> is_stepping = false;

#ifdef __x86_64__
// It sets and clears the flag too, in the registers that the thread will get back.
void OnStep(int /*signal*/, siginfo_t* /*info*/, void* context) {
  constexpr greg_t kTrapFlag = 0x100;
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* next = reinterpret_cast<const std::byte*>(registers[REG_RIP]);
  const bool calls_system = next[0] == std::byte{0x0f} && next[1] == std::byte{0x05};
  if (is_stepping && !calls_system && step_count < steps_taken.size()) {
    steps_taken[step_count++] = next;
    registers[REG_EFL] |= kTrapFlag;
  } else {
    registers[REG_EFL] &= ~kTrapFlag;
  }
}

void StartStepping() {
  struct sigaction action = {};
  action.sa_sigaction = OnStep;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  asm volatile("int3" ::: "memory");
}
#else
void StartStepping() {}
#endif

}  // namespace

Stepping::Stepping(bool is_on) : was_on_(is_stepping.exchange(is_on)) {
  if (is_on && !was_on_) StartStepping();
}

Stepping::~Stepping() {
  if (is_stepping.exchange(was_on_) != was_on_ && was_on_) StartStepping();
}

std::vector<const std::byte*> TakeSteps() {
  return {steps_taken.begin(), steps_taken.begin() + step_count.exchange(0)};
}

}  // namespace thaw::check
