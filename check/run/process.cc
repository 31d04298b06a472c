#include "thaw/check/run/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <new>
#include <thread>
#include <utility>
#include <vector>

#include "thaw/check/build/process.h"
#include "thaw/check/run/nursery.h"
#include "thaw/check/run/subject.h"
#include "thaw/check/run/worker.h"
#include "thaw/core/json.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;

constexpr int kTickMilliseconds = 100;
constexpr size_t kTailBytes = 400;
constexpr size_t kMostReportBytes = 1 << 12;
constexpr const char* kSelf = "/proc/self/exe";
constexpr uint64_t kLongestMessage = uint64_t{1} << 32;
// A Python worker prints this each second that it spends importing or compiling. Such time is no
// sign of a hang, up to a limit, since a kernel may hang while it is being tuned.
constexpr char kCompiling = '\x05';
constexpr double kLongestCompilation = 600;

}  // namespace

Outfit OutfitOf(const Subject& subject, bool in_python, Cores cores) {
  return {.plugin = subject.plugin(), .cores = cores, .in_python = in_python ? &subject : nullptr};
}

// The user's own settings of thaw must not steer a check. Idle OpenMP threads must not spin if
// the cores are `shared` with other workers. Otherwise they spin from one call to the next, but not
// for libgomp's usual milliseconds, which on a busy machine keep a partner off the core.
std::vector<std::string> WorkerEnvironment(const Outfit& outfit) {
  const bool shared = outfit.cores == Cores::kShared;
  std::vector<std::string> variables;
  if (shared) {
    variables.emplace_back("OMP_WAIT_POLICY=passive");
  } else if (std::getenv("OMP_WAIT_POLICY") == nullptr &&
             std::getenv("GOMP_SPINCOUNT") == nullptr) {
    variables.emplace_back("GOMP_SPINCOUNT=3000");
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const auto names = [&](const char* prefix) { return variable.starts_with(prefix); };
    constexpr std::array kDropped = {"THAW_ROUTES", "THAW_SHADOW", "THAW_SHAPES", "THAW_ISA",
                                     kNurseryVariable};
    // Every worker would pin itself to the first core.
    constexpr std::array kForOneProcess = {
        "OMP_WAIT_POLICY=", "OMP_PROC_BIND=", "OMP_PLACES=", "GOMP_CPU_AFFINITY="};
    if (shared && std::ranges::any_of(kForOneProcess, names)) continue;
    if (std::ranges::none_of(kDropped, names)) variables.emplace_back(variable);
  }
  return build::Overlay(outfit.variables, variables);
}

int RaisedFile(int file) {
  const int raised = fcntl(file, F_DUPFD_CLOEXEC, kWorkerSocket + 1);
  close(file);
  return raised;
}

