// Saved cases: reading them, and turning them to and from the engine's own.

#ifndef THAW_CHECK_CASES_CASE_FILE_H_
#define THAW_CHECK_CASES_CASE_FILE_H_

#include <utility>

#include "thaw/check/cases/trial.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/dispatch/cases/saved_case.h"
#include "thaw/spec/source.h"

namespace thaw::check {

// Throws a DeclarationError, with the line, for anything that is not a case of this format.
cases::SavedCase ParseCase(const spec::SourceFile& file);

// It lacks the namespace and the files, which the engine does not know.
cases::SavedCase ToSavedCase(const Sample& sample, const Trial& trial, Backend backend);

// Throws an Error if the op cannot take the case's arguments.
std::pair<Sample, Trial> FromSavedCase(const cases::SavedCase& saved, const spec::Op& op);

// An entry of a file that save_shapes has written.
struct CountedCall : cases::SavedCase {
  uint64_t count = 1;
};

std::vector<CountedCall> ParseShapes(const spec::SourceFile& file);

// A bound sample whose tensors are outlines. Throws if the op does not take those arguments.
Sample OutlineOf(CountedCall call, const spec::Op& op);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_CASE_FILE_H_
