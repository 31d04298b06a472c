#include "thaw/check/build/python.h"

#include <filesystem>
#include <set>

#include "thaw/check/build/cache.h"
#include "thaw/check/run/nursery.h"

namespace thaw::build {

void CheckPythonFiles(const spec::Declarations& declarations) {
  for (const spec::FileDecl& file : declarations.files) {
    for (const spec::Binding* binding : file.bindings()) {
      if (binding->python() == nullptr) continue;
      const spec::Text& target = binding->text();
      const std::string name = target.text.substr(0, target.text.rfind(':'));
      const std::filesystem::path path = std::filesystem::path(file.path).parent_path() / name;
      if (name.ends_with(".py") && !is_regular_file(path)) {
        spec::FailAt(target.at, {"there is no file ", path.string()});
      }
    }
  }
}

std::shared_ptr<check::Nursery> OpenNursery(const spec::Declarations& declarations) {
  CheckPythonFiles(declarations);
  std::set<std::string> modules;
  for (const spec::PythonSource* python : declarations.python_sources())
    modules.insert(python->arrays);
  if (modules.empty()) return nullptr;
  return std::make_shared<check::Nursery>(std::vector(modules.begin(), modules.end()), [] {
    std::map<std::string, std::string> package;
    for (const auto& [name, text] : HostFiles()) package["thaw_host/" + name] = text;
    return BuildCache().Store(package).string();
  });
}

}  // namespace thaw::build
