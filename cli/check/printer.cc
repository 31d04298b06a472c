#include "thaw/cli/check/printer.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <utility>

#include "thaw/check/report/words.h"

namespace thaw::cli {
namespace {

using internal::Concat;

constexpr int64_t kSecondsBetweenLogLines = 30;

bool IsWatched() { return isatty(STDERR_FILENO) != 0; }

check::TextReport::Widths WidthsOf(const std::vector<check::RowName>& rows) {
  check::TextReport::Widths widths;
  for (const check::RowName& row : rows) widths = widths.With(row.title(), row.dtype);
  return widths;
}

}  // namespace

void SweepProgress::operator()(const std::string& title, double fraction) {
  constexpr int kWidth = 25;
  const auto percent = static_cast<int>(100 * fraction);
  const int step = IsWatched() ? percent : percent / 10;
  if (std::exchange(step_, step) == step) return;
  const int filled = percent * kWidth / 100;
  const std::string line = Concat({"sweeping ", title, " [", std::string(filled, '#'),
                                   std::string(kWidth - filled, '.'), "] ", percent, "%"});
  // The cursor goes back to the start, so that the table writes over the bar.
  const std::string text =
      !IsWatched() ? line + "\n" : (percent < 100 ? line : std::string(line.size(), ' ')) + "\r";
  std::fputs(text.c_str(), stderr);
}

CheckPrinter::CheckPrinter(const CheckOptions& options, const std::vector<check::RowName>& rows)
    : json_(OpenReport(options.json_path)),
      junit_(OpenReport(options.junit_path)),
      text_(WidthsOf(rows), WantsColour()),
      rows_(std::ssize(rows)),
      is_brief_(rows_ > kMostRowsShown && !options.verbose),
      sweeps_(options.engine.exhaustive) {}

void CheckPrinter::ShowProgress() {
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    for (int64_t seconds = 1; !never.wait_for(lock, stop, std::chrono::seconds(1),
                                              [&] { return stop.stop_requested(); });
         ++seconds) {
      Tick(seconds);
    }
    EraseProgress();
  });
}

void CheckPrinter::Tick(int64_t seconds) {
  const std::string line = Concat(
      {"checking: ", done_.load(), " of ", check::Count(rows_, "row"), " done in ", seconds, " s"});
  if (IsWatched() && !sweeps_) {
    shown_ = line.size();
    std::fputs((line + "\r").c_str(), stderr);
  } else if (!IsWatched() && seconds % kSecondsBetweenLogLines == 0) {
    std::fputs((line + "\n").c_str(), stderr);
  }
}

void CheckPrinter::EraseProgress() {
  if (shown_ > 0) std::fputs((std::string(std::exchange(shown_, 0), ' ') + "\r").c_str(), stderr);
}

void CheckPrinter::Add(const check::RowReport& row) {
  if (is_brief_ && !row.failed()) return;
  const std::scoped_lock lock(mutex_);
  EraseProgress();
  if (!std::exchange(started_, true)) Print(text_.Header());
  Print(text_.Line(row));
}

int CheckPrinter::Finish(const check::Report& report) {
  ticker_ = {};
  Print(text_.Footer(report, is_brief_));
  if (json_) json_->Write(check::ToJson(report));
  if (junit_) junit_->Write(check::ToJunit(report));
  for (const check::RowReport& row : report.rows) THAW_CHECK(!row.stopped, row.note);
  return report.passed() ? kAllWell : kFinding;
}

}  // namespace thaw::cli
