#include "thaw/check/run/nursery.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "thaw/check/build/process.h"
#include "thaw/check/run/process.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

// Unlike -m, this leaves the user's working directory off the path.
constexpr const char* kStartNursery =
    "import sys; sys.path[0:1] = sys.argv[1:2]; from thaw_host.nursery import main; main()";

std::string FindInterpreter() {
  const std::string chosen(internal::Trim(internal::Variable("THAW_PYTHON")));
  const build::Words found = build::FindPrograms(chosen.empty() ? "python3" : chosen);
  THAW_CHECK(!found.empty() || chosen.empty(), "THAW_PYTHON is \"", chosen,
             "\", but there is no such program");
  THAW_CHECK(!found.empty(),
             "a Python binding needs python3, and none is on the PATH; set THAW_PYTHON");
  return found[0];
}

// The workers' half of the engine, as a shared library.
std::string FindWorkerLibrary() {
  const std::filesystem::path path =
      std::filesystem::read_symlink("/proc/self/exe").concat("-python.so");
  THAW_CHECK(exists(path), "this program cannot run Python functions, since there is no ",
             path.string(), "; use `thaw check FILE`");
  return canonical(path);
}

}  // namespace

Nursery::~Nursery() {
  if (socket_ >= 0) close(socket_);
  if (pid_ < 0) return;
  kill(pid_, SIGKILL);
  build::AwaitExit(pid_);
}

void Nursery::Spawn() {
  const std::string python = FindInterpreter();
  const build::Words arguments = {
      python, "-c", kStartNursery, unpack_(), FindWorkerLibrary(), internal::Join(modules_, ",")};
  std::array<int, 2> sockets{};
  THAW_CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data()) == 0,
             "cannot start Python: ", std::strerror(errno));
  const int theirs = RaisedFile(sockets[1]);
  socket_ = sockets[0];
  pid_ = build::Spawn({.program = python,
                       .arguments = arguments,
                       .environment = WorkerEnvironment({.plugin = "", .cores = Cores::kOwn}),
                       .files = {-1, -1, STDERR_FILENO, theirs}});
  const int error = errno;
  close(theirs);
  THAW_CHECK(pid_ > 0, "cannot start ", python, ": ", std::strerror(error));
  const std::string trouble = Hear().value_or("ended before it was ready");
  THAW_CHECK(trouble == "ready", python, " ", trouble, "; THAW_PYTHON can name another Python");
}

void Nursery::Open() {
  THAW_CHECK(failure_.empty(), failure_);
  if (socket_ >= 0) return;
  if (const auto given = internal::ParseNumber<int>(internal::Variable(kNurseryVariable))) {
    socket_ = *given;
    fcntl(socket_, F_SETFD, FD_CLOEXEC);
    return;
  }
  try {
    Spawn();
  } catch (const Error& error) {
    failure_ = error.what();
    throw;
  }
}

std::optional<std::string> Nursery::Hear() const {
  std::array<char, 2048> text{};
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket_, text.data(), text.size(), 0));
  return size > 0 ? std::optional(std::string(text.data(), size)) : std::nullopt;
}

std::optional<int> Nursery::Ask(const std::string& request, const std::vector<int>& files) const {
  iovec text = {const_cast<char*>(request.data()), request.size()};
  msghdr message = {};
  message.msg_iov = &text;
  message.msg_iovlen = 1;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(2 * sizeof(int))> control{};
  if (!files.empty()) {
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(files.size() * sizeof(int));
    std::memcpy(CMSG_DATA(header), files.data(), files.size() * sizeof(int));
  }
  if (TEMP_FAILURE_RETRY(sendmsg(socket_, &message, MSG_NOSIGNAL)) < 0) return std::nullopt;
  return internal::ParseNumber<int>(Hear().value_or(""));
}

pid_t Nursery::Start(int socket, int noise) {
  const std::scoped_lock lock(mutex_);
  Open();
  const std::optional<int> pid = Ask("start", {socket, noise});
  THAW_CHECK(pid > 0, "cannot start a worker: the Python process that makes them has ended");
  return *pid;
}

bool Nursery::HasExited(pid_t worker) {
  const std::scoped_lock lock(mutex_);
  return Ask(internal::Concat({"poll ", worker})) != 0;
}

int Nursery::Reap(pid_t worker) {
  const std::scoped_lock lock(mutex_);
  return Ask(internal::Concat({"reap ", worker})).value_or(SIGKILL);
}

}  // namespace thaw::check
