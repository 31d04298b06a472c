#include "thaw/check/run/alarms.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <span>

#include "thaw/check/run/protocol.h"

namespace thaw::check {
namespace {

using Frames = std::array<void*, 64>;

// What a runtime offers to its hooks. Each is null unless that runtime is loaded.
struct SanitizerInterface {
  template <typename F>
  static void Find(F*& function, const char* name) {
    function = reinterpret_cast<F*>(dlsym(RTLD_DEFAULT, name));
  }

  SanitizerInterface() {
    Find(set_address_hook, "__asan_set_error_report_callback");
    Find(address_kind, "__asan_get_report_description");
    Find(address_writes, "__asan_get_report_access_type");
    Find(undefined_report, "__ubsan_get_current_report_data");
    Find(thread_report, "__tsan_get_report_data");
    Find(thread_access, "__tsan_get_report_mop");
  }

  void (*set_address_hook)(void (*)(const char*)) = nullptr;
  const char* (*address_kind)() = nullptr;
  int (*address_writes)() = nullptr;
  void (*undefined_report)(const char** kind, const char** message, const char** file,
                           unsigned* line, unsigned* column, char** address) = nullptr;
  int (*thread_report)(void* report, const char** kind, int* count, int* stacks, int* accesses,
                       int* locations, int* mutexes, int* threads, int* unique_threads,
                       void** sleep, uintptr_t sleep_size) = nullptr;
  int (*thread_access)(void* report, uintptr_t index, int* thread, void** address, int* size,
                       int* writes, int* is_atomic, void** frames, uintptr_t frame_count) = nullptr;
};

const SanitizerInterface& Sanitizers() {
  static const SanitizerInterface functions;
  return functions;
}

std::atomic<uintptr_t> armed_base = 0;

// From here on the runtime holds its locks, so nothing that it intercepts is called.

void CopyText(const char* text, std::span<char> to) {
  volatile char* next = to.data();  // So that the loop is not made a call.
  for (size_t i = 0; text != nullptr && text[i] != '\0' && i + 1 < to.size(); ++i)
    next[i] = text[i];
}

void Raise(Alarm::Tool tool, const char* kind, const char* text, std::span<const Frames> stacks) {
  const uintptr_t base = armed_base.exchange(0);
  if (base == 0) return;
  struct {
    uint64_t length = kAlarmed | sizeof(Alarm);
    Alarm alarm;
  } message;
  message.alarm.tool = tool;
  CopyText(kind, message.alarm.kind);
  CopyText(text, message.alarm.text);
  for (size_t s = 0; s < stacks.size(); ++s) {
    Alarm::Stack& kept = message.alarm.stacks[s];
    size_t count = 0;
    for (const void* frame : stacks[s]) {
      const uintptr_t address = reinterpret_cast<uintptr_t>(frame) - base;
      if (address < Comparison::kNextCase && count < kept.size()) kept[count++] = address;
    }
  }
  syscall(SYS_write, kWorkerSocket, &message, sizeof(message.length) + sizeof(Alarm));
}

void RaiseHere(Alarm::Tool tool, const char* kind, const char* text) {
  Frames frames = {};
  backtrace(frames.data(), frames.size());
  Raise(tool, kind, text, {&frames, 1});
}

void OnAddressReport(const char* text) {
  RaiseHere(Alarm::Tool::kAddress, Sanitizers().address_kind(), text);
  if (Sanitizers().address_writes() != 0) syscall(SYS_exit_group, 1);
}

}  // namespace

void ArmAlarm(uintptr_t base) {
  if (Sanitizers().set_address_hook != nullptr) Sanitizers().set_address_hook(OnAddressReport);
  void* frame = nullptr;
  backtrace(&frame, 1);  // Its first call loads the unwinder.
  armed_base = base;
}

void DisarmAlarm() { armed_base = 0; }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __ubsan_on_report() {
  if (armed_base == 0) return;
  const char* kind = nullptr;
  const char* message = nullptr;
  const char* file = nullptr;
  unsigned line = 0;
  unsigned column = 0;
  char* address = nullptr;
  Sanitizers().undefined_report(&kind, &message, &file, &line, &column, &address);
  // The compilers write some unaligned loads, such as _mm_load_sd, as plain ones.
  if (std::string_view(kind) == "misaligned-pointer-use" &&
      std::string_view(file).ends_with("intrin.h")) {
    return;
  }
  RaiseHere(Alarm::Tool::kUndefined, kind, message);
}

extern "C" void __tsan_on_report(void* report) {
  if (armed_base == 0) return;
  const char* kind = nullptr;
  int accesses = 0;
  int unused = 0;
  void* nowhere = nullptr;
  Sanitizers().thread_report(report, &kind, &unused, &unused, &accesses, &unused, &unused, &unused,
                             &unused, &nowhere, 1);
  std::array<Frames, 2> stacks = {};
  if (accesses < std::ssize(stacks)) return;
  for (size_t i = 0; i < stacks.size(); ++i) {
    Sanitizers().thread_access(report, i, &unused, &nowhere, &unused, &unused, &unused,
                               stacks[i].data(), stacks[i].size());
  }
  Raise(Alarm::Tool::kThread, kind, "", stacks);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace thaw::check
