#ifndef THAW_CHECK_CASES_TRIAL_H_
#define THAW_CHECK_CASES_TRIAL_H_

#include <cstdint>
#include <vector>

#include "thaw/check/oracle/sample.h"
#include "thaw/check/run/protocol.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// How a tensor's elements lie in memory, whatever its shape.
enum class Pattern : uint8_t {
  kContiguous,
  kMisaligned,  // Contiguous, starting off a vector's boundary.
  kTransposed,
  kStepped,    // Gaps between the elements of a row.
  kPadded,     // Gaps between the rows.
  kReversed,   // Negative strides.
  kBroadcast,  // Zero strides where an input's values repeat.
  kEmpty,      // An `out` for the op to resize.
  // These are tried only for a binding that asks for them under `layout`.
  kColumns,        // Column-major matrices.
  kPaddedColumns,  // With gaps between the columns.
  kFortran,        // The first dimension innermost, and the last outermost.
  kPaddedFortran,
  kBackward,  // Evenly spaced, from the highest address down.
};

// One way to pass a sample to an op. A case is a sample and a trial, and both sides get the same.
struct Trial : Passing {
  // Every tensor contiguous, in the op's first form that the sample can take.
  static Trial Plain(const Sample& sample, Isa isa);

  // Works out the layouts from the patterns.
  void Lay(const Sample& sample);

  // Whether that argument can be the first `out` too.
  bool CanAlias(const Sample& sample, int argument) const;

  // The same trial with the other poison. Nothing that a kernel may depend on differs between them.
  Trial Twin() const;
  bool IsTwinOf(const Trial& other) const;

  std::vector<Pattern> patterns = {};  // As `layouts`. A saved case has only those.
  uint64_t details = 0;                // Seeds what the patterns leave open.
};

// The forms of the op that can take the sample.
std::vector<internal::Form> UsableForms(const Sample& sample);

// Plain calls on each instruction set up to `best`, and then a mix of everything.
std::vector<Trial> PlanTrials(const Sample& sample, const spec::Row& row, Isa best);

// Whether the op takes its random numbers from a generator that thaw can reseed.
bool IsSeeded(const spec::Op& op, const spec::Binding& binding);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_TRIAL_H_
