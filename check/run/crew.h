#ifndef THAW_CHECK_RUN_CREW_H_
#define THAW_CHECK_RUN_CREW_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <tuple>

#include "thaw/check/run/runner.h"
#include "thaw/check/run/subject.h"

namespace thaw::check {

// The workers of one thread of the engine: a Runner for each side that is asked for, and one worker
// for the user's hooks.
class Crew {
 public:
  Crew(const Subject& subject, double timeout)
      : subject_(subject),
        timeout_(timeout),
        hooks_(OutfitOf(subject, false)),
        python_hooks_(OutfitOf(subject, true)) {}

  Runner& runner(const spec::Implementation& side) {
    return *runner(side, cases::Sanitizer::kNone);
  }

  // Null if that sanitizer cannot be had. The first call may build the kernels for it.
  Runner* runner(const spec::Implementation& side, cases::Sanitizer sanitizer);

  bool HasSanitizer(cases::Sanitizer sanitizer) const;

  Workshop* workshop() const { return subject_.workshop(); }

  // Throws if the hook fails in any way. It has `grace` more seconds than usual before it hangs.
  HookReply RunHook(const spec::Op& op, const HookRequest& request, double grace = 0);

  // Throws if a Python function of the row cannot be imported. That of a candidate is left to fail
  // in its calls, so that it is the candidate that is found wrong.
  void Import(const spec::Op& op, const spec::Row& row);

  // Each `giver` of results has a worker for these, so that its garbage cannot spoil the answer
  // for another. Throws only if thaw or the machine fails.
  ConditionReply RunCondition(const std::string& giver, const ConditionRequest& request,
                              double grace);

  // There may be hundreds of them.
  void DismissCandidate(const std::string& name);
  void DismissRunners();
  void DismissAll();

  // Seconds until a small call hangs.
  double timeout() const { return timeout_; }
  void set_timeout(double timeout) { timeout_ = timeout; }

  // How many workers have died of a side's calls or results.
  int deaths() const;

 private:
  const Subject& subject_;
  double timeout_;
  // By side, sanitizer, and whether it is in Python.
  std::map<std::tuple<std::string, cases::Sanitizer, bool>, Runner> runners_;
  Channel hooks_;
  Channel python_hooks_;
  std::map<std::string, Channel> conditions_;
  int deaths_of_conditions_ = 0;
};

// Runs `work` on each of up to `most` new threads, with a crew for each. `next` gives out 0, 1, 2
// and so on among them, and -1 from `count` on or once one has thrown. The first exception is
// thrown again here. There are at most `jobs` threads too, or if that is 0, one for each core.
void InParallel(const Subject& subject, double timeout, int jobs, int64_t count, int64_t most,
                const std::function<void(Crew& crew, const std::function<int64_t()>& next)>& work);

// Each worker on the GPU has a context, and contexts take turns.
inline constexpr int64_t kMostCrewsOnGpu = 4;

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_CREW_H_
