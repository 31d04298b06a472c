// What a check finds. The engine fills it in, a saved report is read back into it, and the table,
// JSON, JUnit, GoogleTest, promotion and the status page are all made from it.

#ifndef THAW_CHECK_REPORT_RESULT_H_
#define THAW_CHECK_REPORT_RESULT_H_

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "thaw/core/element.h"
#include "thaw/dispatch/cases/saved_case.h"

namespace thaw::check {

// The ways in which a side can be wrong.
enum class Symptom : uint8_t {
  kValue,
  kDisagreement,  // With no reference to say who is right.
  kUnwritten,
  kUnstable,  // The result depends on something that is not an argument.
  kError,
  kCrash,
  kHang,
  kShape,
  kInputChanged,
  kOutOfBounds,
  kEnvironment,
  kSupport,
  kDistribution,
  kDependence,
  kSeeding,
  kStaleDivergence,
  kStaleRecord,
  kEnsures,
  kInvariant,
  kWeakContract,
  kSanitizer,
  kRace,
};

inline constexpr std::string_view kSymptomNames[] = {
    "value",         "disagreement",  "unwritten",   "unstable",
    "error",         "crash",         "hang",        "shape",
    "input_changed", "out_of_bounds", "environment", "support",
    "distribution",  "dependence",    "seeding",     "stale_divergence",
    "stale_record",  "ensures",       "invariant",   "weak_contract",
    "sanitizer",     "race"};

constexpr std::string_view to_string(Symptom symptom) {
  return kSymptomNames[static_cast<int>(symptom)];
}

enum class Verdict : uint8_t {
  kMatch,
  kWaived,
  kNativeWrong,
  kLegacyWrong,
  kBothWrong,
  kDiffer,
  kUnchecked,
  kNotRun,
};

inline constexpr Verdict kAllVerdicts[] = {
    Verdict::kMatch,     Verdict::kWaived, Verdict::kNativeWrong, Verdict::kLegacyWrong,
    Verdict::kBothWrong, Verdict::kDiffer, Verdict::kUnchecked,   Verdict::kNotRun};

constexpr std::string_view to_string(Verdict verdict) {
  constexpr std::string_view kNames[] = {"match",      "waived", "native_wrong", "legacy_wrong",
                                         "both_wrong", "differ", "unchecked",    "not_run"};
  return kNames[static_cast<int>(verdict)];
}

// Something for each side.
template <typename T>
struct BySide {
  T& operator[](Side side) { return side == Side::kLegacy ? legacy : native; }
  const T& operator[](Side side) const { return side == Side::kLegacy ? legacy : native; }

  T legacy = {};
  T native = {};
};

constexpr Side Other(Side side) { return side == Side::kLegacy ? Side::kNative : Side::kLegacy; }

inline constexpr size_t kForms = std::size(internal::kAllForms);

// A number as a report spells it.
struct Numeral {
  std::string decimal;  // With enough digits to tell it from its neighbours.
  std::string hex;      // Exact. The same as `decimal` if it is not finite.
};

struct Quantity {
  // A saved report names no dtypes, so it gives back numerals.
  using Content = std::variant<internal::Element, internal::Point, Numeral>;

  internal::Point point() const;

  std::string name;  // "self[3]", "legacy", "true".
  Content content;
};

// A case and, where that applies, one element of its results.
struct Site {
  std::string call = {};      // "log2_out(out=float32[5] stepped, self=float32[5])"
  std::string settings = {};  // "out form, avx2, 3 threads"
  std::string output = {};
  std::optional<Dims> index = std::nullopt;  // In a list, it counts through all the members.
  std::string element = {};                  // There, it is then "xs[2][0]".
  std::vector<Quantity> inputs = {};
  std::vector<Quantity> results = {};
};

// One way in which a side has failed in a row, with the smallest case that shows it.
struct Finding {
  Symptom symptom{};
  std::optional<Side> side = std::nullopt;  // None for a disagreement.
  std::string message = {};  // Follows the side's name: "is 3.5 ULP off; the contract allows 1".

  std::string location = {};  // "new.c:12", if a sanitizer has named a line.

  // A stale divergence has none of these.
  Site site = {};
  int64_t cases = 0;  // How many failed in this way.
  std::bitset<kForms> forms = {};
  std::optional<cases::SavedCase> reproducer = std::nullopt;
  std::string case_path = {};  // Once SaveCases has written the reproducer.
  std::string replay = {};     // The command that runs that file.
};

// In ULP, or for a distribution as a gap between distribution functions. It leaves out what is
// waived.
struct WorstError {
  double error = 0;
  Site site = {};
  std::map<Isa, double> by_isa = {};  // On the CPU.
};

// A declared divergence that a row ran into.
struct Waiver {
  int divergence = -1;  // An index into Op::divergences, which a saved report does not give.
  Side side{};
  std::string reason = {};
};

// What tells a row from the others. Reports print, save and look up a row only through this.
struct RowName {
  friend bool operator==(const RowName&, const RowName&) = default;

