#include "thaw/check/build/authorship.h"

#include <algorithm>

#include "thaw/core/text.h"

namespace thaw::build {
namespace {

namespace fs = std::filesystem;

fs::path RealPath(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(path, ignored);
  return real.has_filename() ? real : real.parent_path();
}

// Where the compiler looks for <headers> when it is given no flags.
Words StandardFolders(const Words& compiler, const char* language) {
  const std::string log =
      Run(compiler + Words{"-x", language, "-E", "-v", "/dev/null"}, "/", {"LC_ALL=C"}).log;
  Words folders;
  std::string_view rest =
      std::string_view(log).substr(std::min(log.find("#include <"), log.size()));
  internal::TakeLine(rest);
  while (rest.starts_with(' ')) folders.emplace_back(internal::Trim(internal::TakeLine(rest)));
  return folders;
}

Words SystemFoldersIn(const Words& flags) {
  constexpr std::string_view kFlag = "-isystem";
  Words folders;
  for (size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == kFlag && i + 1 < flags.size()) {
      folders.push_back(flags[++i]);
    } else if (flags[i].starts_with(kFlag)) {
      folders.push_back(flags[i].substr(kFlag.size()));
    }
  }
  return folders;
}

}  // namespace

Authorship::Authorship(const PluginBuilder& builder) : declarations_(builder.declarations()) {
  const Toolchain& toolchain = builder.toolchain();
  for (const std::string& folder :
       builder.HeaderFolders() + StandardFolders(toolchain.CompilerOf(Language::kC), "c") +
           StandardFolders(toolchain.CompilerOf(Language::kCpp), "c++")) {
    is_users_.emplace(RealPath(folder), false);
  }
  for (const spec::FileDecl& file : declarations_.files) {
    const fs::path folder = fs::path(file.path).parent_path();
    Words flags = file.cflags;
    for (const spec::Binding* binding : file.bindings()) flags = flags + binding->cpp().cflags;
    for (const std::string& each : SystemFoldersIn(flags)) {
      is_users_.emplace(RealPath(folder / each), false);
    }
    is_users_.emplace(folder, true);
    for (const auto* named : {&file.sources, &file.include_dirs}) {
      for (const spec::Text& each : *named) is_users_.emplace(RealPath(folder / each.text), true);
    }
  }
}

std::optional<check::Line> Authorship::Classify(const fs::path& path) const {
  if (path.filename() == "<generated>" || path.stem() == "generated") return std::nullopt;
  const fs::path real = RealPath(path);
  fs::path nearest = real;
  while (!is_users_.contains(nearest) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  bool is_users = !is_users_.contains(nearest) || is_users_.at(nearest);
  bool is_binding = false;
  for (const spec::FileDecl& file : declarations_.files) {
    is_binding |= RealPath(file.path) == real;
    // The headers of the C++ library have no extension.
    const auto is_this = [&](const spec::Text& header) {
      return real.has_extension() && path.string().ends_with("/" + header.text);
    };
    is_users |= std::ranges::any_of(file.includes, is_this) ||
                std::ranges::any_of(file.c_includes, is_this);
  }
  if (!is_users && !is_binding) return std::nullopt;
  const fs::path home = fs::path(declarations_.files[0].path).parent_path();
  // A source is named as it was given, though it may be a link to somewhere else.
  for (const fs::path& candidate : {path.lexically_normal(), real}) {
    const fs::path relative = candidate.lexically_relative(home);
    if (!relative.empty() && *relative.begin() != "..") return check::Line{relative, 0, is_binding};
  }
  return check::Line{real, 0, is_binding};
}

std::optional<check::Line> Authorship::Attribute(std::string_view path, int number) {
  auto known = known_.find(path);
  if (known == known_.end()) known = known_.emplace(path, Classify(path)).first;
  std::optional<check::Line> line = number > 0 ? known->second : std::nullopt;
  if (line) line->number = number;
  return line;
}

}  // namespace thaw::build
