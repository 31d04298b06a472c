// Remembers what the compiler made, by a survey of the step and the content of the files it read.
//
// Each file arrives by a rename, and a product is checked against its name before it is used. So
// processes can share a cache, and a damaged one only costs time.

#ifndef THAW_CHECK_BUILD_CACHE_H_
#define THAW_CHECK_BUILD_CACHE_H_

#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/check/build/process.h"

namespace thaw::build {

// A word that starts with this stands for a path in the scratch folder of the run.
inline constexpr std::string_view kScratch = "<scratch>/";

// What a tool writes there: the product, and a Makefile with an empty rule for each further file
// that it read.
inline constexpr const char* kProductFile = "output";
inline constexpr const char* kDependencyFile = "dependencies";

// One run of a tool.
struct BuildStep {
  Words command;
  std::filesystem::path folder;
  Words inputs;           // Absolute paths.
  std::string extension;  // Of the product.

  // For Survey. A step without them is never taken from the cache.
  std::vector<Words> rehearsals = {};  // Each prints the commands that it would run.
  Words preprocess = {};     // Prints the preprocessed source, or leaves it in the scratch folder.
  std::string context = "";  // Whatever else the product depends on.
};

// Runs one of a step's commands, with `scratch` as its scratch folder and with no compiler cache.
Exit RunTool(const BuildStep& step, Words command, const std::filesystem::path& scratch,
             const Words& variables = {});

// Finds out what a compiler would do today, without compiling. The files that it read last time do
// not say that. A new header may shadow one of them or answer a __has_include, a wrapper may start
// another compiler, and -march=native may mean another processor. So thaw asks the compiler.
//
// Returns a digest of the step's command, of the programs that it would start and their arguments,
// and of the preprocessed source. There is none if the step cannot be surveyed, or if it reads
// files that a survey does not show. `scratch` is an empty folder.
std::optional<std::string> Survey(const BuildStep& step, const std::filesystem::path& scratch);

// 32 hexadecimal digits.
std::string Digest(std::string_view bytes);

// The same of a file's content; empty if it cannot be read.
std::string DigestFile(const std::string& path);

struct Product {
  std::string path;  // Named for its content; empty if the tool failed.
  std::string log;
};

// What a tool has left in its scratch folder.
struct Leavings {
  Exit exit;
  std::filesystem::path folder;  // Named for its content; empty if there is nothing.
};

class BuildCache {
 public:
  // In THAW_CACHE_DIR, or else in a folder of the user's cache.
  BuildCache();

  // Returns a folder that holds `files`, which are texts by relative path.
  std::filesystem::path Store(const std::map<std::string, std::string>& files) const;

  // Runs the step unless it is known to give what it gave before. Threads may call it at once.
  Product Make(const BuildStep& step);

  // Always runs the step, and keeps the files whose names end with its extension.
  Leavings Gather(const BuildStep& step) const;

  // Removes what has not been used for 30 days, if this cache has grown.
  void Prune() const;

 private:
  // Empty if the file cannot be read.
  std::string DigestOf(const std::string& path);
  std::string Recall(const std::filesystem::path& record);
  void Record(const std::filesystem::path& record, const std::string& product, const Words& inputs);
  bool ChangedMeanwhile(const std::string& path) const;

  std::filesystem::path folder_;
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  std::mutex mutex_;
  std::map<std::string, std::string> digests_;
  bool grown_ = false;
};

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_CACHE_H_
