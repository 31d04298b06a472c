// Reading the keys about a kernel's own sizes and state. docs/state.md describes them.

#ifndef THAW_SPEC_READ_STATE_H_
#define THAW_SPEC_READ_STATE_H_

#include <span>
#include <string>

#include "thaw/spec/model.h"
#include "thaw/spec/yaml.h"

namespace thaw::spec {

// `capacity`, once the arguments' shapes have set the symbols. It finishes the entries of the
// results' shapes that are such sizes.
void ReadDecidedSizes(const Fields& fields, Op& op);
bool IsDecided(const Op& op, const std::string& name);
void CheckAxisLeavesDecidedSizes(const Op& op);

// What the formulas that judge a call can name: Op::scope(), and those sizes.
Scope ScopeWithDecidedSizes(const Op& op);

// Throws unless the binding gives each of those sizes a value.
void CheckSizesAreDecided(const Binding& binding, const Op& op);

// `scratch` and `written`.
void ReadIgnoredContents(const Fields& fields, Op& op);

// A binding's own `keep` and `chunks`.
void ReadKeepAndChunks(const Fields& fields, const Op& op, Binding& binding);

// The same keys on a backend or an op, for those sides of `rows` that have none of their own.
void ShareKeepAndChunks(const Fields& fields, const Op& op, std::span<Row> rows);

}  // namespace thaw::spec

#endif  // THAW_SPEC_READ_STATE_H_
