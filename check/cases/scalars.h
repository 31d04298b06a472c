// The values of arguments that are not tensors.

#ifndef THAW_CHECK_CASES_SCALARS_H_
#define THAW_CHECK_CASES_SCALARS_H_

#include <cstdint>
#include <optional>

#include "thaw/check/cases/values.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/check/run/random.h"
#include "thaw/dispatch/value.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// The values to draw an argument's from; nothing for a flag, or for what the row decides. A real
// scalar has the row's precision where its domain allows, since a kernel may take it in that type.
std::optional<Values> ValuesOf(const spec::Op& op, const spec::Argument& argument, Dtype row);

// The same within any domain. They may be empty.
Values ValuesWithin(const spec::Op& op, const spec::Argument& argument, Dtype row,
                    std::optional<spec::Range> domain);

// Every number that the formulas and conditions of the op name.
std::vector<internal::Number> NumbersNamedBy(const spec::Op& op);

// Nothing if the domain lets the flag be either.
std::optional<bool> OnlyValueOfFlag(const spec::Op& op, const spec::Argument& flag);

// The argument's default, if it has one that is among `values`.
std::optional<Value> DefaultIn(const spec::Argument& argument, const Values& values);

// An int, a real, a Scalar or a list: its default, None where that is allowed, or one of `values`.
Value DrawScalar(const spec::Argument& argument, const Values& values, Random& random);

// Its default, or else an ordinary value, which leaves the rest of a sample worth looking at.
Value PlainScalar(const spec::Argument& argument, const Values& values, Random& random);

// `x` in the argument's type. A list has it in every entry.
Value AsScalar(const spec::Argument& argument, internal::Number x);
Value AsNumberList(const spec::Argument& list, const std::vector<internal::Number>& entries);

// A parameter of a distribution. Successive variants give the ends of its range, and then spread
// over the magnitudes, the upper end and the middle.
internal::Number DrawParameter(const Values& values, int variant, Random& random);

// The argument `dim` of a reduction, spelt in one of the ways that reduce the dimensions in `mask`.
// If the argument cannot say that, it says something near it.
Value SpellDims(const spec::Argument& argument, int64_t rank, uint64_t mask, Random& random);

// A number that the op's requirements name, or one near it or between two of them. Chance alone
// seldom meets `block == 32`. None if they name no number.
std::optional<internal::Number> DrawRequired(const spec::Op& op, Random& random);

// A kernel may take a real scalar such as 0.9 as a double or as the nearest float. This is that
// float, on which all agree, unless it is of no use for `real`. A float64 row's kernel has no
// business narrowing one. See also Op::RoundsScalars.
double AsKernelsTakeIt(const Sample& sample, double real);

// Whether the reference might get another number than a kernel does.
bool MayBeNarrowed(const Sample& sample);

// The sample with each such scalar rounded to float. Nothing if it has none, or if a requirement
// forbids the rounded one.
std::optional<Sample> WithFloatScalars(const Sample& sample);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_SCALARS_H_
