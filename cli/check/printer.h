// What `thaw check` prints and writes.

#ifndef THAW_CLI_CHECK_PRINTER_H_
#define THAW_CLI_CHECK_PRINTER_H_

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "thaw/check/report/formats.h"
#include "thaw/cli/check/verbs.h"
#include "thaw/cli/report_file.h"

namespace thaw::cli {

// A bar on a terminal, and a line for each tenth in a log. It goes to standard error.
class SweepProgress {
 public:
  void operator()(const std::string& title, double fraction);

 private:
  int step_ = -1;
};

// The table and the report files. It is made first, so that a bad path is refused before the run.
class CheckPrinter {
 public:
  // A run of more rows shows only those that fail, unless it is verbose.
  static constexpr int64_t kMostRowsShown = 40;

  CheckPrinter(const CheckOptions& options, const std::vector<check::RowName>& rows);

  // From now on standard error says how many rows are done: each second on a terminal, and now and
  // then in a log.
  void ShowProgress();
  void CountDone() { ++done_; }

  void Add(const check::RowReport& row);

  // Returns the exit status.
  int Finish(const check::Report& report);

 private:
  void Tick(int64_t seconds);
  void EraseProgress();

  // The reports come first, since one that takes standard output moves the table off it.
  std::optional<ReportFile> json_;
  std::optional<ReportFile> junit_;
  check::TextReport text_;
  int64_t rows_;
  bool is_brief_;
  bool sweeps_;  // That has a bar of its own.
  bool started_ = false;
  std::atomic<int64_t> done_ = 0;
  std::mutex mutex_;
  size_t shown_ = 0;  // The length of the line of progress that is on the terminal.
  std::jthread ticker_;
};

}  // namespace thaw::cli

#endif  // THAW_CLI_CHECK_PRINTER_H_
