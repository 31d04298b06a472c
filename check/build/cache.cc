#include "thaw/check/build/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <boost/hash2/xxh3.hpp>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <span>
#include <utility>

#include "thaw/core/error.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"

namespace thaw::build {
namespace {

namespace fs = std::filesystem;
using internal::Concat;

constexpr std::string_view kHeader = "format: 1";
constexpr size_t kDigits = 32;
constexpr auto kKeptFor = std::chrono::days(30);

std::string ReadOrEmpty(const fs::path& path) {
  try {
    return internal::ReadFile(path, /*max_mib=*/1024);
  } catch (const Error&) {
    return "";
  }
}

bool IsEntry(const std::string& name) {
  return name.find_first_not_of("0123456789abcdef") == kDigits && name[kDigits] == '.';
}

void MarkUsed(const fs::path& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

std::string Unescape(std::string_view name) {
  std::string plain;
  for (size_t i = 0; i < name.size(); ++i) {
    const std::string_view pair = name.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "\\:" || pair == "$$") ++i;
    plain += name[i];
  }
  return plain;
}

// The targets of the empty rules. Not every compiler escapes them for make.
Words ReadDependencies(const std::string& makefile, const fs::path& folder) {
  Words paths;
  for (std::string_view line : internal::Split(makefile, '\n')) {
    if (!line.ends_with(':')) continue;
    line = internal::Trim(line.substr(0, line.size() - 1));
    for (const fs::path& path : {folder / Unescape(line), folder / line}) {
      if (access(path.c_str(), F_OK) != 0) continue;
      paths.push_back(path);
      break;
    }
  }
  return paths;
}

// An empty folder for one run of a tool. It is named like an entry, so that it is pruned if this
// process is killed.
struct Scratch {
  explicit Scratch(const fs::path& cache)
      : path(internal::TemporaryName(cache / (std::string(kDigits, '0') + ".scratch"))) {
    fs::remove_all(path);
    fs::create_directory(path);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

bool MakeWritable(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) errno = error.value();
  return !error && access(folder.c_str(), W_OK) == 0;
}

bool IsPrivate(const fs::path& folder) {
  struct stat status = {};
  mkdir(folder.c_str(), S_IRWXU);
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == getuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

fs::path CacheFolder() {
  const auto variable = [](const char* name) { return fs::path(internal::Variable(name)); };
  if (!variable("THAW_CACHE_DIR").empty()) return fs::absolute(variable("THAW_CACHE_DIR"));
  for (const fs::path& base : {variable("XDG_CACHE_HOME"), variable("HOME") / ".cache"}) {
    if (base.is_absolute() && MakeWritable(base / "thaw/kernels")) return base / "thaw/kernels";
  }
  // What is in the cache gets run, so nobody else may have made this one.
  fs::path fallback = fs::temp_directory_path() / Concat({"thaw-", getuid()});
  THAW_CHECK(IsPrivate(fallback),
             "there is no folder for compiled kernels; set THAW_CACHE_DIR to one");
  return fallback;
}

}  // namespace

std::string Digest(std::string_view bytes) {
  boost::hash2::xxh3_128 hash;
  hash.update(bytes.data(), bytes.size());
  return to_string(hash.result());
}

std::string DigestFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return "";
  boost::hash2::xxh3_128 hash;
  std::array<char, 1 << 16> chunk;
  while (file.read(chunk.data(), chunk.size()).gcount() > 0) {
    hash.update(chunk.data(), file.gcount());
  }
  return to_string(hash.result());
}

BuildCache::BuildCache() : folder_(CacheFolder()) {
  THAW_CHECK(MakeWritable(folder_), "cannot keep compiled kernels in ", folder_.string(), ": ",
             std::generic_category().message(errno), "; set THAW_CACHE_DIR to another folder");
}

fs::path BuildCache::Store(const std::map<std::string, std::string>& files) const {
  std::string all;
  for (const auto& [name, text] : files) all += name + '\0' + Digest(text);
  fs::path folder = folder_ / (Digest(all) + ".files");
  for (const auto& [name, text] : files) {
    if (ReadOrEmpty(folder / name) == text) continue;
    fs::create_directories((folder / name).parent_path());
    internal::ReplaceFile(folder / name, text);
  }
  MarkUsed(folder);
  return folder;
}

Product BuildCache::Make(const BuildStep& step) {
  const std::optional<std::string> key = Survey(step, Scratch(folder_).path);
  const fs::path record = folder_ / (key.value_or("") + ".step");
  if (std::string product = key ? Recall(record) : ""; !product.empty()) {
    return {std::move(product), ""};
  }

  const Scratch scratch(folder_);
  Exit exit = RunTool(step, step.command, scratch.path);
  if (!exit.ok) return {"", std::move(exit.log)};
  const std::string digest = DigestFile(scratch.path / kProductFile);
  THAW_CHECK(!digest.empty(), step.command[0], " succeeded but wrote nothing; is it a compiler?");
  const fs::path product = folder_ / (digest + step.extension);
  fs::rename(scratch.path / kProductFile, product);
  if (key) {
    const std::string makefile = ReadOrEmpty(scratch.path / kDependencyFile);
    Record(record, product.filename(), step.inputs + ReadDependencies(makefile, step.folder));
  }
  return {product, std::move(exit.log)};
}

Leavings BuildCache::Gather(const BuildStep& step) const {
  const Scratch scratch(folder_);
  Exit exit = RunTool(step, step.command, scratch.path);
  std::map<std::string, std::string> files;
  for (const fs::path& path : fs::directory_iterator(scratch.path)) {
    if (exit.ok && path.string().ends_with(step.extension))
      files[path.filename()] = ReadOrEmpty(path);
  }
  return {std::move(exit), files.empty() ? fs::path() : Store(files)};
}

void BuildCache::Prune() const {
  if (!grown_) return;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    // The folder may hold the user's own files too.
    if (!IsEntry(entry.path().filename())) continue;
    const fs::file_time_type used = entry.last_write_time(error);
    if (!error && used < fs::file_time_type::clock::now() - kKeptFor) fs::remove_all(entry, error);
  }
}

std::string BuildCache::DigestOf(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  std::string& digest = digests_[path];
  if (digest.empty()) digest = DigestFile(path);
  return digest;
}

// A record is kHeader, a line of digest and path for each input, and the product's name.
std::string BuildCache::Recall(const fs::path& record) {
  const std::string text = ReadOrEmpty(record);
  const std::vector<std::string_view> lines = internal::Split(text, '\n');
  if (lines.size() < 2 || lines.front() != kHeader) return "";
  for (const std::string_view line : std::span(lines).subspan(1, lines.size() - 2)) {
    if (line.size() <= kDigits ||
        DigestOf(std::string(line.substr(kDigits + 1))) != line.substr(0, kDigits)) {
      return "";
    }
  }
  const fs::path product = folder_ / lines.back();
  if (lines.back().size() <= kDigits || DigestFile(product) != product.stem()) return "";
  MarkUsed(record);
  MarkUsed(product);
  return product;
}

void BuildCache::Record(const fs::path& record, const std::string& product, const Words& inputs) {
  std::string text = Concat({kHeader, "\n"});
  for (const std::string& input : inputs) {
    text += Concat({DigestOf(input), " ", input, "\n"});
    if (ChangedMeanwhile(input)) return;  // The tool may have read the other version.
  }
  internal::ReplaceFile(record, text + product);
  const std::scoped_lock lock(mutex_);
  grown_ = true;
}

bool BuildCache::ChangedMeanwhile(const std::string& path) const {
  // The cache's own files are named for their content.
  if (const std::string own = folder_ / "";
      path.starts_with(own) && IsEntry(path.substr(own.size()))) {
    return false;
  }
  struct stat status = {};
  return stat(path.c_str(), &status) != 0 ||
         std::chrono::seconds(status.st_ctim.tv_sec) +
                 std::chrono::nanoseconds(status.st_ctim.tv_nsec) >
             start_.time_since_epoch();
}

}  // namespace thaw::build
