// Timing kernels, and holding the results that were timed to their contracts.

#ifndef THAW_CHECK_STOPWATCH_H_
#define THAW_CHECK_STOPWATCH_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/rung.h"

namespace thaw::check {

class Channel;
class Crew;
struct Witness;

struct Measurement {
  std::vector<Round> rounds = {};
  double setup_seconds = 0;
  std::shared_ptr<Witness> witness = nullptr;  // If all the calls were made.
  BySide<std::string> refusals = {};
  bool out_of_memory = false;
  std::optional<Side> starved = std::nullopt;  // The side whose call ran out of it, if one did.
  // If the worker died: the side that was running, if just one was, and what it did.
  std::optional<Failure> death = std::nullopt;
};

// Each method throws if the kernels cannot be loaded.
class Stopwatch {
 public:
  // `timeout` is for the calls that the judges ask for, as in Options.
  explicit Stopwatch(const Subject& subject, double timeout = Options().timeout);
  ~Stopwatch();

  // Empty if there is no GPU.
  std::string GpuName();

  // The path of every shared object that a worker has, once it has loaded `libraries` too.
  std::vector<std::string> SharedObjects(std::vector<std::string> libraries);

  // A text that changes whenever the code behind the subject's Python bindings does.
  std::string PythonSources();

  // Bytes copied in a second, read and written together; 0 if there is too little memory.
  double Bandwidth(Backend backend, int threads);

  // Empty if every side of the row can run.
  std::string WhyNotRun(const RowKey& key);

  // A step that takes more than `patience` seconds hangs. Throws if the op's `cases` fails.
  Measurement Measure(const Rung& rung, const Heat& heat, double patience);

  // Of each C function that the rung's row has. Both sides must be known to take its arguments.
  std::vector<ExportCost> MeasureExports(const Rung& rung);

  // Uses up the witness. Throws if the reference fails, or if `cases` has left arguments that the
  // op does not take.
  Verification Verify(const Rung& rung, Witness& witness);

  // These end the worker that times and those that Verify has started, with whatever memory,
  // threads and state the kernels have left in them.
  void Dismiss();
  void DismissJudges();

 private:
  Channel& ChannelFor(const spec::Row& row);

  std::unique_ptr<Channel> channel_;
  std::unique_ptr<Channel> in_python_;
  Channel* any_;                // One of those that can be started.
  std::unique_ptr<Crew> crew_;  // For the judges.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_STOPWATCH_H_
