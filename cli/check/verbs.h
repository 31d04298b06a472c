// What the verbs that judge kernels share with the evidence verbs.

#ifndef THAW_CLI_CHECK_VERBS_H_
#define THAW_CLI_CHECK_VERBS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/check.h"
#include "thaw/cli/verb.h"

namespace thaw::cli {

struct CheckOptions : check::Selection {
  std::vector<std::string> files;
  std::optional<uint64_t> seed;
  std::optional<uint64_t> timeout;
  std::optional<uint64_t> jobs;
  std::optional<uint64_t> seconds;
  std::optional<check::Shard> shard;
  bool verbose = false;
  check::Options engine;  // What the other flags set.
  // Each is empty if it was not given.
  std::string json_path;
  std::string junit_path;
  std::string shapes_path;
};

// Throws for a value that is out of range.
check::Options EngineOptions(const CheckOptions& options, const check::Subject& subject);

std::vector<Flag> SelectionFlags(CheckOptions& options);
Flag TimeoutFlag(CheckOptions& options);
Flag ShapesFlag(CheckOptions& options);

}  // namespace thaw::cli

#endif  // THAW_CLI_CHECK_VERBS_H_
