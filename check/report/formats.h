// A report as a table, as JSON and as JUnit XML. docs/checking.md describes them.

#ifndef THAW_CHECK_REPORT_FORMATS_H_
#define THAW_CHECK_REPORT_FORMATS_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "thaw/check/report/result.h"

namespace thaw::check {

// The table comes a line at a time, so that it can be printed as rows finish.
class TextReport {
 public:
  // The lengths of the longest names in the table.
  struct Widths {
    Widths With(std::string_view name, Dtype of) const {
      return {std::max(op, name.size()), std::max(dtype, to_string(of).size())};
    }

    size_t op = 2;
    size_t dtype = 8;
  };

  TextReport(Widths widths, bool colour) : widths_(widths), colour_(colour) {}

  std::string Header() const;
  std::string Line(const RowReport& row) const;
  // The worst errors, the waivers, the findings and a summary. A brief one says little of the rows
  // that pass.
  std::string Footer(const Report& report, bool is_brief = false) const;

 private:
  std::string Paint(std::string_view style, const std::string& text) const;
  // Empty if `text` is.
  std::string Section(const std::string& title, const std::string& text) const;
  std::string WorstErrors(const Report& report) const;
  std::string Waivers(const Report& report) const;

  Widths widths_;
  bool colour_;
};

std::string ToJson(Report report);

// Gives back all that ToJson wrote, and ignores fields that it does not know. Throws an Error that
// names `path` and the cause.
Report ParseReport(const std::string& path, std::string_view text);

// JUnit XML, with a test case for each row. It has a failure just if the report has not passed.
std::string ToJunit(const Report& report);

}  // namespace thaw::check

#endif  // THAW_CHECK_REPORT_FORMATS_H_
