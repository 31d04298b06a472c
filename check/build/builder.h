// Compiles and links what a BuildPlan asks for.

#ifndef THAW_CHECK_BUILD_BUILDER_H_
#define THAW_CHECK_BUILD_BUILDER_H_

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "thaw/check/build/cache.h"
#include "thaw/check/build/fortran.h"
#include "thaw/check/build/plan.h"
#include "thaw/check/build/toolchain.h"

namespace thaw::build {

// What the sides are built with, besides the user's own flags. Code for nvcc stays as it is.
struct Instrumentation {
  std::map<Language, Words> cflags = {};
  std::set<Language> by_clang = {};  // These go by way of HookFloatComparisons.
  std::string source = {};           // C++ that each side gets too.
};

// nvcc compiles nothing at all, as when it refuses the host compiler.
class UnusableNvcc : public Error {
 public:
  using Error::Error;
};

class PluginBuilder {
 public:
  PluginBuilder(spec::Declarations declarations, const std::vector<spec::SourceFile>& files,
                bool may_use_nvcc);

  // The path of the ordinary plugin. Throws a DeclarationError unless this program can load it.
  std::string Build();

  // Another, which may lack symbols.
  std::string Build(const Instrumentation& instrumentation);

  const spec::Declarations& declarations() const { return declarations_; }
  const Toolchain& toolchain() const { return toolchain_; }

  // Where the headers are that thaw gives to generated code.
  Words HeaderFolders() const { return {runtime_headers_, library_headers_}; }

  // The last build, with a shared library that has the runtime.
  std::string Relink(const std::string& runtime);

 private:
  // One source file, compiled one way.
  struct Object {
    BuildStep step;
    Language language;
    const spec::Text* source;  // Null for generated code.
    Words flags;
    Product product = {};
  };

  std::vector<const Object*> ObjectsOf(const Part& part, const Instrumentation& instrumentation);
  const Object* Add(const Unit& unit, const Words& flags);
  const Object* Add(const Object& object);
  Product Make(const Object& object);
  void CompileAll();
  void CheckNvcc(const Object& failed);
  std::string LinkPart(const Part& part, const std::vector<const Object*>& objects);
  std::string Link(const Words& inputs, const char* exports, const Words& flags);
  spec::Location Top() const { return {declarations_.files[0].path}; }

  const spec::Declarations declarations_;
  const Toolchain toolchain_;
  const BuildPlan plan_;
  BuildCache cache_;
  const std::filesystem::path runtime_headers_;
  const std::filesystem::path library_headers_;
  std::map<Words, Object> objects_;                      // Of the build in hand, by command.
  std::map<Words, Product> made_;                        // In any build, by command.
  std::map<Words, std::vector<FortranSource>> fortran_;  // By the cflags of a part.
  const Object* left_out_ = nullptr;
  Words linked_;  // Into the last plugin.
};

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_BUILDER_H_
