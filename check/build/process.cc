#include "thaw/check/build/process.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <thread>
#include <utility>

#include "thaw/core/cores.h"
#include "thaw/core/error.h"
#include "thaw/core/text.h"

namespace thaw::build {
namespace {

namespace fs = std::filesystem;

std::vector<char*> Pointers(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Words Environment(const Words& variables) {
  Words inherited;
  for (char** entry = environ; *entry != nullptr; ++entry) inherited.emplace_back(*entry);
  return Overlay(variables, inherited);
}

std::string ReadToEnd(int descriptor) {
  std::string text;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = read(descriptor, chunk.data(), chunk.size())) != 0;) {
    if (count < 0 && errno != EINTR) break;
    text.append(chunk.data(), std::max<ssize_t>(count, 0));
  }
  return text;
}

class Pipe {
 public:
  Pipe() {
    THAW_CHECK(pipe2(ends_.data(), O_CLOEXEC) == 0, "cannot make a pipe: ", std::strerror(errno));
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close(reader());
    CloseWriter();
  }

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void CloseWriter() {
    if (writer() >= 0) close(std::exchange(ends_[1], -1));
  }

 private:
  std::array<int, 2> ends_{};
};

pid_t SpawnOrFail(const Launch& launch) {
  const pid_t child = Spawn(launch);
  THAW_CHECK(child > 0, "cannot run ", launch.program, ": ", std::strerror(errno));
  return child;
}

// A process group that ends if this process does, however it dies. A compiler has children of its
// own, which PR_SET_PDEATHSIG would miss. So the group's leader waits for a pipe to close.
class ProcessGroup {
 public:
  ProcessGroup()
      : leader_(SpawnOrFail({"/bin/sh",
                             {"sh", "-c", "read -r nothing; kill 0"},
                             {},
                             {alive_.reader(), -1, -1},
                             "/",
                             0})) {}
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    kill(leader_, SIGKILL);
    AwaitExit(leader_);
  }

  pid_t id() const { return leader_; }

 private:
  Pipe alive_;
  pid_t leader_;
};

}  // namespace

Words Overlay(const Words& variables, const Words& others) {
  Words all = variables;
  for (const std::string& other : others) {
    const auto hides = [&](const std::string& own) {
      return own.starts_with(std::string_view(other).substr(0, other.find('=') + 1));
    };
    if (std::ranges::none_of(variables, hides)) all.push_back(other);
  }
  return all;
}

pid_t Spawn(const Launch& launch) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < std::ssize(launch.files); ++i) {
    if (launch.files[i] >= 0) {
      posix_spawn_file_actions_adddup2(&actions, launch.files[i], i);
    } else {
      posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
    }
  }
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, launch.group ? POSIX_SPAWN_SETPGROUP : 0);
  posix_spawnattr_setpgroup(&attributes, launch.group.value_or(0));
  // Under OMP_PROC_BIND this thread has one core, which the child would inherit.
  const cpu_set_t cores = internal::OpenCores();
  sched_setaffinity(0, sizeof(cores), &cores);
  // A personality is a thread's own, and its children inherit it.
  const int usual = personality(0xffffffff);
  if (launch.fixes_addresses) personality(usual | ADDR_NO_RANDOMIZE);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, launch.program.c_str(), &actions, &attributes,
                  Pointers(launch.arguments).data(), Pointers(launch.environment).data());
  personality(usual);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  return error == 0 ? child : -1;
}

int AwaitExit(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

Exit Run(const Words& command, const fs::path& folder, const Words& variables) {
  const ProcessGroup group;
  Pipe output;
  const pid_t child = SpawnOrFail({command[0],
                                   command,
                                   Environment(variables),
                                   {-1, output.writer(), output.writer()},
                                   folder,
                                   group.id()});
  output.CloseWriter();
  Exit exit = {.log = ReadToEnd(output.reader())};
  const int status = AwaitExit(child);
  exit.ok = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  if (WIFSIGNALED(status)) {
    exit.log += internal::Concat({command[0], " was killed by signal ", WTERMSIG(status), "\n"});
  }
  return exit;
}

Words FindPrograms(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::vector<std::string_view> folders = {""};
  if (name.find('/') == std::string::npos) {
    folders = internal::Split(path != nullptr ? path : "/usr/bin:/bin", ':');
  }
  Words programs;
  for (const std::string_view folder : folders) {
    const fs::path candidate = fs::current_path() / folder / name;
    if (access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate)) {
      programs.push_back(candidate);
    }
  }
  return programs;
}

void RunInParallel(size_t count, const std::function<void(size_t)>& job) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = 0; (i = next++) < count;) {
      try {
        job(i);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  };
  std::vector<std::jthread> threads(std::min<size_t>(internal::UsableCores(), count));
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace thaw::build
