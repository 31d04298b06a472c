#ifndef THAW_CHECK_RUN_CREW_H_
#define THAW_CHECK_RUN_CREW_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "thaw/check/run/runner.h"
#include "thaw/check/run/subject.h"

namespace thaw::check {

// The workers of one thread of the engine: a Runner for each side that is asked for, and one worker
// for the user's hooks.
class Crew {
 public:
  Crew(const Subject& subject, double timeout)
      : subject_(subject), timeout_(timeout), hooks_({subject.plugin()}) {}

  Runner& runner(const std::string& side) { return *runner(side, cases::Sanitizer::kNone); }

  // Null if that sanitizer cannot be had. The first call may build the kernels for it.
  Runner* runner(const std::string& side, cases::Sanitizer sanitizer);

  bool HasSanitizer(cases::Sanitizer sanitizer) const;

  Workshop* workshop() const { return subject_.workshop(); }

  // Throws if the hook fails in any way. It has `grace` more seconds than usual before it hangs.
  HookReply RunHook(const HookRequest& request, double grace = 0);

  // Each `giver` of results has a worker for these, so that its garbage cannot spoil the answer
  // for another. Throws only if thaw or the machine fails.
  ConditionReply RunCondition(const std::string& giver, const ConditionRequest& request,
                              double grace);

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
  std::map<std::pair<std::string, cases::Sanitizer>, Runner> runners_;
  Channel hooks_;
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
