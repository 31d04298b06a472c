#ifndef THAW_CHECK_RUN_RUNNER_H_
#define THAW_CHECK_RUN_RUNNER_H_

#include <string>
#include <vector>

#include "thaw/check/run/channel.h"
#include "thaw/check/run/workshop.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// About every side of the row.
Inquiry InquiryAbout(const spec::Op& op, const spec::Row& row);

// Of a reference if there is no `side`.
void ImportIn(Channel& channel, const std::string& side, const RowName& row);

// One named side, in a worker of its own, so that no other side can spoil its memory or its state.
class Runner {
 public:
  // `workshop` names the lines in a sanitizer's report.
  Runner(Outfit outfit, std::string side, Workshop* workshop = nullptr)
      : side_(std::move(side)), channel_(std::move(outfit)), workshop_(workshop) {}

  void Start() { channel_.Start(); }

  // Empty if those sides can run here. Every worker has them all, so any one can say.
  std::string WhyNotRun(const Inquiry& inquiry) { return channel_.Ask<std::string>(inquiry); }

  // Throws if the side's Python function cannot be imported.
  void Import(const RowName& row) { Import(row, side_); }
  void Import(const RowName& row, const std::string& side) { ImportIn(channel_, side, row); }

  // After that, the part of the floating-point mode that loading the kernels changes, if any.
  const std::string& changed_on_load() const { return channel_.changed_on_load(); }

  // A reply for each passing, up to the first fatal fault. Throws if that is not the kernel's. A
  // small call that takes more than `timeout` seconds hangs, and larger ones get longer. Each
  // gets `grace` seconds besides.
  std::vector<Reply> Run(const std::string& op, Backend backend, const Call& call,
                         const std::vector<Passing>& passings, double timeout, double grace = 0);

  // How far a sweep has come.
  struct Swept {
    int64_t cleared = 0;  // Chunks.
    double distance = 0;
    std::vector<std::optional<Outcome>> outcomes = {};  // Of the next chunk, as far as it has any.
  };

  // Its worker makes the calls of every side, so whatever goes wrong is best tried again apart.
  Swept Sweep(const SweepRequest& request, double timeout);

  // One call under the sanitizer that the runner was made for. A report takes the place of any
  // other fault. The sanitizers of the CPU report each line once in a worker's life. It throws if
  // the sanitizer itself fails.
  Reply Sanitize(const std::string& op, Backend backend, const Call& call, const Passing& passing,
                 int64_t most_blocks, double timeout, double grace = 0);

  // Why the sanitizer itself does not work here, once Sanitize has found that it does not.
  const std::string& trouble() const { return trouble_; }

  // The constants that a call on the CPU uses before it has gone far; none if it dies.
  Harvest Step(const std::string& op, const Call& call, const Passing& passing, double timeout);

  const EntryPoint& FindEntry(const RowName& row);
  Harvest Read(const HarvestRequest& request) { return channel_.Ask<Harvest>(request); }

  // Ends the worker, so that the next call has no past.
  void Dismiss() { channel_.Dismiss(); }

  // The same, and it counts as a death.
  void PutDown() {
    ++deaths_;
    Dismiss();
  }

  // How many of its workers have died.
  int deaths() const { return deaths_; }

 private:
  std::string side_;
  Channel channel_;
  Workshop* workshop_;
  int deaths_ = 0;
  RowName last_row_;
  EntryPoint last_entry_;
  std::string trouble_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_RUNNER_H_
