#ifndef THAW_CHECK_RUN_SUBJECT_H_
#define THAW_CHECK_RUN_SUBJECT_H_

#include <memory>
#include <string>
#include <vector>

#include "thaw/check/bundle.h"
#include "thaw/check/run/workshop.h"
#include "thaw/spec/model.h"

namespace thaw::check {

class Nursery;

// What is checked: declarations, and the plugin whose kernels claim to meet them.
class Subject {
 public:
  // `plugin` is the shared object that was built from `files`.
  Subject(std::vector<spec::SourceFile> files, std::string plugin,
          std::shared_ptr<Workshop> workshop = nullptr, std::shared_ptr<Nursery> nursery = nullptr);

  // The ops that a build gave this program: a plugin linked into it, as in a parity test, or else
  // PROGRAM.so beside it. Throws if there is neither.
  static Subject Prebuilt();

  // If so, the paths of files() are as the build saw them, and may lead nowhere now.
  bool prebuilt() const { return prebuilt_; }

  const std::vector<spec::SourceFile>& files() const { return files_; }
  // As dlopen takes it, for which the empty name is the program itself.
  const std::string& plugin() const { return plugin_; }
  const spec::Declarations& declarations() const { return declarations_; }
  Workshop* workshop() const { return workshop_.get(); }  // Null if it is prebuilt.
  Nursery* nursery() const { return nursery_.get(); }     // Null if it calls no Python function.

  // Whether it calls nothing else, and so has no plugin.
  bool is_interpreted() const { return is_interpreted_; }

  // The kernels. The first call loads the plugin, and so runs the user's static initialisers.
  const Bundle& bundle() const;

  // How another process, given only plugin(), gets the files and the kernels.
  static const Bundle& LoadBundle(const std::string& plugin);

 private:
  std::vector<spec::SourceFile> files_;
  std::string plugin_;
  spec::Declarations declarations_;
  std::shared_ptr<Workshop> workshop_;
  std::shared_ptr<Nursery> nursery_;
  bool is_interpreted_;
  mutable std::shared_ptr<const Bundle> interpreted_;
  bool prebuilt_ = false;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_SUBJECT_H_
