// Shapes and requirements, computed as the generated front computes them.

#ifndef THAW_CHECK_ORACLE_FRONT_VALUE_H_
#define THAW_CHECK_ORACLE_FRONT_VALUE_H_

#include <cstdint>
#include <optional>

#include "thaw/check/oracle/sample.h"
#include "thaw/dispatch/real.h"
#include "thaw/spec/expr.h"

namespace thaw::check {

// The value of a leaf that is a scalar or a shape symbol, as the kernel sees it.
Value ScalarNamed(const Sample& sample, const spec::Expr& leaf);

// `expr` must pass spec::CheckFrontCanCompute. `count` is the value of sum(1). Nothing if the
// expression asks for a dimension or an entry that is not there, or too long a range, for which the
// front refuses the call.
std::optional<internal::Real> FrontValue(const Sample& sample, const spec::Expr& expr,
                                         int64_t count = 1);

// A size in a shape, which is rounded down. Negative if there is no such size.
int64_t FrontSize(const Sample& sample, const spec::Expr& expr);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_FRONT_VALUE_H_
