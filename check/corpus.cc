#include "thaw/check/corpus.h"

#include <functional>

#include "thaw/check/case_store.h"
#include "thaw/core/file.h"

namespace thaw::check {

Corpus::Corpus(const std::string& directory, const std::string& name_space, const RowName& row) {
  if (directory.empty()) return;
  folder_ = std::filesystem::path(directory) /
            internal::Concat({name_space, "-", row.op, "-", row.backend, "-", row.dtype});
}

std::set<std::string> Corpus::Paths() const { return ListCases(folder_); }

void Corpus::Add(const cases::SavedCase& saved) const {
  const std::filesystem::path path =
      folder_ / internal::Concat({std::hash<std::string>()(CallOf(saved)), cases::kCaseSuffix});
  internal::MakeFolder(folder_, internal::Audience::kUsual);
  if (!std::filesystem::exists(path)) internal::ReplaceFile(path, ToJson(saved));
}

}  // namespace thaw::check
