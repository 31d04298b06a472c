// Getting an error from C++ to TH's handlers.
//
// A handler may call longjmp, which runs no destructors. So whatever has one lives inside Attempt,
// and the error is raised after that has returned.

#ifndef THAW_TH_SHIM_FAILURE_H_
#define THAW_TH_SHIM_FAILURE_H_

#include <array>
#include <optional>

namespace thaw::th_shim {

struct Failure {
  std::optional<int> argument;  // If it is for the handler of bad arguments.
  std::array<char, 1024> message;
};

// Returns whether `body` succeeded. Within it, TH's own errors are exceptions too.
bool Attempt(void (*body)(const void*), const void* context, Failure& failure) noexcept;

template <typename Body>
bool Attempt(const Body& body, Failure& failure) noexcept {
  return Attempt([](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body, failure);
}

[[noreturn]] void Raise(const Failure& failure);

template <typename Body>
void RaiseIfThrows(const Body& body) {
  Failure failure;
  if (!Attempt(body, failure)) Raise(failure);
}

}  // namespace thaw::th_shim

#endif  // THAW_TH_SHIM_FAILURE_H_
