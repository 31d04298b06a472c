#include "thaw/evidence/bench/machine.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <set>

#include "thaw/check/build/cache.h"
#include "thaw/check/stopwatch.h"
#include "thaw/core/text.h"
#include "thaw/evidence/words.h"

namespace thaw::evidence {
namespace {

// From a file of `key: value` lines; empty if it has no such key.
std::string Lookup(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return std::string(internal::Trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

std::vector<std::string> LibrariesOf(const spec::Declarations& declarations) {
  std::set<std::string> paths;
  for (const spec::FileDecl& file : declarations.files) {
    for (const spec::Binding* binding : file.bindings()) {
      if (binding->cpp().library) paths.insert(file.LibraryPath(*binding->cpp().library));
    }
  }
  return {paths.begin(), paths.end()};
}

}  // namespace

std::string BuildId(const check::Subject& subject) {
  check::Stopwatch stopwatch(subject);
  std::string digests = subject.nursery() != nullptr ? stopwatch.PythonSources() : "";
  if (subject.is_interpreted()) {
    for (const spec::SourceFile& file : subject.files()) digests += build::Digest(file.text);
    return build::Digest(digests + build::DigestFile("/proc/self/exe"));
  }
  for (const std::string& path : stopwatch.SharedObjects(LibrariesOf(subject.declarations()))) {
    digests += build::DigestFile(path.empty() ? "/proc/self/exe" : path);
  }
  return build::Digest(digests);
}

Machine ThisMachine(const check::Subject& subject, bool with_gpu) {
  return {.cpu = Lookup("/proc/cpuinfo", "model name"),
          .isa = std::string(to_string(current_isa())),
          .threads = num_threads(),
          .gpu = with_gpu ? check::Stopwatch(subject).GpuName() : ""};
}

std::string to_string(const Machine& machine) {
  std::vector<std::string> parts = {machine.cpu, machine.isa, Count(machine.threads, "thread"),
                                    machine.gpu};
  std::erase(parts, "");
  return internal::Join(parts);
}

double AvailableMemory() {
  const std::string kibibytes = Lookup("/proc/meminfo", "MemAvailable");
  double bytes = kibibytes.empty() ? INFINITY : 1024 * std::strtod(kibibytes.c_str(), nullptr);
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (double limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace thaw::evidence
