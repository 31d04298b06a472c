#ifndef THAW_CHECK_RUN_PROCESS_H_
#define THAW_CHECK_RUN_PROCESS_H_

#include <sys/types.h>

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/check/run/protocol.h"

namespace thaw::check {

class Nursery;
class Subject;

// The message of something that thaw itself has thrown, in the engine or in a worker.
std::string DescribeFailure(const std::exception& error);

// Whether other workers run at the same time. None does while kernels are timed.
enum class Cores : uint8_t { kShared, kOwn };

// What a worker is started with.
struct Outfit {
  std::string plugin;
  Cores cores = Cores::kShared;
  std::vector<std::string> variables = {};  // NAME=VALUE, which come before the user's.
  std::vector<std::string> launcher = {};   // A command that starts the worker, if not thaw itself.
  bool fixes_addresses = false;
  const Subject* in_python = nullptr;  // If the worker is to come from its nursery.
};

// For a worker of the ordinary build.
Outfit OutfitOf(const Subject& subject, bool in_python, Cores cores = Cores::kShared);

std::vector<std::string> WorkerEnvironment(const Outfit& outfit);

// Moves a descriptor out of the way of the numbers that a worker gets its files under.
int RaisedFile(int file);

// What a worker has let out since the last request, besides its answers.
struct Aside {
  std::optional<Alarm> alarm = std::nullopt;
  std::string printed = {};  // The start of what it has printed, from a kReportPrefix on.
};

// A launcher puts this before each line of its own.
inline constexpr std::string_view kReportPrefix = "=========";

// A worker, as the engine sees it. It is started afresh, since a forked child can use neither
// OpenMP nor CUDA. It dies with this object, and with the thread that made it.
class Process {
 public:
  explicit Process(const Outfit& outfit);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // These fail if the worker dies, or does nothing for `patience` seconds. death() then says how.
  bool Send(std::string_view bytes, double patience);
  // The view lasts until the next call.
  std::optional<std::string_view> Receive(double patience);

  const Fault& death() const { return death_; }
  Aside TakeAside();

 private:
  // Sends for POLLOUT, and receives for POLLIN.
  bool Move(int events, char* data, size_t size, double patience);
  bool Await(int events, double patience);
  bool DrainNoise();
  pid_t Spawn(const Outfit& outfit, int socket, int noise) const;
  // Kills it if it is alive, and returns its status.
  int Reap();
  bool ExitsByItself() const;
  void NoteExit();

  pid_t pid_ = -1;
  int socket_ = -1;
  int noise_ = -1;    // Its standard output and error.
  std::string tail_;  // The end of what it has printed since the last request.
  bool is_launched_;
  Nursery* nursery_;
  bool is_compiling_ = false;  // It has said so since the last look.
  Aside aside_;
  std::string buffer_;
  Fault death_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_PROCESS_H_
