#include "thaw/check/run/subject.h"

#include <dlfcn.h>

#include <cfenv>
#include <filesystem>
#include <map>
#include <mutex>
#include <utility>

#include "thaw/check/run/interpreted.h"

namespace thaw::check {
namespace {

constexpr const char* kEntry = "thaw_plugin_bundle";

std::string FindPrebuilt() {
  if (dlsym(RTLD_DEFAULT, kEntry) != nullptr) return "";
  std::string beside = std::filesystem::read_symlink("/proc/self/exe").concat(".so");
  THAW_CHECK(std::filesystem::exists(beside),
             "name a declaration FILE, since this command has no ops of its own (there is no ",
             beside,
             ").\nThe bundled ops come with `./bazelw run //:thaw --` and with the distribution's "
             "bin/thaw.\n`thaw init DIR` writes a declaration to start from.");
  return beside;
}

Bundle Open(const std::string& plugin) {
  void* handle = dlopen(plugin.c_str(), RTLD_NOW | RTLD_LOCAL);
  THAW_CHECK(handle != nullptr, "cannot load the compiled kernels: ", dlerror());
  const auto entry = reinterpret_cast<decltype(&thaw_plugin_bundle)>(dlsym(handle, kEntry));
  THAW_CHECK(entry != nullptr, plugin, " is not a thaw plugin");
  Bundle bundle{};
  entry(&bundle);
  return bundle;
}

// A library that was linked with -ffast-math flushes subnormals in the thread that loads it, and
// in those that it starts. The judges must see them.
void RestoreFloatMode() { std::fesetenv(FE_DFL_ENV); }

}  // namespace

Subject::Subject(std::vector<spec::SourceFile> files, std::string plugin,
                 std::shared_ptr<Workshop> workshop, std::shared_ptr<Nursery> nursery)
    : files_(std::move(files)),
      plugin_(std::move(plugin)),
      declarations_(spec::ParseDeclarations(files_)),
      workshop_(std::move(workshop)),
      nursery_(std::move(nursery)),
      is_interpreted_(nursery_ != nullptr && !declarations_.has_cpp()) {
  RestoreFloatMode();
}

Subject Subject::Prebuilt() {
  const std::string plugin = FindPrebuilt();
  Subject subject(LoadBundle(plugin).files, plugin);
  for (const spec::PythonSource* python : subject.declarations().python_sources()) {
    spec::FailAt(
        python->target.at,
        {"prebuilt ops cannot call a Python function; name the file, as in `thaw check FILE`"});
  }
  subject.prebuilt_ = true;
  return subject;
}

const Bundle& Subject::bundle() const {
  if (is_interpreted_ && !interpreted_) interpreted_ = std::make_shared<Bundle>(Interpret(files_));
  if (is_interpreted_) return *interpreted_;
  const Bundle& bundle = LoadBundle(plugin_);
  RestoreFloatMode();
  return bundle;
}

const Bundle& Subject::LoadBundle(const std::string& plugin) {
  static std::mutex mutex;
  static auto* const bundles = new std::map<std::string, Bundle>;  // Plugins are never unloaded.
  const std::scoped_lock lock(mutex);
  const auto known = bundles->find(plugin);
  return known != bundles->end() ? known->second
                                 : bundles->emplace(plugin, Open(plugin)).first->second;
}

}  // namespace thaw::check
