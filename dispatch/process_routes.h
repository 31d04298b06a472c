// The routes of the whole process.

#ifndef THAW_DISPATCH_PROCESS_ROUTES_H_
#define THAW_DISPATCH_PROCESS_ROUTES_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "thaw/dispatch/routes.h"
#include "thaw/dispatch/routes_file.h"
#include "thaw/dispatch/rules.h"
#include "thaw/dispatch/tally.h"

namespace thaw::internal {

// An environment variable, trimmed. Empty if it is not set.
std::string TrimmedVariable(const char* name);

// Keeps the rules, and is the only writer of each row's `plain` and `plan`. Calls read just those.
class ProcessRoutes {
 public:
  static ProcessRoutes& Get();

  void SetRules(RuleSet rules);
  void Load(const std::string& path);
  void Reload();
  void SetCounting(Tally::Subject subject, bool on);

  // Plans the rows of `op`, and of every library that was loaded since the last change. A routes
  // file that was broken is read again. Returns the row's plan as this thread's guards leave it,
  // and throws the file's error if that is still blocked.
  Plan Refresh(const OpTable& op, const TableRow& row);

  // Sends every row of `op` that has a legacy kernel there, until the rules change.
  void Drop(const OpTable& op, const std::string& mismatch);

  // thaw::explain, for a row in hand.
  Explanation Explain(const OpTable& op, const TableRow& row, int64_t numel);

 private:
  // In falling order of precedence. Null where the environment has not been read yet, or names a
  // file that has never been fit to use.
  struct Layers {
    std::shared_ptr<const RuleSet> set = std::make_shared<RuleSet>();
    std::shared_ptr<const RuleSet> environment;
    std::shared_ptr<const RoutesFile> file;
    std::string path;  // Of the file; absolute, so that reloading outlasts a chdir.
  };

  ProcessRoutes() = default;

  // These need the mutex.
  void LoadLocked(const std::string& path);
  Plan RefreshLocked(const OpTable& op, const TableRow& row);
  void Commit(Layers layers, bool keep_drops);
  bool LacksFile(const OpTable& op) const;
  Deciders Match(const OpTable& op, const TableRow& row) const;
  Plan MakePlan(const OpTable& op, const TableRow& row) const;
  void Publish(const OpTable& op) const;

  std::mutex mutex_;
  Layers layers_;
  // The libraries that the file was found to suit, and why it does not suit any others.
  std::vector<const Library*> suited_;
  std::string file_error_;
  std::map<const OpTable*, std::string> drops_;  // The first mismatch of each.
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_PROCESS_ROUTES_H_