  // Of the row as it is declared, routed and recorded, which all its candidates share.
  RowName declared() const { return {op, backend, dtype}; }
  // "gemm", or for a candidate "gemm=blocked".
  std::string title() const { return candidate.empty() ? op : op + "=" + candidate; }

  std::string op = {};  // The full name.
  Backend backend{};
  Dtype dtype{};
  std::string candidate = {};  // If one has native's place.
};

// "log2 cpu float32".
std::string to_string(const RowName& name);

// The one of `rows` that has the name, or null.
template <typename Row>
const Row* FindRow(const std::vector<Row>& rows, const RowName& name) {
  const auto row = std::ranges::find(rows, name, &Row::name);
  return row == rows.end() ? nullptr : &*row;
}

// The lines of a kernel, and of the user's functions that it can call. Each is as in "new.c:12".
struct Coverage {
  int64_t lines = 0;
  int64_t lines_reached = 0;
  std::vector<std::string> unreached = {};
  std::vector<std::string> partly_reached = {};  // These ran, but hold a branch that did not.
};

// How one side did in a row.
struct SideReport {
  bool present = false;  // A saved report does not say.
  std::optional<WorstError> worst = std::nullopt;
  std::optional<WorstError> worst_finite = std::nullopt;  // If the worst is infinite.
  // Under rtol and atol, the largest share of the tolerance that a result used and was not waived.
  std::optional<double> tolerance_used = std::nullopt;
  std::optional<Coverage> coverage = std::nullopt;  // If it was traced.
};

struct RowReport {
  std::string_view unit() const { return is_distribution ? "cdf" : "ulp"; }  // Of its errors.
  bool Shows(Symptom symptom) const;
  bool Blames(std::optional<Side> side) const;
  // The first for that side, or null.
  const Waiver* FindWaiver(Side side) const;
  bool failed() const;
  bool was_checked() const { return verdict != Verdict::kUnchecked && verdict != Verdict::kNotRun; }

  RowName name = {};
  Verdict verdict = Verdict::kNotRun;
  std::string note = {};                  // Why it is not_run or unchecked.
  std::vector<std::string> remarks = {};  // What else limits the verdict.
  bool stopped = false;  // An error that is no kernel's fault cut it short. The note gives it.
  std::vector<Isa> isas = {};    // Those on which native was compared, on the CPU.
  std::string saved_cases = {};  // Their DigestOfCases.

  int64_t cases = 0;
  std::array<int64_t, kForms> cases_by_form = {};
  int64_t undecided = 0;  // Elements that no precision could judge.
  int64_t unsampled = 0;  // Elements of large results that were left out of the judged subset.
  int64_t excused = 0;    // By `auto`, for overflow or underflow on the way.
  int64_t swept = 0;      // Inputs of an exhaustive sweep.
  int64_t searched = 0;   // The calls that the search has judged, besides the cases.
  std::vector<std::string> sanitizers = {};  // Those that have watched the side under test.
  double seconds = 0;

  bool is_distribution = false;
  BySide<SideReport> sides = {};
  std::optional<double> worst_distance = std::nullopt;   // With what is waived.
  std::optional<double> tolerance_apart = std::nullopt;  // The same, as a share of the tolerance.

  std::vector<Finding> findings = {};
  std::vector<Waiver> waivers = {};
};

// One of several runs that share the rows out.
struct Shard {
  friend bool operator==(const Shard&, const Shard&) = default;

  int64_t index = 0;  // From 0.
  int64_t count = 1;
  int64_t rows = 0;  // Of all of them together.
};

struct Report {
  // Whether the row fails the run.
  bool Fails(const RowReport& row) const;
  bool passed() const;

  std::string name_space = {};
  uint64_t seed = 0;
  bool require_cuda = false;
  std::vector<RowReport> rows = {};
  bool checked_elsewhere = false;  // It is a shard, and another has rows that can run.
  std::string build = {};          // Identifies the kernels that were checked, if the caller says.
  // What a saved report says of itself, since it leaves out some of what decides that.
  std::optional<bool> saved_as_passed = std::nullopt;
  std::optional<Shard> shard = std::nullopt;
};

// The report of the whole run that those saved ones are the shards of. `paths` name them in
// errors, which it throws unless they are all the shards of one run, each once.
Report Merge(const std::vector<Report>& shards, const std::vector<std::string>& paths);

// How each side's error depends on its input.
struct Profile {
  struct Entry {
    double input = 0;
    // The worst in ULP, of what no divergence covers. Without a reference there is only a distance.
    BySide<std::optional<double>> error = {};
    std::optional<double> distance = std::nullopt;
  };

  std::string input = {};           // What varies: "|self|", or "elements".
  std::vector<Entry> entries = {};  // By rising input. None for a random op.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_REPORT_RESULT_H_
