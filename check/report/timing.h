// What timing a call asks, and what it finds.

#ifndef THAW_CHECK_REPORT_TIMING_H_
#define THAW_CHECK_REPORT_TIMING_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/report/result.h"

namespace thaw::check {

// What kind of arguments a workload has. The defaults are those that are timed.
struct Style {
  enum class Elements : uint8_t {
    kUsual,     // Of either sign within a domain, and positive without one.
    kMixed,     // Of either sign.
    kNegative,  // As far as the domain allows.
    kExtreme,   // Of every binade, with the special values among them.
  };

  bool is_usual() const { return elements == Elements::kUsual && !other_scalars; }

  Elements elements = Elements::kUsual;
  bool other_scalars = false;  // Than the defaults, as far as the op's requirements allow.
  bool odd = false;            // Every length is odd, likewise.
};

// How the calls of one series are made.
struct Setting {
  friend bool operator==(Setting, Setting) = default;

  bool strided = false;  // Every other element of the last dimension.
  int threads = 1;
};

// Some rounds on one workload, with new buffers.
struct Heat {
  Setting setting = {};
  int rounds = 1;
  int turn = 0;             // Decides the values, and which side goes first.
  BySide<bool> sides = {};  // Those to call.
};

// The seconds that one call of a C function under `export` takes, and one of its kernel alone.
struct ExportCost {
  double exported = 0;
  double direct = 0;
};

// A few batches of calls, of the two sides in turn. Each figure is a median over them.
struct Round {
  BySide<double> seconds = {};  // For one call; 0 for a side that is absent.
  double speedup = 0;
};

// `values` must not be empty.
inline double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// A kernel crashed, hung or refused while it was being timed, or native's results did not pass.
struct Failure {
  std::optional<Side> side;  // None if it could have been either.
  std::string message;       // "crashes with signal 11". In a report it is a whole clause.
};

// What the judges make of one witness. Each message follows the name of a side.
struct Verification {
  std::optional<Failure> failure = std::nullopt;  // Native is wrong, or the sides disagree.
  std::string legacy_wrong = {};
  std::string unverified = {};  // Why, if native's results were held to nothing.
  bool is_in_part = false;      // A costly reference or condition saw only some of them.
  // The results pass, but so would those of a kernel that did no work.
  bool none_finite = false;
  bool unchanged = false;  // What the op mutates is as it was.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_REPORT_TIMING_H_
