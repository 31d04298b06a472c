// Where saved cases are kept.

#ifndef THAW_CHECK_CASE_STORE_H_
#define THAW_CHECK_CASE_STORE_H_

#include <set>
#include <string>
#include <vector>

#include "thaw/check/report/result.h"
#include "thaw/check/run/subject.h"
#include "thaw/dispatch/cases/saved_case.h"

namespace thaw::check {

cases::SavedCase ReadCase(const std::string& path);

// The path of each NAME.case.json in the folder, in order; none if there is no such folder.
std::set<std::string> ListCases(const std::string& folder);

// A text that differs only between cases that make different calls.
std::string CallOf(cases::SavedCase saved);

struct RegressionCase {
  RowName name() const { return {saved.op, saved.backend, saved.dtype}; }

  std::string path;
  cases::SavedCase saved;
};

// Each NAME.case.json of the subject's namespace beside a declaration file, or in `cases` there.
std::vector<RegressionCase> LoadRegressionCases(const Subject& subject);

// Changes whenever a case of that row is added, removed or made to run another call, and not with
// the names of the files or their notes. Empty if the row has no cases. Only digests from the same
// build of thaw can be compared.
std::string DigestOfCases(const std::vector<RegressionCase>& cases, const RowName& row);

// The declarations that the case at `path` names: those of the same names beside it or one folder
// up, so that a committed case works in any checkout, or else where they were.
std::vector<std::string> FindDeclarations(const std::string& path, const cases::SavedCase& saved);

// A Bazel test's outputs, or else the user's cache.
std::string DefaultCaseDirectory();

// Writes each finding's reproducer under a name made from its contents, and gives the finding the
// command that replays it. If that fails, the row remarks on it. A file of that name which holds
// anything else, such as a case that has been edited, is left as it is.
void SaveCases(RowReport& row, const std::string& directory, const std::string& program);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASE_STORE_H_
