// The Python process that the workers of Python functions are forked from. It has imported their
// array libraries, which takes seconds, so that a worker which has crashed is replaced at once.
// check/host/nursery.py is its other end.

#ifndef THAW_CHECK_RUN_NURSERY_H_
#define THAW_CHECK_RUN_NURSERY_H_

#include <sys/types.h>

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace thaw::check {

// The descriptor of a nursery that the command's caller has made, with its functions in it.
inline constexpr const char* kNurseryVariable = "THAW_NURSERY";

// Threads may share one.
class Nursery {
 public:
  // `unpack` returns a folder that holds the package thaw_host. Nothing is started yet.
  Nursery(std::vector<std::string> modules, std::function<std::string()> unpack)
      : modules_(std::move(modules)), unpack_(std::move(unpack)) {}
  Nursery(const Nursery&) = delete;
  Nursery& operator=(const Nursery&) = delete;
  ~Nursery();

  // A worker with that socket, which prints to `noise`. Throws if there is no Python to be had.
  pid_t Start(int socket, int noise);

  bool HasExited(pid_t worker);
  // Kills it if it is alive, and returns its status.
  int Reap(pid_t worker);

 private:
  void Open();
  void Spawn();
  // Nothing if the nursery has gone.
  std::optional<std::string> Hear() const;
  std::optional<int> Ask(const std::string& request, const std::vector<int>& files = {}) const;

  std::vector<std::string> modules_;
  std::function<std::string()> unpack_;
  std::mutex mutex_;
  int socket_ = -1;
  pid_t pid_ = -1;  // If it is this process's child.
  std::string failure_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_NURSERY_H_
