#include "thaw/check/build/workshop.h"

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "thaw/check/build/authorship.h"
#include "thaw/check/build/sanitize.h"
#include "thaw/check/listing/listing.h"
#include "thaw/check/listing/sass.h"

namespace thaw::build {
namespace {

class CompilingWorkshop : public check::Workshop {
 public:
  explicit CompilingWorkshop(std::unique_ptr<PluginBuilder> builder)
      : builder_(std::move(builder)) {}

  const check::SanitizedBuild& Build(cases::Sanitizer sanitizer) override {
    return Once(builds_, sanitizer, [&] { return BuildSanitized(*builder_, sanitizer); });
  }

  const check::Listing& List(const std::string& object) override {
    return Once(listings_, object, [&] {
      if (!authorship_) {
        authorship_.emplace(*builder_);
        objdump_ = builder_->toolchain().FindProgram("objdump");
      }
      return check::Listing(Print(objdump_, {"-dlw", "--no-show-raw-insn", object}) +
                                Print(objdump_, {"-Rt", object}),
                            std::bind_front(&Authorship::Attribute, &*authorship_));
    });
  }

  const std::vector<internal::Number>& ConstantsOnGpu(const std::string& object) override {
    return Once(gpu_constants_, object, [&] {
      return check::ConstantsInSass(
          Print(builder_->toolchain().FindBesideNvcc("cuobjdump"), {"-sass", object}));
    });
  }

 private:
  static std::string Print(const std::optional<std::string>& program, const Words& arguments) {
    return program ? Run(Words{*program} + arguments, "/", {"LC_ALL=C"}).log : "";
  }

  template <typename Key, typename Thing, typename Make>
  const Thing& Once(std::map<Key, Thing>& things, const Key& key, const Make& make) {
    const std::scoped_lock lock(mutex_);
    const auto known = things.find(key);
    return known != things.end() ? known->second : things.emplace(key, make()).first->second;
  }

  std::mutex mutex_;
  std::unique_ptr<PluginBuilder> builder_;
  std::optional<Authorship> authorship_;
  std::optional<std::string> objdump_;
  std::map<cases::Sanitizer, check::SanitizedBuild> builds_;
  std::map<std::string, check::Listing> listings_;
  std::map<std::string, std::vector<internal::Number>> gpu_constants_;
};

}  // namespace

std::shared_ptr<check::Workshop> OpenWorkshop(std::unique_ptr<PluginBuilder> builder) {
  return std::make_shared<CompilingWorkshop>(std::move(builder));
}

}  // namespace thaw::build
