#include "thaw/core/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <system_error>
#include <tuple>

#include "thaw/core/error.h"

namespace thaw::internal {
namespace {

constexpr std::string_view kTemporary = ".thaw-tmp";
constexpr int kInterrupts[] = {SIGHUP, SIGINT, SIGTERM};

std::string Cause() { return std::generic_category().message(errno); }

bool IsIgnored(int signal) {
  struct sigaction action = {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file, bytes.data(), bytes.size()));
    if (count <= 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

std::string AdviseIconv(const std::string& path, std::string_view encoding) {
  const std::string file = ShellWord(path);
  return Concat({"convert it with `iconv -f ", encoding, " -t UTF-8 ", file, " >", file,
                 ".new && mv ", file, ".new ", file, "`"});
}

}  // namespace

std::string ReadFile(const std::string& path, size_t max_mib) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  THAW_CHECK(file, "cannot read ", path, ": ", Cause());
  const auto check = [&](size_t size) {
    THAW_CHECK(size <= max_mib << 20, path, " is larger than the limit of ", max_mib, " MiB");
  };
  std::string bytes;
  if (struct stat status = {}; fstat(fileno(file.get()), &status) == 0) {
    check(status.st_size);
    bytes.reserve(status.st_size);
  }
  // A pipe has no size.
  std::array<char, 1 << 14> chunk{};
  while (std::feof(file.get()) == 0) {
    const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    THAW_CHECK(std::ferror(file.get()) == 0, "cannot read ", path, ": ", Cause());
    check(bytes.size() + count);
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

std::string_view ExpectUtf8(const std::string& path, std::string_view bytes) {
  const bool marked = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  const bool unmarked = bytes.size() > 1 && (bytes[0] == '\0') != (bytes[1] == '\0');
  const char* order = marked ? "" : bytes.starts_with('\0') ? "BE" : "LE";
  THAW_CHECK(!marked && !unmarked, path, ":1:1: the file is UTF-16, not UTF-8; ",
             AdviseIconv(path, Concat({"UTF-16", order})));
  return bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string ExplainNotUtf8(const std::string& path) {
  return "this character is not UTF-8; if the file is Windows-1252, " +
         AdviseIconv(path, "WINDOWS-1252");
}

PendingFiles::PendingFiles(Audience audience) : audience_(audience), suffix_(TemporaryName("")) {
  sigset_t interrupts;
  sigemptyset(&interrupts);
  for (const int signal : kInterrupts) {
    if (!IsIgnored(signal)) sigaddset(&interrupts, signal);
  }
  pthread_sigmask(SIG_BLOCK, &interrupts, &blocked_before_);
}

PendingFiles::~PendingFiles() {
  for (const std::string& path : paths_) unlink((path + suffix_).c_str());
  for (; !folders_.empty(); folders_.pop_back()) rmdir(folders_.back().c_str());
  pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
}

void PendingFiles::AddFolder(const std::string& folder) {
  for (size_t end = 0; end < folder.size();) {
    end = std::min(folder.find('/', end + 1), folder.size());
    const std::string part = folder.substr(0, end);
    if (mkdir(part.c_str(), audience_ == Audience::kOwner ? S_IRWXU : ACCESSPERMS) == 0) {
      if (audience_ == Audience::kOwner) chmod(part.c_str(), S_IRWXU);  // Undoes the umask.
      folders_.push_back(part);
    } else {
      THAW_CHECK(errno == EEXIST, "cannot make the folder ", part, ": ", Cause());
    }
  }
}

void PendingFiles::Add(const std::string& path, std::string_view bytes) {
  THAW_CHECK(paths_.empty() || !Interrupted(), "interrupted before writing ", path);
  paths_.push_back(path);
  const mode_t mode = audience_ == Audience::kOwner ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  const int file = open((path + suffix_).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  THAW_CHECK(file >= 0, "cannot write ", path, ": ", Cause());
  if (audience_ == Audience::kOwner) {
    fchmod(file, mode);  // Undoes the umask.
  } else if (struct stat old = {}; stat(path.c_str(), &old) == 0) {
    fchmod(file, old.st_mode & ACCESSPERMS);
  }
  const bool wrote = WriteAll(file, bytes);
  THAW_CHECK(close(file) == 0 && wrote, "cannot write ", path, ": ", Cause());
}

void PendingFiles::Commit() {
  for (const std::string& path : paths_) {
    THAW_CHECK(std::rename((path + suffix_).c_str(), path.c_str()) == 0, "cannot write ", path,
               ": ", Cause());
  }
  paths_.clear();
  folders_.clear();
}

bool PendingFiles::Interrupted() const {
  sigset_t waiting;
  sigpending(&waiting);
  return std::ranges::any_of(kInterrupts, [&](int signal) {
    return sigismember(&waiting, signal) == 1 && sigismember(&blocked_before_, signal) == 0;
  });
}

void ReplaceFile(const std::string& path, std::string_view bytes, Audience audience) {
  PendingFiles pending(audience);
  pending.Add(path, bytes);
  pending.Commit();
}

void MakeFolder(const std::string& folder, Audience audience) {
  PendingFiles pending(audience);
  pending.AddFolder(folder);
  pending.Commit();
}

std::string ShellWord(std::string_view path) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-+@=:,").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(path, is_plain)) return std::string(path);
  std::string quoted = "'";
  for (const char letter : path) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string TemporaryName(const std::string& path) {
  // Containers that share a folder can have the same process ids.
  auto noise = static_cast<uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  std::ignore = getentropy(&noise, sizeof(noise));  // std::random_device needs a newer glibc.
  return Concat({path, ".", getpid(), "-", noise, kTemporary});
}

bool IsTemporaryName(std::string_view path) { return path.ends_with(kTemporary); }

FolderLock::FolderLock(const std::string& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ >= 0) flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() {
  if (descriptor_ < 0) return;
  flock(descriptor_, LOCK_UN);  // Closing is not enough if a forked child shares it.
  close(descriptor_);
}

}  // namespace thaw::internal