std::string DescribeFailure(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

Process::Process(const Outfit& outfit)
    : is_launched_(!outfit.launcher.empty()),
      nursery_(outfit.in_python != nullptr ? outfit.in_python->nursery() : nullptr) {
  std::array<int, 2> sockets{};
  std::array<int, 2> pipe{};
  THAW_CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
                 pipe2(pipe.data(), O_CLOEXEC) == 0,
             "cannot start a worker: ", std::strerror(errno));
  for (int& file : sockets) {
    const int bytes = 4 << 20;  // A wish, which the system may cap.
    setsockopt(file = RaisedFile(file), SOL_SOCKET, SO_SNDBUF, &bytes, sizeof(bytes));
  }
  for (int& file : pipe) file = RaisedFile(file);
  socket_ = sockets[0];
  noise_ = pipe[0];
  fcntl(noise_, F_SETFL, O_NONBLOCK);

  std::exception_ptr failure;
  try {
    pid_ = Spawn(outfit, sockets[1], pipe[1]);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  close(sockets[1]);
  close(pipe[1]);
  if (!failure) return;
  close(socket_);
  close(noise_);
  std::rethrow_exception(failure);
}

pid_t Process::Spawn(const Outfit& outfit, int socket, int noise) const {
  if (nursery_ != nullptr) return nursery_->Start(socket, noise);
  build::Words arguments = outfit.launcher;
  arguments.emplace_back(is_launched_ ? std::filesystem::read_symlink(kSelf).string() : "thaw");
  arguments.emplace_back(kWorkerVerb);
  if (!outfit.plugin.empty()) arguments.push_back(outfit.plugin);
  static_assert(kWorkerSocket == 3);
  const pid_t pid = build::Spawn({.program = is_launched_ ? arguments[0] : kSelf,
                                  .arguments = arguments,
                                  .environment = WorkerEnvironment(outfit),
                                  .files = {-1, noise, noise, socket},
                                  .group = is_launched_ ? std::optional(0) : std::nullopt,
                                  .fixes_addresses = outfit.fixes_addresses});
  THAW_CHECK(pid > 0, "cannot start a worker: ", std::strerror(errno));
  return pid;
}

Process::~Process() {
  if (pid_ > 0) Reap();
  close(socket_);
  close(noise_);
}

int Process::Reap() {
  if (nursery_ != nullptr) return nursery_->Reap(std::exchange(pid_, -1));
  // One that is already exiting keeps its own status. A launcher leads a group.
  kill(is_launched_ ? -pid_ : pid_, SIGKILL);
  return build::AwaitExit(std::exchange(pid_, -1));
}

// Its socket closes a moment before its status is known.
bool Process::ExitsByItself() const {
  for (int milliseconds = 0; milliseconds < 5000; ++milliseconds) {
    siginfo_t info = {};
    if (nursery_ != nullptr
            ? nursery_->HasExited(pid_)
            : waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

void Process::NoteExit() {
  const bool by_itself = ExitsByItself();
  const int status = Reap();
  DrainNoise();
  if (WIFEXITED(status) && WEXITSTATUS(status) == kWorkerGaveUp) {
    const std::string why = internal::ToValidUtf8(tail_.substr(tail_.rfind('\n') + 1));
    death_ = {Symptom::kCrash, "could not go on: " + why, true, true};
    return;
  }
  if (by_itself && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    death_ = {Symptom::kCrash, "was killed, as it is when the system is out of memory", true, true};
    return;
  }
  std::string message = WIFSIGNALED(status)
                            ? Concat({"crashes with signal ", WTERMSIG(status), " (",
                                      strsignal(WTERMSIG(status)), ")"})
                            : Concat({"exits the process with status ", WEXITSTATUS(status)});
  std::ranges::replace_if(tail_, [](unsigned char letter) { return letter < ' '; }, ' ');
  const std::string_view printed = internal::Trim(tail_);
  if (!printed.empty()) message += ", after printing: " + internal::ToValidUtf8(printed);
  death_ = {Symptom::kCrash, std::move(message), true};
}

// Returns whether more may come.
bool Process::DrainNoise() {
  std::array<char, 1 << 16> chunk;  // NOLINT(*-member-init)
  const ssize_t size = read(noise_, chunk.data(), chunk.size());
  if (size > 0) tail_.append(chunk.data(), size);
  is_compiling_ |= nursery_ != nullptr && std::erase(tail_, kCompiling) > 0;
  if (size > 0 && is_launched_ && aside_.printed.size() < kMostReportBytes) {
    const std::string_view text(chunk.data(), size);
    const size_t start = aside_.printed.empty() ? text.find(kReportPrefix) : 0;
    if (start != std::string_view::npos) aside_.printed += text.substr(start, kMostReportBytes);
  }
  if (tail_.size() > kTailBytes) tail_.erase(0, tail_.size() - kTailBytes);
  return size != 0;
}

// Time is counted a tick at a time, so that a run which was suspended does not find a hang.
bool Process::Await(int events, double patience) {
  using Clock = std::chrono::steady_clock;
  std::array<pollfd, 2> files = {{{socket_, static_cast<int16_t>(events), 0}, {noise_, POLLIN, 0}}};
  double excused = 0;
  for (double waited = 0; waited < patience + excused;) {
    const Clock::time_point start = Clock::now();
    poll(files.data(), files.size(), kTickMilliseconds);
    if (files[1].revents != 0 && !DrainNoise()) files[1] = {-1, 0, 0};
    if (files[0].revents != 0) return true;
    waited += std::min(std::chrono::duration<double>(Clock::now() - start).count(),
                       2e-3 * kTickMilliseconds);
    if (std::exchange(is_compiling_, false)) excused = std::min(waited, kLongestCompilation);
  }
  Reap();
  death_ = {Symptom::kHang,
            Concat({"hangs: it had not returned after ", static_cast<int64_t>(patience), " s"}),
            true};
  return false;
}

bool Process::Move(int events, char* data, size_t size, double patience) {
  while (size > 0) {
    const ssize_t done = events == POLLOUT ? send(socket_, data, size, MSG_NOSIGNAL | MSG_DONTWAIT)
                                           : recv(socket_, data, size, MSG_DONTWAIT);
    if (done > 0) {
      data += done;
      size -= done;
    } else if (done == 0 || (errno != EAGAIN && errno != EINTR)) {
      NoteExit();
      return false;
    } else if (!Await(events, patience)) {
      return false;
    }
  }
  return true;
}

Aside Process::TakeAside() {
  if (is_launched_) DrainNoise();
  return std::exchange(aside_, {});
}

bool Process::Send(std::string_view bytes, double patience) {
  tail_.clear();
  return Move(POLLOUT, const_cast<char*>(bytes.data()), bytes.size(), patience);
}

std::optional<std::string_view> Process::Receive(double patience) {
  uint64_t header = 0;
  if (!Move(POLLIN, reinterpret_cast<char*>(&header), sizeof(header), patience))
    return std::nullopt;
  if (header == (kAlarmed | sizeof(Alarm))) {
    char* alarm = reinterpret_cast<char*>(&aside_.alarm.emplace());
    return Move(POLLIN, alarm, sizeof(Alarm), patience) ? Receive(patience) : std::nullopt;
  }
  const uint64_t length = header & ~kLastWords;
  if (length > kLongestMessage) {
    death_ = {Symptom::kCrash, "writes to a file descriptor that is not its own", true};
    return std::nullopt;
  }
  if (buffer_.size() < length) buffer_.resize(length);
  if (!Move(POLLIN, buffer_.data(), length, patience)) return std::nullopt;
  if (length == header) return std::string_view(buffer_.data(), length);
  death_ = {Symptom::kOutOfBounds, buffer_.substr(0, length), true};
  return std::nullopt;
}

}  // namespace thaw::check
