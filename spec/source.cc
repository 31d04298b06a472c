#include "thaw/spec/source.h"

#include "thaw/core/file.h"

namespace thaw::spec {

std::string to_string(const Location& location) {
  return internal::Concat({location.file, ":", location.line, ":", location.column});
}

void FailAt(const Location& location, std::initializer_list<internal::Piece> message) {
  throw DeclarationError(to_string(location) + ": " + internal::Concat(message));
}

SourceFile ReadSourceFile(const std::string& path) {
  return {.path = path,
          .text = internal::ReadFile(path == "-" ? "/dev/stdin" : path, /*max_mib=*/32)};
}

std::vector<SourceFile> ReadSourceFiles(const std::vector<std::string>& paths) {
  std::vector<SourceFile> sources;
  sources.reserve(paths.size());
  for (const std::string& path : paths) sources.push_back(ReadSourceFile(path));
  return sources;
}

}  // namespace thaw::spec
