// The files in shadow's folder. They hold callers' data, so only their owner can read them.

#ifndef THAW_DISPATCH_SHADOW_CASES_H_
#define THAW_DISPATCH_SHADOW_CASES_H_

#include <string>

#include "thaw/dispatch/routes.h"
#include "thaw/dispatch/shadow/copies.h"
#include "thaw/dispatch/shadow/judge.h"

namespace thaw::internal::shadow {

// The call that native was given.
struct NativeCall {
  const OpTable& op;
  const TableRow& row;
  const Operands& values;  // The inputs as they were before it, and the layouts of the results.
  bool in_place;           // Whether its result was its first argument.
  uint64_t seed;
  std::string_view candidate;  // That had native's place, if any.
};

// Saves a mismatch for `thaw replay`, and returns the file's path. A separable op's call that is
// too large for the caps is cut down to the elements around the finding. Throws if there is no
// room, or the file cannot be written.
std::string SaveCase(const NativeCall& call, const Discrepancy& finding,
                     const ShadowOptions& options, Copier& copier);

// Leaves a note that the row is called outside the limit, unless it has one. So those who roll out
// by variables alone do not take an empty folder to mean that all is well.
void NoteOutsideDomain(const OpTable& op, const TableRow& row, const Limit& limit,
                       const ShadowOptions& options);

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_CASES_H_
