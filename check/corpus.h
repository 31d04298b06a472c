#ifndef THAW_CHECK_CORPUS_H_
#define THAW_CHECK_CORPUS_H_

#include <filesystem>
#include <set>
#include <string>

#include "thaw/check/report/result.h"

namespace thaw::check {

// The inputs of one row that have reached new code, as saved cases in a folder of their own.
class Corpus {
 public:
  // With no `directory` it is empty.
  Corpus(const std::string& directory, const std::string& name_space, const RowName& row);

  std::set<std::string> Paths() const;

  // A case is named for its call, so one that is there already stays as it is.
  void Add(const cases::SavedCase& saved) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_CORPUS_H_
