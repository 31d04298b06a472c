#include "thaw/dispatch/binding.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <random>

namespace thaw::internal {

void StoreScalar(std::string_view op, const TensorBase& tensor, void* value) {
  THAW_CHECK(tensor.numel() == 1, op, ": the binding assigns one value to a result of shape ",
             tensor.sizes());
  if (tensor.is_cuda()) {
    tensor.copy_(TensorBase::from_blob(value, {}, tensor.dtype()));
  } else {
    std::memcpy(tensor.data_ptr(), value, tensor.element_size());
  }
}

const TensorBase& NoTensor() {
  static const auto* const kNone =
      new TensorBase(TensorBase::from_blob(nullptr, {0}, Dtype::kUInt8));
  return *kNone;
}

Workspace::Workspace(int64_t bytes, Device device) : size(bytes) {
  THAW_CHECK(bytes >= 0, "the workspace's size must not be negative, got ", bytes);
  memory_ = TensorBase::empty({std::max<int64_t>(bytes, 1)}, Dtype::kUInt8, device);
  data = memory_.data_ptr();
}

void FailOk(std::string_view op, std::string_view side, std::initializer_list<std::string> tested,
            std::string_view ok) {
  std::string what;
  for (const std::string& part : tested)
    what += what.empty() || part.empty() ? part : " and " + part;
  Fail({op, ": the ", side, " kernel ", what.empty() ? "failed" : what, "; expected ", ok});
}

std::span<const uint32_t>& WordScript() {
  thread_local std::span<const uint32_t> script;
  return script;
}

struct RandomWords::Engine : std::mt19937 {
  explicit Engine(uint64_t value) : Engine(std::seed_seq{value & 0xffffffff, value >> 32}) {}
  explicit Engine(std::seed_seq&& sequence) : std::mt19937(sequence) {}
};

RandomWords::RandomWords(const Generator& generator)
    : next([](void* engine) { return static_cast<uint32_t>((*static_cast<Engine*>(engine))()); }),
      engine_(generator.engine<Engine>()) {
  state = &*engine_;
  if (WordScript().empty()) return;
  next = [](void* engine) {
    std::span<const uint32_t>& script = WordScript();
    if (script.empty()) return static_cast<uint32_t>((*static_cast<Engine*>(engine))());
    return std::exchange(script, script.subspan(1)).front();
  };
}

void* FindInLibrary(const char* library, const char* name) {
  // Deep binding keeps the library's calls to its own functions from reaching the other version's.
  // The sanitizers' interceptors cannot work with it.
  const bool sanitized = dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr;
  const int mode = RTLD_NOW | RTLD_LOCAL | (sanitized ? 0 : RTLD_DEEPBIND);
  // A path is as the generator saw it. A program that has moved has the library beside itself.
  std::string path = library;
  if (const size_t slash = path.rfind('/');
      slash != std::string::npos && access(library, F_OK) != 0) {
    std::error_code ignored;
    const std::string beside = std::filesystem::read_symlink("/proc/self/exe", ignored)
                                   .replace_filename(path.substr(slash + 1));
    if (access(beside.c_str(), F_OK) == 0) path = beside;
  }
  void* handle = dlopen(path.c_str(), mode);
  THAW_CHECK(handle != nullptr, "cannot load the binding's library: ", dlerror());
  void* function = dlsym(handle, name);
  THAW_CHECK(function != nullptr, library, " exports no C function called ", name);
  return function;
}

}  // namespace thaw::internal
