#ifndef THAW_CHECK_RUN_CHANNEL_H_
#define THAW_CHECK_RUN_CHANNEL_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "thaw/check/run/process.h"
#include "thaw/check/run/wire.h"

namespace thaw::check {

// The engine's end of a worker, for check, bench and record alike. The worker is started when it is
// first needed, and again once it has been dismissed.
class Channel {
 public:
  // As long as a worker may take to load the kernels, or to do anything but run them.
  static constexpr double kPatience = 120;

  explicit Channel(Outfit outfit) : outfit_(std::move(outfit)) {}

  // Starts the worker ahead of its first request, and does not wait for it.
  void Start();

  // Throws if the kernels cannot be loaded. If the worker has died, Receive will find that.
  void Send(const Request& request);

  // Nothing if the worker dies, or is silent for that many seconds. It is then dismissed.
  template <typename Answer>
  std::optional<Answer> Receive(double patience) {
    const std::optional<std::string_view> bytes = ReceiveBytes(patience);
    return bytes ? std::optional(Decoder::Decode<Answer>(*bytes)) : std::nullopt;
  }

  // For a request that calls none of the user's code.
  template <typename Answer>
  Answer Ask(const Request& request) {
    Send(request);
    const std::optional<Answer> answer = Receive<Answer>(kPatience);
    THAW_CHECK(answer, "cannot load the kernels: a worker ", death_.message);
    return *answer;
  }

  // Ends the worker, with whatever memory, threads and state the kernels have left in it.
  void Dismiss() { process_.reset(); }

  // How the worker ended, once Receive has given nothing.
  const Fault& death() const { return death_; }

  // What came with the last answer, or in its place.
  const Aside& aside() const { return aside_; }

  // The part of the floating-point mode that loading the kernels has changed, if any.
  const std::string& changed_on_load() const { return changed_on_load_; }

 private:
  std::optional<std::string_view> ReceiveBytes(double patience);

  Outfit outfit_;
  Encoder encoder_;
  std::unique_ptr<Process> process_;
  bool is_ready_ = false;
  bool delivered_ = false;  // The last request.
  Fault death_;
  Aside aside_;
  std::string changed_on_load_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_CHANNEL_H_
