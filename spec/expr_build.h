// Making the nodes of an expression, each with its type and with what it reads.

#ifndef THAW_SPEC_EXPR_BUILD_H_
#define THAW_SPEC_EXPR_BUILD_H_

#include <cstdint>
#include <string>
#include <vector>

#include "thaw/spec/expr.h"

namespace thaw::spec {

// Completes a node that has its text, place and operands. It is no leaf.
Expr Typed(Expr expr, Operation operation);

// A node with the operation's own spelling, at the place of its first operand.
Expr Build(Operation operation, std::vector<Expr> operands);

Expr WholeNumber(uint64_t value, const Location& at);

// The index of a key differs from one element to the next, and that of a range does not.
Expr KeyIndex(const Text& name, int slot);
Expr RangeIndex(const Text& name, int slot);

}  // namespace thaw::spec

#endif  // THAW_SPEC_EXPR_BUILD_H_
