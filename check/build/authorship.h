#ifndef THAW_CHECK_BUILD_AUTHORSHIP_H_
#define THAW_CHECK_BUILD_AUTHORSHIP_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "thaw/check/build/builder.h"
#include "thaw/check/listing/listing.h"

namespace thaw::build {

// Tells the user's files from thaw's and the system's. A file is the user's if a declaration names
// it, or else unless the compiler takes it for a system header.
class Authorship {
 public:
  explicit Authorship(const PluginBuilder& builder);

  // As Listing::Attribute. A file is named from the first declaration's folder, if it lies there.
  std::optional<check::Line> Attribute(std::string_view path, int number);

 private:
  std::optional<check::Line> Classify(const std::filesystem::path& path) const;

  const spec::Declarations& declarations_;
  std::map<std::filesystem::path, bool> is_users_;  // Files and folders. The nearest decides.
  std::map<std::string, std::optional<check::Line>, std::less<>> known_;
};

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_AUTHORSHIP_H_
