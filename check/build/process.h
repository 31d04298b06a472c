// Running other programs. No shell sees a command, so an argument is only ever text.

#ifndef THAW_CHECK_BUILD_PROCESS_H_
#define THAW_CHECK_BUILD_PROCESS_H_

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace thaw::build {

using Words = std::vector<std::string>;

struct Launch {
  std::string program;  // Its path.
  Words arguments;      // With the name that it goes by.
  Words environment;
  // This process's descriptors that become the child's 0, 1, 2 and so on; -1 is /dev/null. None may
  // have the number of one that comes before it.
  std::vector<int> files;
  std::filesystem::path folder = {};
  std::optional<pid_t> group = {};  // To join; 0 is a new one, which the child leads.
  bool fixes_addresses = false;     // Where the system allows it, they are not made random.
};

// Starts a child that may use every core that this process may. Returns -1 and sets errno if not.
pid_t Spawn(const Launch& launch);

// `variables`, and those of `others` that have other names. Each is NAME=VALUE.
Words Overlay(const Words& variables, const Words& others);

// Waits for a child to end, and returns its status.
int AwaitExit(pid_t child);

struct Exit {
  bool ok = false;
  std::string log;  // Standard output and error together.
};

// Runs `command`, which starts with a path, in `folder`. `variables` are NAME=VALUE, and take
// precedence over this process's. If this process dies, so do the command and its children.
Exit Run(const Words& command, const std::filesystem::path& folder, const Words& variables = {});

// The absolute path of each program of this name, in the order in which a shell looks for it.
Words FindPrograms(const std::string& name);

// Does jobs 0 to `count` - 1 on every core, starting in order, and throws what the first threw.
void RunInParallel(size_t count, const std::function<void(size_t)>& job);

inline Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_PROCESS_H_
