// A call with everything needed to make it again. `thaw check` and shadow mode write these, and
// `thaw replay` reads them. docs/checking.md describes the text.

#ifndef THAW_DISPATCH_CASES_SAVED_CASE_H_
#define THAW_DISPATCH_CASES_SAVED_CASE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "thaw/dispatch/cases/call.h"

namespace thaw::cases {

inline constexpr int kCaseFormat = 1;
inline constexpr std::string_view kCaseSuffix = ".case.json";

// Each is contiguous, on the CPU, and named as in "legacy.out".
using NamedResults = std::vector<std::pair<std::string, TensorBase>>;

// A file knows nothing of the schema. So the inputs go by name, in any order and less any
// generator or device, a `str` or a `ScalarType` is its text, and the outputs are only the `out`s
// that the call was given.
struct SavedCase : Call {
  // These take a tensor on any device, with its layout. The first copies its elements as they are
  // now, for which it waits for the current CUDA stream. The arguments come before the `out`s.
  void AddArgument(std::string name, const Value& value);
  void AddOut(std::string name, const TensorBase& out);

  std::string name_space;
  std::string op;         // The full name.
  std::string candidate;  // The one that failed on it, if it was not native.
  Backend backend{};
  std::vector<std::string> names;  // Of the inputs.
  Passing passing;

  // If the case fails only among the others of its row, the seed that they are drawn with.
  std::optional<uint64_t> row_seed;

  std::vector<std::string> files;  // The declarations; none if they are linked in.

  // For people. A replay computes its own results, unless legacy is retired.
  NamedResults observed;
  std::string note;
};

// On one line, with no line end.
std::string ToJsonLine(const SavedCase& saved);

// As a file has it.
std::string ToJson(const SavedCase& saved);

// The elements of a contiguous CPU tensor, exactly: "1.5 -0 inf nan:7fc00000 2*1000". A complex
// one has a comma between its parts: "1.5,-2".
std::string FormatElements(const TensorBase& values);

// The inverse. Throws unless `text` has as many elements as `values`, each of its dtype.
void ParseElements(std::string_view text, const TensorBase& values);

// One complex Scalar, in that form.
std::string FormatComplex(Complex128 z);
std::optional<Complex128> ParseComplex(std::string_view text);

}  // namespace thaw::cases

#endif  // THAW_DISPATCH_CASES_SAVED_CASE_H_
