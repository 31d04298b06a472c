#include "thaw/check/case_store.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "thaw/check/cases/case_file.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

namespace fs = std::filesystem;
using internal::Concat;
using internal::Variable;

// Writes `text` to STEM.case.json or, if that holds something else, to STEM-2.case.json and so on.
std::string SaveWithoutLoss(const std::string& stem, const std::string& text) {
  for (int number = 1;; ++number) {
    std::string path = Concat({stem, number == 1 ? "" : Concat({"-", number}), cases::kCaseSuffix});
    if (!fs::exists(fs::symlink_status(path))) {
      internal::ReplaceFile(path, text);
      return path;
    }
    if (fs::is_regular_file(path) && fs::file_size(path) == text.size() &&
        internal::ReadFile(path, (text.size() >> 20) + 1) == text) {
      return path;
    }
  }
}

}  // namespace

cases::SavedCase ReadCase(const std::string& path) {
  return ParseCase({path, internal::ReadFile(path, /*max_mib=*/64)});
}

std::set<std::string> ListCases(const std::string& folder) {
  std::set<std::string> paths;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().string().ends_with(cases::kCaseSuffix)) paths.insert(entry.path());
  }
  return paths;
}

std::string CallOf(cases::SavedCase saved) {
  saved.files.clear();
  saved.observed.clear();
  saved.note.clear();
  saved.candidate.clear();
  return ToJsonLine(saved);
}

std::vector<RegressionCase> LoadRegressionCases(const Subject& subject) {
  std::set<fs::path> folders;
  for (const spec::SourceFile& file : subject.files()) {
    std::error_code ignored;
    // A linked-in file is only here if the program runs in its workspace.
    if (!fs::exists(file.path, ignored) && Variable("TEST_SRCDIR").empty()) continue;
    const fs::path folder = ("." / fs::path(file.path)).parent_path().lexically_normal();
    folders.insert({folder, folder / "cases"});
  }
  std::set<std::string> paths;
  for (const fs::path& folder : folders) paths.merge(ListCases(folder));
  std::vector<RegressionCase> cases;
  for (const std::string& path : paths) {
    cases::SavedCase saved = ReadCase(path);
    if (saved.name_space == subject.declarations().name_space) {
      cases.push_back({path, std::move(saved)});
    }
  }
  return cases;
}

std::string DigestOfCases(const std::vector<RegressionCase>& cases, const RowName& row) {
  std::set<std::string> calls;
  for (const RegressionCase& each : cases) {
    if (each.name() == row.declared()) calls.insert(CallOf(each.saved));
  }
  if (calls.empty()) return "";
  return Concat({std::hash<std::string>()(internal::Join({calls.begin(), calls.end()}, ""))});
}

std::vector<std::string> FindDeclarations(const std::string& path, const cases::SavedCase& saved) {
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  std::vector<std::string> files;
  for (const fs::path file : saved.files) {
    const std::vector<fs::path> places = {folder / file.filename(),
                                          folder.parent_path() / file.filename(), folder / file,
                                          file.filename()};
    const auto found = std::ranges::find_if(places, [](const fs::path& place) {
      std::error_code ignored;
      return fs::is_regular_file(place, ignored);
    });
    THAW_CHECK(found != places.end(), path, ": cannot find its declarations, ", file.string(),
               "; name them after the case");
    files.push_back(*found);
  }
  return files;
}

std::string DefaultCaseDirectory() {
  for (const auto& [name, below] :
       {std::pair("TEST_UNDECLARED_OUTPUTS_DIR", ""), std::pair("THAW_CACHE_DIR", "/cases"),
        std::pair("XDG_CACHE_HOME", "/thaw/cases"), std::pair("HOME", "/.cache/thaw/cases")}) {
    if (!Variable(name).empty()) return Concat({Variable(name), below});
  }
  return fs::temp_directory_path() / Concat({"thaw-cases-", getuid()});
}

void SaveCases(RowReport& row, const std::string& directory, const std::string& program) {
  for (Finding& finding : row.findings) {
    if (!finding.reproducer) continue;
    const std::string text = ToJson(*finding.reproducer);
    const std::string name =
        Concat({row.name.op, row.name.candidate.empty() ? "" : "-", row.name.candidate, "-",
                row.name.backend, "-", row.name.dtype, "-", finding.symptom, "-",
                std::hash<std::string>()(text) % 100000000});
    try {
      fs::create_directories(directory);
      const std::string path =
          SaveWithoutLoss(fs::absolute(fs::path(directory) / name).lexically_normal(), text);
      finding.case_path = path;
      finding.replay = internal::ShellWord(program) + " replay " + internal::ShellWord(path);
    } catch (const std::exception& error) {
      row.remarks.push_back(Concat({"a case could not be saved: ", error.what()}));
    }
  }
}

}  // namespace thaw::check
