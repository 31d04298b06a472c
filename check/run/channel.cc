#include "thaw/check/run/channel.h"

#include "thaw/check/run/subject.h"

namespace thaw::check {

void Channel::Start() {
  if (process_ != nullptr) return;
  process_ = std::make_unique<Process>(outfit_);
  is_ready_ = false;
  const Subject* subject = outfit_.in_python;
  if (subject == nullptr) return;
  Greeting greeting = {subject->is_interpreted() ? std::nullopt : std::optional(outfit_.plugin)};
  for (const spec::SourceFile& file : subject->files()) {
    greeting.paths.push_back(file.path);
    greeting.texts.push_back(file.text);
  }
  process_->Send(encoder_.Encode(greeting), kPatience);
}

void Channel::Send(const Request& request) {
  Start();
  const bool fresh = !is_ready_;
  if (fresh) {
    delivered_ = true;
    const std::optional<std::string> ready = Receive<std::string>(kPatience);
    THAW_CHECK(ready, "cannot load the kernels: a worker ", death_.message);
    changed_on_load_ = *ready;
    is_ready_ = true;
  }
  delivered_ = process_->Send(encoder_.Encode(request), kPatience);
  // A worker with the cores to itself has every side, so a death while it was idle has no culprit.
  if (delivered_ || fresh || outfit_.cores == Cores::kShared) return;
  Dismiss();
  Send(request);
}

std::optional<std::string_view> Channel::ReceiveBytes(double patience) {
  const auto bytes = delivered_ ? process_->Receive(patience) : std::nullopt;
  if (is_ready_) aside_ = process_->TakeAside();
  if (bytes) return bytes;
  death_ = process_->death();
  Dismiss();
  return std::nullopt;
}

}  // namespace thaw::check
