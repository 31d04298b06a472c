#ifndef THAW_CHECK_RUN_RUNNER_H_
#define THAW_CHECK_RUN_RUNNER_H_

#include <string>
#include <vector>

#include "thaw/check/run/channel.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// About every side of the row.
Inquiry InquiryAbout(const spec::Op& op, const spec::Row& row);

// One named side, in a worker of its own, so that no other side can spoil its memory or its state.
class Runner {
 public:
  Runner(const std::string& plugin, std::string side)
      : side_(std::move(side)), channel_(plugin, Cores::kShared) {}

  // Empty if those sides can run here. Every worker has them all, so any one can say.
  std::string WhyNotRun(const Inquiry& inquiry) { return channel_.Ask<std::string>(inquiry); }

  // After that, the part of the floating-point mode that loading the kernels changes, if any.
  const std::string& changed_on_load() const { return channel_.changed_on_load(); }

  // A reply for each passing, up to the first fatal fault. Throws if that is not the kernel's. A
  // small call that takes more than `timeout` seconds hangs, and larger ones get longer. Each
  // gets `grace` seconds besides.
  std::vector<Reply> Run(const std::string& op, Backend backend, const Call& call,
                         const std::vector<Passing>& passings, double timeout, double grace = 0);

  // Ends the worker, so that the next call has no past.
  void Dismiss() { channel_.Dismiss(); }

  // How many of its workers have died.
  int deaths() const { return deaths_; }

 private:
  std::string side_;
  Channel channel_;
  int deaths_ = 0;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_RUNNER_H_
